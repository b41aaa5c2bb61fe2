// One table of the dealing workload, the same for every dealer: shuffle, deal, and check what each seat was told.

import { SEATS } from "../cards.js";

const HAND = 5;

export class Table {
  waitingSince = null;
  #awaited = null;
  #previous = "";

  /**
   * `open(url, told)` seats four clients and returns the host's `shuffle()` and `deal(count)`, which may return a
   * promise of the reply. Each client calls `told(seat, { event, hand, others })` with "shuffled" or "dealt", the
   * cards that it now holds, and any other cards that it can see.
   */
  static async seat(open, url) {
    const table = new Table();
    table.host = await open(url, (seat, sight) => table.#told(seat, sight));
    return table;
  }

  /** Shuffles and deals, and returns how many commands that is. */
  async play() {
    await this.#command("shuffled", 0, () => this.host.shuffle());
    const cards = (await this.#command("dealt", HAND, () => this.host.deal(HAND))).flat();
    if (new Set(cards).size !== SEATS * HAND) throw new Error(`a card was dealt twice: ${cards}`);
    if (String(cards) === this.#previous) throw new Error("the same hands were dealt twice running");
    this.#previous = String(cards);
    return 2;
  }

  async #command(event, size, send) {
    this.waitingSince = Date.now();
    const allTold = new Promise((resolve) => (this.#awaited = { event, size, hands: [], left: SEATS, resolve }));
    const [hands] = await Promise.all([allTold, send()]);
    this.waitingSince = null;
    return hands;
  }

  #told(seat, { event, hand, others }) {
    const awaited = this.#awaited;
    if (awaited?.event !== event || awaited.hands[seat]) fail(`seat ${seat} was told "${event}" out of turn`);
    if (others.length) fail(`seat ${seat} saw cards that are not its own: ${others}`);
    if (hand.length !== awaited.size || hand.some((card) => card == null)) {
      fail(`seat ${seat} holds [${hand}] after "${event}", not ${awaited.size} cards`);
    }
    awaited.hands[seat] = hand;
    if (--awaited.left === 0) awaited.resolve(awaited.hands);
  }
}

/** Ends the run. An exception would not do, since a client library may swallow one thrown in its callback. */
export function fail(cause) {
  console.log(JSON.stringify({ error: cause?.message ?? String(cause) }));
  process.exit(1);
}
