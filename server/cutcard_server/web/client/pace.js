// A copy of the dealer's token bucket, as in `cutcard_client.protocol.pace`.
//
// A command that is refused for its rate could be overtaken by one that is already on its way. So several are sent at
// once only while the limit has room for them all, and otherwise one at a time.

import { RECORD_COST } from "./protocol.js";

/** @import { Command } from "./protocol.js" */

/** The share of a burst that is left unused, because the dealer's clock and this one differ. */
const SPARE = 0.25;

/** @param {Command} command */
const costOf = ({ type }) => (type === "record" ? RECORD_COST : 1);

/** It counts a command when its reply comes, so it never holds more than the dealer's does. */
export class Pace {
  /** @type {Record<string, number>} */
  limits = { command_burst: 0, commands_per_s: 0 };
  #used = 0;
  #at = 0;

  /** @param {Command[]} commands */
  hasRoomFor(commands) {
    const used = commands.reduce((sum, command) => sum + costOf(command), this.#drain());
    return used <= (1 - SPARE) * this.limits.command_burst;
  }

  /** @param {Command} command */
  answered(command) {
    this.#used = this.#drain() + costOf(command);
  }

  refused() {
    this.#used = Math.max(this.#drain(), this.limits.command_burst);
  }

  #drain() {
    const now = performance.now();
    this.#used = Math.max(0, this.#used - ((now - this.#at) / 1000) * this.limits.commands_per_s);
    this.#at = now;
    return this.#used;
  }
}
