// One table of the hold'em workload, the same for every dealer: six seats check or call to the showdown.

import { HOLDEM_SEATS } from "../cards.js";
import { fail } from "./table.js";

const ACTIONS_IN_A_HAND = 4 * HOLDEM_SEATS;

export class HoldemTable {
  waitingSince = null;
  #answer = null;
  #onTurn = null;
  #seats = Array.from({ length: HOLDEM_SEATS }, () => ({ hands: 0, actions: 0 }));
  #dealt = new Map();

  /**
   * `open(url, table)` seats six clients, which call the four methods below as they are told of things. It returns an
   * object that counts any `cuts`.
   */
  static async seat(open, url) {
    const table = new HoldemTable();
    table.host = await open(url, table);
    return table;
  }

  /** Plays one action, and returns how many that is. */
  async play() {
    this.waitingSince = Date.now();
    if (!this.#answer) await new Promise((resolve) => (this.#onTurn = resolve));
    const answer = this.#answer;
    this.waitingSince = this.#answer = this.#onTurn = null;
    answer();
    return 1;
  }

  turn(legal, act) {
    if (this.#answer) fail("two seats were told to act at once");
    this.#answer = () => act(legal.includes("check") ? "check" : "call");
    this.#onTurn?.();
  }

  /** `cards` are all the cards of the deal that the seat can see. */
  dealt(seat, cards) {
    if (cards.length !== 2) fail(`seat ${seat} saw [${cards}] in a deal, not its own two cards`);
    const hand = ++this.#seats[seat].hands;
    const all = [...(this.#dealt.get(hand) ?? []), ...cards];
    if (new Set(all).size !== all.length) fail(`a card was dealt twice: ${all}`);
    if (all.length < 2 * HOLDEM_SEATS) this.#dealt.set(hand, all);
    else this.#dealt.delete(hand);
  }

  acted(seat) {
    this.#seats[seat].actions++;
  }

  ended(seat) {
    const { hands, actions } = this.#seats[seat];
    if (actions !== hands * ACTIONS_IN_A_HAND) fail(`seat ${seat} was told of ${actions} actions in ${hands} hands`);
  }
}
