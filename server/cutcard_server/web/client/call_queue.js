// The commands that have no final reply yet, as in `cutcard_client.protocol.call_queue`.
//
// They are applied in the order in which they were made: one that has to be sent again goes before all that came after
// it.

import { Pace } from "./pace.js";
import { RETRY_WINDOW } from "./protocol.js";

/** @import { Command, Ok, Refused } from "./protocol.js" */

/** If a rate limit asks for a longer wait than this, the refusal is reported instead of retried. */
const LONGEST_RETRY_MS = 5000;

/**
 * @typedef {object} Call
 * @property {number} id 0 unless it has been sent and is unanswered.
 * @property {Command} command
 * @property {object | null} session The session in which it was made.
 * @property {(reply: Ok | Refused) => void} settle
 */

/** Holds each call in one of three states: unsent, unanswered, or refused and waiting to be sent again. */
export class CallQueue {
  pace = new Pace();
  /** @type {Call[]} */
  unanswered = [];
  /** @type {Call[]} */
  #unsent = [];
  /** @type {Call[]} */
  #refused = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #delay;
  #flush;

  /** @param {() => void} flush is called whenever `next` may have a call that it did not have before */
  constructor(flush) {
    this.#flush = flush;
  }

  /** @param {Call} call */
  add(call) {
    this.#unsent.push(call);
    this.#flush();
  }

  /** Remove and return the call that may be sent now, if any. The caller adds it to `unanswered`, or settles it. */
  next() {
    if (!this.#delay && !this.unanswered.length) this.#unsent.unshift(...this.#refused.splice(0));
    const [call] = this.#unsent;
    if (!call || this.#refused.length || (this.unanswered.length && !this.#mayFollow(call))) return undefined;
    return this.#unsent.shift();
  }

  /** Settle the oldest unanswered call, since replies come in order, or have it sent again. @param {Ok | Refused} reply */
  answer(reply) {
    const call = this.unanswered.shift();
    if (!call) return;
    this.pace.answered(call.command);
    if (reply.type === "error" && reply.retry_after_ms) this.pace.refused();
    if (reply.type === "ok" || !mayRetry(reply)) call.settle(reply);
    else {
      this.#refused.push({ ...call, id: 0 });
      if (reply.retry_after_ms) this.#delayBy(reply.retry_after_ms);
    }
    this.#flush();
  }

  /**
   * Settle calls, in any state, that the dealer will not answer.
   * @param {(call: Call) => boolean} matches @param {(call: Call) => Ok | Refused} reply
   */
  abandon(matches, reply) {
    const calls = [...this.#refused, ...this.unanswered, ...this.#unsent].filter(matches);
    /** @param {Call[]} state */
    const rest = (state) => state.filter((call) => !calls.includes(call));
    [this.#refused, this.unanswered, this.#unsent] = [this.#refused, this.unanswered, this.#unsent].map(rest);
    if (!this.#refused.length) this.#endDelay();
    for (const call of calls) call.settle(reply(call));
  }

  /**
   * Nothing is sent while a `create` or `join` is unanswered, because its reply says which id comes next.
   * @param {Call} call
   */
  #mayFollow(call) {
    const ahead = this.unanswered.map(({ command }) => command);
    if (ahead.length >= RETRY_WINDOW || ahead.some(({ type }) => type === "create" || type === "join")) return false;
    return this.pace.hasRoomFor([...ahead, call.command]);
  }

  /** @param {number} ms */
  #delayBy(ms) {
    this.#endDelay();
    this.#delay = setTimeout(() => {
      this.#endDelay();
      this.#flush();
    }, ms);
  }

  #endDelay() {
    clearTimeout(this.#delay);
    this.#delay = undefined;
  }
}

/** A command with either of these codes was not applied, so it can be sent again under a new id. @param {Refused} reply */
function mayRetry({ code, retry_after_ms: waitMs = 0 }) {
  return ["rate_limited", "stale_id"].includes(code) && waitMs <= LONGEST_RETRY_MS;
}
