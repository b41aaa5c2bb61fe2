// Commands and replies over a line that breaks. Each command is kept until it is answered, and after a break is sent
// again under the same id, so that the dealer applies it once. A command belongs to the place that was held when it was
// made, and is never sent at another.

import { PROTOCOL, RETRY_WINDOW, Refusal } from "./protocol.js";
import { Line } from "./reconnecting_socket.js";

/** @import { Command, Ending, Ok, Refused, TableEvent, Welcome } from "./protocol.js" */

const TAKEN_OVER = 4000;
const BAD_FRAME = [1002, 1007, 1009];
const NEED_NO_PLACE = ["create", "join", "tables", "games", "record"];
// Past this, a person is better told of a rate limit than kept waiting.
const LONGEST_RETRY_MS = 5000;

/**
 * @typedef {object} Sitter What the channel needs of the place that it holds.
 * @property {() => Command} resumption
 * @property {(welcome: Welcome) => void} resumed
 * @property {(event: TableEvent) => void} heard
 * @property {(why: Ending) => void} ended
 * @typedef {{id: number, command: Command, sitter: Sitter | null, settle: (reply: Ok | Refused) => void}} Call
 */

/** @param {Call} call */
const sitsDown = (call) => call.command.type === "create" || call.command.type === "join";
/** @param {Call} call */
const needsPlace = (call) => !NEED_NO_PLACE.includes(call.command.type);
/** @param {string} message @returns {Refused} */
const unknown = (message) => ({ type: "error", code: "disconnected", message });

export class Channel {
  /** @type {Sitter | null} */
  sitter = null;
  /** @type {Record<string, number>} */
  limits = { frame_bytes: 65_536 };
  /** @type {"greeting" | "resuming" | "ready" | "closed"} */
  #stage = "greeting";
  /** @type {boolean | undefined} */
  #told;
  #lastId = 0;
  /** @type {Call[]} */
  #unsent = [];
  /** @type {Call[]} */
  #unanswered = [];
  #line;
  #onConnection;

