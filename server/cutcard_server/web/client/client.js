// A client of the JSON protocol, for a page. It keeps the view current, reconnects, cuts, and checks each round.

import { randomHex } from "../fairness/commitment.js";
import { loadRoundLog } from "../fairness/round_log_storage.js";
import { Channel } from "./channel.js";
import { TableSession } from "./table_session.js";

export { Refusal } from "./protocol.js";

/** @import { Command, Ok, SessionData, Welcome } from "./protocol.js" */

/**
 * It sits at one table at a time, and outlives its places. Its events are `CustomEvent`s:
 *
 * - "view": a `View`, on sitting down, and on coming back too late to be sent what was missed
 * - "event": a `TableEvent`, once it has been folded into `session.view`
 * - "verdict": a `Verdict`, after each round
 * - "ended": an `Ending`; `session` is null by then
 * - "connection": whether the dealer is in reach. Commands sent while it is not wait for it.
 */
export class Client extends EventTarget {
  #channel;
  /** @type {TableSession | null} */
  #session = null;

  /** @param {string} [url] A websocket's address; by default that of this page's own dealer. */
  constructor(url = `${location.origin.replace(/^http/, "ws")}/`) {
    super();
    this.#channel = new Channel(url, (connected) => this.#emit("connection", connected));
  }

  /** @returns {SessionData | null} */
  get session() {
    return this.#session && !this.#session.over ? this.#session.data : null;
  }

  get connected() {
    return this.#channel.connected;
  }

  /** What the dealer allows, once it has been reached. */
  get limits() {
    return this.#channel.limits;
  }

  /**
   * Give the command's reply, or throw a `Refusal`. By then the view shows what the command did.
   * @param {Command} command @returns {Promise<Ok>}
   */
  send(command) {
    if (command.type === "create" || command.type === "join") return this.#takePlace(command);
    return this.#session && !this.#session.over ? this.#session.request(command) : this.#channel.request(command);
  }

  /** Hang up for good. The place is kept, for its token to resume. */
  close() {
    this.#session?.stop();
    this.#channel.close();
  }

  /** @param {Command} command */
  async #takePlace(command) {
    const roundLog = typeof command.token === "string" ? loadRoundLog(command.token) : null;
    // A token of our own making lets the command be sent twice and give one place.
    const whole = command.token ? { ...command, after: roundLog?.seq } : { new_token: randomHex(16), ...command };
    const reply = await this.#channel.request(whole, (reply) => {
      this.#session?.stop();
      const welcome = /** @type {Welcome} */ (reply);
      this.#session = new TableSession(this.#channel, welcome, roundLog, (type, detail) => this.#emit(type, detail));
      this.#emit("view", this.#session.data.view);
    });
    await this.#session?.cutting; // So that a shuffle which follows this call has this seat's cut.
    return reply;
  }

  /** @param {string} type @param {unknown} detail */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
