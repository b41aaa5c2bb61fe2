// Sends commands and matches their replies, across reconnections.
//
// A person sends few commands, so they go one at a time, and none can overtake one that must be sent again. After a
// reconnection the unanswered one is sent again under the same id, so the dealer applies it only once. A command
// belongs to the session in which it was made, and is never sent in another. Only cuts and pledges pass the others,
// since a command may be waiting for its sender's cut. They have no ids, and nor have their replies.

import { PROTOCOL, RETRY_WINDOW, Refusal } from "./protocol.js";
import { ReconnectingSocket } from "./reconnecting_socket.js";

/** @import { Command, Ending, Ok, Refused, TableEvent, Welcome } from "./protocol.js" */

const TAKEN_OVER = 4000;
const BLOCKED = 4003;
const BAD_FRAME = [1002, 1007, 1009];
/** These commands change nothing, so they can always be sent again. */
const READS = ["look", "ledger"];
const NEED_NO_PLACE = ["create", "join", "tables", "games", "preview", "qr", "record"];
/** A command with one of these codes was not applied, so it can be sent again under a new id. */
const RETRIED = ["rate_limited", "stale_id"];
/** If a rate limit asks for a longer wait than this, the refusal is reported instead of retried. */
const LONGEST_RETRY_MS = 5000;

/**
 * @typedef {object} Call
 * @property {number} id 0 unless it has been sent and is unanswered.
 * @property {Command} command
 * @property {object | null} session The session in which it was made.
 * @property {(reply: Ok | Refused) => void} settle
 */

/**
 * @typedef {object} ChannelSession The part of a `TableSession` that the channel calls.
 * @property {{generation: string}} data
 * @property {() => Command} resumeCommand
 * @property {(welcome: Welcome) => void} onResumed
 * @property {(event: TableEvent) => void} onEvent
 * @property {(why: Ending) => void} end
 */

/** @param {Call} call */
const wasSent = (call) => call.id > 0;
/** @param {Call} call */
const isLeaving = (call) => wasSent(call) && call.command.type === "leave";
/** A session's own `join` must not take its place back once it has ended. @param {Call} call */
const needsPlace = ({ command: { type }, session }) => !NEED_NO_PLACE.includes(type) || (type === "join" && !!session);
/** @param {string} message @returns {Refused} */
const outcomeUnknown = (message) => ({ type: "error", code: "disconnected", message });
/** @type {Refused} */
const NOT_SEATED = { type: "error", code: "not_seated", message: "the place that this was meant for is not held" };

export class Channel {
  /** @type {ChannelSession | null} */
  session = null;
  /** @type {Record<string, number>} */
  limits = { frame_bytes: 65_536 };
  /** Whether the operator has blocked this address. A browser hides why later attempts fail, so this lasts until one works. */
  blocked = false;
  /** @type {"greeting" | "resuming" | "ready" | "closed"} */
  #stage = "greeting";
  /** @type {boolean | undefined} */
  #reportedConnected;
  #lastId = 0;
  /** The calls that have no final reply yet, oldest first. @type {Call[]} */
  #calls = [];
  /** The same for those without an id. @type {Call[]} */
  #overtaking = [];
  /** Whether the first of `#calls` waits for the rate limit. */
  #delayed = false;
  #socket;
  #onConnection;

