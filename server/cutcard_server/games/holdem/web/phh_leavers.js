// Fits a leaver's fold into a hand history. The dealer folds a leaver at once, but the format has only folds in turn.

/** @typedef {{antes: number[], blinds_or_straddles: number[], ante_trimming_status: boolean}} Forced */

/**
 * The lines with each leaver folding at its next turn, or mucking if it has no more turns. They are null if the hand
 * would then go differently, as when the last opponent leaves while it is not its turn.
 * @param {string[]} lines @param {Map<number, number>} leftAt for each leaver's index, how many lines came before it left
 * @param {number[]} stacks @param {Forced} forced
 */
export function withFoldsInTurn(lines, leftAt, stacks, forced) {
  const turns = new Turns(stacks, forced);
  const written = [];
  for (const [index, line] of [...lines, ""].entries()) {
    const gone = [...leftAt.keys()].filter((player) => (leftAt.get(player) ?? 0) <= index);
    while (gone.includes(turns.toBet)) {
      written.push(`p${turns.toBet + 1} f`);
      turns.act("f", 0);
    }
    for (const player of turns.showdown ? gone.filter((each) => turns.live.includes(each)) : []) {
      written.push(`p${player + 1} sm`);
      turns.live = turns.live.filter((each) => each !== player);
    }
    if (line && !turns.follow(line)) return null;
    if (line) written.push(line);
  }
  return turns.live.length === 1 || (turns.showdown && turns.boardDealt === 5) ? written : null;
}

/** Whose turn it is, as the lines of a history are followed. */
class Turns {
  showdown = false;
  boardDealt = 0;
  #boardDue = 0;
  #high = 0;
  /** @type {number[]} */
  #waiting = [];
  #chips;
  #bets;

  /** @param {number[]} stacks @param {Forced} forced */
  constructor(stacks, forced) {
    const [antes, blinds] = [forced.antes, forced.blinds_or_straddles].map((amounts) =>
      stacks.length === 2 ? [amounts[1], amounts[0]] : amounts,
    );
    this.live = stacks.map((_, player) => player);
    this.#chips = stacks.map((stack, player) => Math.max(0, stack - antes[player]));
    this.#bets = stacks.map(() => 0);
    for (const player of this.live) this.#betUpTo(player, Math.abs(blinds[player]));
    const big = Math.max(...blinds);
    this.#open(stacks.length === 2 ? 0 : blinds.lastIndexOf(big), big);
  }

  /** The player who bets next, or -1 if cards must be dealt or shown first. */
  get toBet() {
    return this.boardDealt < this.#boardDue ? -1 : (this.#waiting[0] ?? -1);
  }

  /** @param {string} line @returns {boolean} whether it can come now */
  follow(line) {
    const [who, verb, rest] = line.split(" ");
    if (verb === "sm") return !this.#waiting.length;
    if (verb === "db") this.boardDealt += rest.length / 2;
    if (verb === "db") return this.boardDealt <= (this.showdown ? 5 : this.#boardDue);
    if (who !== `p${this.toBet + 1}`) return false;
    this.act(verb, Number(rest));
    return true;
  }

  /** @param {string} verb @param {number} amount */
  act(verb, amount) {
    const player = this.#waiting.shift() ?? 0;
    if (verb === "f") this.live = this.live.filter((each) => each !== player);
    if (verb === "cbr") {
      this.#high = amount;
      this.#waiting = this.#leftOf(player).filter((each) => each !== player && this.#chips[each]);
    }
    if (verb !== "f") this.#betUpTo(player, this.#high);
    if (this.live.length === 1) this.#waiting = [];
    else if (!this.#waiting.length) this.#endStreet();
  }

  /** @param {number} player @param {number} total */
  #betUpTo(player, total) {
    const more = Math.min(total - this.#bets[player], this.#chips[player]);
    this.#chips[player] -= more;
    this.#bets[player] += more;
  }

  /** @param {number} last who acts last @param {number} high the bet to match */
  #open(last, high) {
    /** @param {number} player */
    const contested = (player) =>
      this.live.some((other) => other !== player && this.#chips[other] + this.#bets[other] > this.#bets[player]);
    this.#high = high;
    this.#waiting = this.#leftOf(last).filter((player) => this.#chips[player] && contested(player));
    if (!this.#waiting.length) this.#endStreet();
  }

  #endStreet() {
    const [highest, second] = [...this.#bets].sort((a, b) => b - a);
    this.#chips[this.#bets.indexOf(highest)] += highest - second;
    this.#bets.fill(0);
    this.showdown = this.#boardDue === 5 || this.live.filter((player) => this.#chips[player]).length < 2;
    if (this.showdown) return;
    this.#boardDue = Math.max(3, this.#boardDue + 1);
    this.#open(this.#bets.length - 1, 0);
  }

  /** @param {number} player */
  #leftOf(player) {
    return [...this.live.filter((each) => each > player), ...this.live.filter((each) => each <= player)];
  }
}
