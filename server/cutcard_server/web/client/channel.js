// Sends commands and matches their replies, across reconnections.
//
// Each command is kept until it is answered. After a reconnection it is sent again under the same id, so the dealer
// applies it only once. A command belongs to the session in which it was made, and is never sent in another.

import { PROTOCOL, RETRY_WINDOW, Refusal } from "./protocol.js";
import { ReconnectingSocket } from "./reconnecting_socket.js";

/** @import { Command, Ending, Ok, Refused, TableEvent, Welcome } from "./protocol.js" */

const TAKEN_OVER = 4000;
const BAD_FRAME = [1002, 1007, 1009];
/** These commands change nothing, so they can always be sent again. */
const READS = ["look", "ledger"];
const NEED_NO_PLACE = ["create", "join", "tables", "games", "record"];
// If a rate limit asks for a longer wait than this, the refusal is reported instead of retried.
const LONGEST_RETRY_MS = 5000;

/**
 * @typedef {object} ChannelSession The part of a `TableSession` that the channel calls.
 * @property {() => Command} resumeCommand
 * @property {(welcome: Welcome) => void} onResumed
 * @property {(event: TableEvent) => void} onEvent
 * @property {(why: Ending) => void} end
 * @typedef {{id: number, command: Command, session: ChannelSession | null, settle: (reply: Ok | Refused) => void}} Call
 */

/** @param {Call} call */
const takesPlace = (call) => call.command.type === "create" || call.command.type === "join";
/** @param {Call} call */
const needsPlace = (call) => !NEED_NO_PLACE.includes(call.command.type);
/** @param {string} message @returns {Refused} */
const outcomeUnknown = (message) => ({ type: "error", code: "disconnected", message });

export class Channel {
  /** @type {ChannelSession | null} */
  session = null;
  /** @type {Record<string, number>} */
  limits = { frame_bytes: 65_536 };
  /** @type {"greeting" | "resuming" | "ready" | "closed"} */
  #stage = "greeting";
  /** @type {boolean | undefined} */
  #reportedConnected;
  #lastId = 0;
  /** @type {Call[]} */
  #unsent = [];
  /** @type {Call[]} */
  #unanswered = [];
  #socket;
  #onConnection;

  /** @param {string} url @param {(connected: boolean) => void} onConnection */
  constructor(url, onConnection) {
    this.#onConnection = onConnection;
    this.#socket = new ReconnectingSocket(url, {
      onMessage: (message) => this.#onMessage(message),
      onDisconnect: (code) => this.#onDisconnect(code),
      expectsFrame: () => !this.connected || this.#unanswered.length > 0,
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
    const { session } = this;
    while (this.#stage !== "closed") {
      /** @type {Ok | Refused} */
      const reply = await new Promise((resolve) => {
        /** @param {Ok | Refused} reply */
        const settle = (reply) => {
          resolve(reply);
          if (reply.type === "ok") onOk?.(reply);
        };
        this.#unsent.push({ id: 0, command, session, settle });
        this.#flush();
      });
      if (reply.type === "ok") return reply;
      // A command refused with either of these codes was not applied, so it can be sent again under a new id.
      const wait = reply.retry_after_ms ?? 0;
      if (!["rate_limited", "stale_id"].includes(reply.code) || wait > LONGEST_RETRY_MS) {
        throw new Refusal(reply.code, reply.message, reply.moved);
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
    throw new Refusal("disconnected", "the client is closed");
  }

  close() {
    this.#stage = "closed";
    this.#socket.close();
    for (const call of [...this.#unanswered.splice(0), ...this.#unsent.splice(0)]) {
      call.settle(outcomeUnknown("the client is closed"));
    }
  }

  /**
   * Send the queued commands. A command gets its id only now, and nothing is sent while a `create` or `join` is
   * unanswered, because that reply says which id comes next.
   */
  #flush() {
    while (this.connected && this.#unanswered.length < RETRY_WINDOW && !this.#unanswered.some(takesPlace)) {
      const call = this.#unsent.shift();
      if (!call) return;
      if (needsPlace(call) && call.session !== this.session) {
        call.settle({ type: "error", code: "not_seated", message: "the place that this was meant for is not held" });
        continue;
      }
      call.id = ++this.#lastId;
      this.#unanswered.push(call);
      this.#write(call);
    }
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
    } else if (isReply) {
      this.#unanswered.shift()?.settle(message); // Replies come in the order of their commands.
      this.#flush();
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
    this.#stage = "resuming";
    if (this.session) this.#socket.send(JSON.stringify(this.session.resumeCommand()));
    else this.#becomeReady();
  }

  /** @param {Welcome | Refused} reply */
  #onResumeReply(reply) {
    if (reply.type === "ok") {
      // Another device may have sent so many commands that the dealer no longer remembers these ids. If we sent such a
      // command again, it would get `stale_id` and be retried under a new id, so it could happen twice.
      this.#abandon(
        (call) => needsPlace(call) && !READS.includes(call.command.type) && call.id <= reply.last_id - RETRY_WINDOW,
        () => outcomeUnknown("another device played at this place before the reply came"),
      );
      this.session?.onResumed(reply);
    } else if (reply.code === "bad_token" || reply.code === "no_such_table") {
      const leaving = this.#unanswered.some((call) => call.command.type === "leave");
      if (reply.moved) this.session?.end("taken_over");
      else this.session?.end(leaving ? "left" : reply.code === "bad_token" ? "kicked" : "gone");
    } else {
      throw new Error(`the dealer cannot resume the table: ${reply.message}`);
    }
    this.#becomeReady();
  }

  #becomeReady() {
    if (this.#stage === "closed") return;
    if (!this.session) {
      this.#abandon(needsPlace, (call) =>
        call.command.type === "leave" ? { type: "ok" } : outcomeUnknown("the place ended before the reply came"),
      );
    }
    this.#stage = "ready";
    for (const call of this.#unanswered) this.#write(call);
    this.#flush();
    this.#reportConnection(true);
  }

  /** @param {number} code */
  #onDisconnect(code) {
    this.#stage = "greeting";
    if (code === TAKEN_OVER || BAD_FRAME.includes(code)) {
      const why = code === TAKEN_OVER ? "another device has taken this place over" : "the dealer refused a frame";
      for (const call of this.#unanswered.splice(0)) call.settle(outcomeUnknown(why));
    }
    if (code === TAKEN_OVER) this.session?.end("taken_over");
    this.#reportConnection(false);
  }

  /** @param {(call: Call) => boolean} matches @param {(call: Call) => Ok | Refused} reply */
  #abandon(matches, reply) {
    const calls = this.#unanswered.filter(matches);
    this.#unanswered = this.#unanswered.filter((call) => !matches(call));
    for (const call of calls) call.settle(reply(call));
  }

  /** @param {boolean} connected */
  #reportConnection(connected) {
    if (connected === this.#reportedConnected) return;
    this.#reportedConnected = connected;
    this.#onConnection(connected);
  }
}