  /** @param {string} url @param {(connected: boolean) => void} onConnection */
  constructor(url, onConnection) {
    this.#onConnection = onConnection;
    this.#line = new Line(url, {
      heard: (message) => this.#heard(message),
      lost: (code) => this.#lost(code),
      awaiting: () => !this.connected || this.#unanswered.length > 0,
      probe: () => this.request({ type: "games" }).catch(() => {}),
    });
  }

  get connected() {
    return this.#stage === "ready";
  }

  /**
   * Send a command and give its reply. `onOk` runs before any later frame is read.
   * @param {Command} command @param {(reply: Ok) => void} [onOk] @returns {Promise<Ok>}
   */
  async request(command, onOk) {
    const bytes = new TextEncoder().encode(JSON.stringify({ ...command, id: Number.MAX_SAFE_INTEGER })).length;
    if (bytes > this.limits.frame_bytes) {
      const most = this.limits.frame_bytes;
      throw new Refusal("limit_reached", `the command takes ${bytes} bytes; the limit frame_bytes is ${most}`);
    }
    const { sitter } = this;
    while (this.#stage !== "closed") {
      /** @type {Ok | Refused} */
      const reply = await new Promise((resolve) => {
        /** @param {Ok | Refused} reply */
        const settle = (reply) => {
          resolve(reply);
          if (reply.type === "ok") onOk?.(reply);
        };
        this.#unsent.push({ id: 0, command, sitter, settle });
        this.#flush();
      });
      if (reply.type === "ok") return reply;
      // Neither of these was applied, so the command can go again under a new id.
      const wait = reply.retry_after_ms ?? 0;
      if (!["rate_limited", "stale_id"].includes(reply.code) || wait > LONGEST_RETRY_MS) {
        throw new Refusal(reply.code, reply.message);
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
    throw new Refusal("disconnected", "the client is closed");
  }

  close() {
    this.#stage = "closed";
    this.#line.close();
    for (const call of [...this.#unanswered.splice(0), ...this.#unsent.splice(0)]) {
      call.settle(unknown("the client is closed"));
    }
  }

  /** Ids are given late, and not while a `join` is on its way, since its reply says where they must go on from. */
  #flush() {
    while (this.connected && this.#unanswered.length < RETRY_WINDOW && !this.#unanswered.some(sitsDown)) {
      const call = this.#unsent.shift();
      if (!call) return;
      if (needsPlace(call) && call.sitter !== this.sitter) {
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
    this.#line.send(JSON.stringify({ ...command, id }));
  }

  /** @param {any} message */
  #heard(message) {
    const isReply = message.type === "ok" || message.type === "error";
    if (isReply) this.#lastId = Math.max(this.#lastId, message.last_id ?? 0);
    if (this.#stage === "greeting") {
      this.#greeted(message);
    } else if (isReply && this.#stage === "resuming") {
      this.#resumed(message);
    } else if (isReply) {
      this.#unanswered.shift()?.settle(message); // Replies come in the order of their commands.
      this.#flush();
    } else if ("seq" in message) {
      this.sitter?.heard(message);
    }
  }

  /** @param {{type: string, protocol: number, limits: Record<string, number>}} hello */
  #greeted(hello) {
    if (hello.type !== "hello" || hello.protocol !== PROTOCOL) {
      throw new Error(`the server does not speak cutcard protocol ${PROTOCOL}`);
    }
    this.limits = hello.limits;
    this.#stage = "resuming";
    if (this.sitter) this.#line.send(JSON.stringify(this.sitter.resumption()));
    else this.#carryOn();
  }

  /** @param {Welcome | Refused} reply */
  #resumed(reply) {
    if (reply.type === "ok") {
      // Another device may have played on, so far that the dealer no longer remembers these ids. Sent again, a command
      // that was applied would get `stale_id`, go once more under a new id, and happen twice.
      this.#giveUp(
        (call) => needsPlace(call) && call.command.type !== "look" && call.id <= reply.last_id - RETRY_WINDOW,
        () => unknown("another device played at this place before the reply came"),
      );
      this.sitter?.resumed(reply);
    } else if (reply.code === "bad_token" || reply.code === "no_such_table") {
      const leaving = this.#unanswered.some((call) => call.command.type === "leave");
      this.sitter?.ended(leaving ? "left" : reply.code === "bad_token" ? "kicked" : "gone");
    } else {
      throw new Error(`the dealer cannot resume the table: ${reply.message}`);
    }
    this.#carryOn();
  }

  #carryOn() {
    if (this.#stage === "closed") return;
    if (!this.sitter) {
      this.#giveUp(needsPlace, (call) =>
        call.command.type === "leave" ? { type: "ok" } : unknown("the place ended before the reply came"),
      );
    }
    this.#stage = "ready";
    for (const call of this.#unanswered) this.#write(call);
    this.#flush();
    this.#tell(true);
  }

  /** @param {number} code */
  #lost(code) {
    this.#stage = "greeting";
    if (code === TAKEN_OVER || BAD_FRAME.includes(code)) {
      const why = code === TAKEN_OVER ? "another device has taken this place over" : "the dealer refused a frame";
      for (const call of this.#unanswered.splice(0)) call.settle(unknown(why));
    }
    if (code === TAKEN_OVER) this.sitter?.ended("taken_over");
    this.#tell(false);
  }

  /** @param {(call: Call) => boolean} hopeless @param {(call: Call) => Ok | Refused} reply */
  #giveUp(hopeless, reply) {
    const calls = this.#unanswered.filter(hopeless);
    this.#unanswered = this.#unanswered.filter((call) => !hopeless(call));
    for (const call of calls) call.settle(reply(call));
  }

  /** @param {boolean} connected */
  #tell(connected) {
    if (connected === this.#told) return;
    this.#told = connected;
    this.#onConnection(connected);
  }
}