  /** @param {string} url @param {(connected: boolean) => void} onConnection */
  constructor(url, onConnection) {
    this.#onConnection = onConnection;
    this.#socket = new ReconnectingSocket(url, {
      onMessage: (message) => this.#onMessage(message),
      onDisconnect: (code) => this.#onDisconnect(code),
      expectsFrame: () => !this.connected || this.#calls.some(wasSent),
      probe: () => this.request({ type: "games" }).catch(() => {}),
    });
  }

  get connected() {
    return this.#stage === "ready";
  }

  /**
   * Send a command and return its reply. `onOk` runs before any later frame is read.
   * @param {Command} command @param {(reply: Ok) => void} [onOk] @returns {Promise<Ok>}
   */
  async request(command, onOk) {
    const bytes = new TextEncoder().encode(JSON.stringify({ ...command, id: Number.MAX_SAFE_INTEGER })).length;
    if (bytes > this.limits.frame_bytes) {
      const most = this.limits.frame_bytes;
      throw new Refusal("limit_reached", `the command takes ${bytes} bytes; the limit frame_bytes is ${most}`);
    }
    if (this.#stage === "closed") throw new Refusal("disconnected", "the client is closed");
    /** @type {Ok | Refused} */
    const reply = await new Promise((resolve) => {
      /** @param {Ok | Refused} reply */
      const settle = (reply) => {
        resolve(reply);
        if (reply.type === "ok") onOk?.(reply);
      };
      this.#calls.push({ id: 0, command, session: this.session, settle });
      this.#sendNext();
    });
    if (reply.type === "ok") return reply;
    throw new Refusal(reply.code, reply.message, reply.moved);
  }

  /** Send a command that is safe to repeat, ahead of those that wait. @param {Command} command @param {Call["settle"]} settle */
  overtake(command, settle = () => {}) {
    this.#overtaking.push({ id: 0, command, session: this.session, settle });
    if (this.connected) this.#socket.send(JSON.stringify(command));
  }

  close() {
    this.#stage = "closed";
    this.#socket.close();
    this.#abandon(() => true, outcomeUnknown("the client is closed"));
  }

  /** A command gets its id only now, because the reply to a `join` says which comes next. */
  #sendNext() {
    if (!this.connected) return;
    this.#abandon((call) => !wasSent(call) && needsPlace(call) && call.session !== this.session, NOT_SEATED);
    const [call] = this.#calls;
    if (!call || wasSent(call) || this.#delayed) return;
    call.id = ++this.#lastId;
    this.#write(call);
  }

  /** @param {Ok | Refused} reply */
  #onReply(reply) {
    const call = this.#calls.find(wasSent);
    const { code = "", retry_after_ms: waitMs = 0 } = reply.type === "error" ? reply : {};
    if (call && RETRIED.includes(code) && waitMs <= LONGEST_RETRY_MS) {
      [call.id, this.#delayed] = [0, true];
      setTimeout(() => {
        this.#delayed = false;
        this.#sendNext();
      }, waitMs);
    } else if (call) this.#calls.shift()?.settle(reply);
    this.#sendNext();
  }

  /** Settle calls that the dealer will not answer. @param {(call: Call) => boolean} matches @param {Ok | Refused} reply */
  #abandon(matches, reply) {
    const calls = this.#calls.filter(matches);
    this.#calls = this.#calls.filter((call) => !calls.includes(call));
    for (const call of calls) call.settle(reply);
  }

  /** @param {Call} call */
  #write({ command, id }) {
    this.#socket.send(JSON.stringify({ ...command, id }));
  }

  /** @param {any} message */
  #onMessage(message) {
    const isReply = message.type === "ok" || message.type === "error";
    if (isReply) this.#lastId = Math.max(this.#lastId, message.last_id ?? 0);
    if (this.#stage === "greeting") {
      this.#onHello(message);
    } else if (isReply && this.#stage === "resuming") {
      this.#onResumeReply(message);
    } else if (isReply && message.id === undefined && this.#overtaking.length) {
      this.#overtaking.shift()?.settle(message);
    } else if (isReply) {
      this.#onReply(message);
    } else if ("seq" in message) {
      this.session?.onEvent(message);
    }
  }

  /** @param {{type: string, protocol: number, limits: Record<string, number>}} hello */
  #onHello(hello) {
    if (hello.type !== "hello" || hello.protocol !== PROTOCOL) {
      throw new Error(`the server does not speak cutcard protocol ${PROTOCOL}`);
    }
    this.limits = hello.limits;
    this.blocked = false;
    this.#stage = "resuming";
    if (this.session) this.#socket.send(JSON.stringify(this.session.resumeCommand()));
    else this.#becomeReady();
  }

  /** @param {Welcome | Refused} reply */
  #onResumeReply(reply) {
    if (reply.type === "ok") {
      this.#abandonUnsafeCalls(reply);
      this.session?.onResumed(reply);
    } else if (reply.code === "bad_token" || reply.code === "no_such_table") {
      const leaving = this.#calls.some(isLeaving);
      if (reply.moved) this.session?.end("taken_over");
      else this.session?.end(leaving ? "left" : reply.code === "bad_token" ? "revoked" : "gone");
    } else {
      throw new Error(`the dealer cannot resume the table: ${reply.message}`);
    }
    this.#becomeReady();
  }

  /** Fail the calls that are no longer safe to send after resuming. @param {Welcome} welcome */
  #abandonUnsafeCalls({ generation = "", last_id: lastId }) {
    const { session } = this;
    /** @param {Call} call */
    const mayRepeat = (call) => READS.includes(call.command.type);
    if (session && generation !== session.data.generation) {
      // Their seqs, turns and cards are those of a history that is gone.
      const why = "the dealer was restored from a backup before the reply came";
      this.#abandon((call) => call.session === session && !mayRepeat(call), outcomeUnknown(why));
    }
    // Another device may have sent so many commands that the dealer no longer remembers these ids. If we sent such a
    // command again, it would get `stale_id` and be retried under a new id, so it could happen twice.
    this.#abandon(
      (call) => wasSent(call) && needsPlace(call) && !mayRepeat(call) && call.id <= lastId - RETRY_WINDOW,
      outcomeUnknown("another device played at this place before the reply came"),
    );
  }

  #becomeReady() {
    if (this.#stage === "closed") return;
    if (!this.session) {
      this.#abandon(isLeaving, { type: "ok" });
      this.#abandon(
        (call) => wasSent(call) && needsPlace(call),
        outcomeUnknown("the place ended before the reply came"),
      );
    }
    this.#stage = "ready";
    for (const call of this.#calls.filter(wasSent)) this.#write(call);
    this.#overtaking = this.#overtaking.filter((call) => call.session === this.session);
    for (const { command } of this.#overtaking) this.#socket.send(JSON.stringify(command));
    this.#sendNext();
    this.#reportConnection(true);
  }

  /** @param {number} code */
  #onDisconnect(code) {
    this.#stage = "greeting";
    this.blocked ||= code === BLOCKED;
    if (code === TAKEN_OVER || BAD_FRAME.includes(code)) {
      const why = code === TAKEN_OVER ? "another device has taken this place over" : "the dealer refused a frame";
      this.#abandon(wasSent, outcomeUnknown(why));
    }
    if (code === TAKEN_OVER) this.session?.end("taken_over");
    this.#reportConnection(false);
  }

  /** @param {boolean} connected */
  #reportConnection(connected) {
    if (connected === this.#reportedConnected) return;
    this.#reportedConnected = connected;
    this.#onConnection(connected);
  }
}
