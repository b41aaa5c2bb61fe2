// A websocket that comes back by itself, and notices when it has died without a word.

import { SUBPROTOCOL } from "./protocol.js";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 3000;
const ANSWER_MS = 15_000;
const PROBE_MS = 3000;
// A page never sees the dealer's pings, so it asks for itself after this much silence.
const QUIET_MS = 30_000;

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} heard If this throws, the socket is given up for a new one.
 * @property {(code: number) => void} lost
 * @property {() => boolean} awaiting Whether the dealer owes a frame.
 * @property {() => void} probe Make it owe one.
 */

export class Line {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} The next try while there is no socket, else its deadline. */
  #timer;
  #owed = false;
  /** How long a dealer that has greeted may owe a frame. It grows while the dealer is slow. */
  #patience = ANSWER_MS;
  /** @type {number | null} When the dealer began to owe frames, on this socket or an earlier one. */
  #owedSince = null;
  #wait = FIRST_WAIT_MS;
  #openedAt = Infinity;
  #closing = new AbortController();

  /** @param {string} url @param {Listener} listener */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    const { signal } = this.#closing;
    for (const change of ["online", "offline"]) globalThis.addEventListener?.(change, () => this.#wake(), { signal });
    globalThis.document?.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    this.#dial();
  }

  /** @param {string} frame */
  send(frame) {
    this.#socket?.send(frame);
    if (!this.#owed) this.#expectReply();
  }

  close() {
    this.#closing.abort();
    this.#hangUp();
  }

  #dial() {
    const socket = new WebSocket(this.#url, SUBPROTOCOL);
    this.#socket = socket;
    this.#openedAt = Infinity;
    this.#expect(ANSWER_MS);
    socket.onopen = () => {
      this.#openedAt = performance.now();
    };
    socket.onmessage = ({ data }) => this.#receive(socket, data);
    socket.onerror = () => this.#lose();
    socket.onclose = ({ code }) => this.#lose(code);
  }

  /** @param {WebSocket} socket @param {string} frame */
  #receive(socket, frame) {
    try {
      this.#listener.heard(JSON.parse(frame));
    } catch (error) {
      console.warn("Connecting again:", error);
      this.#lose();
    }
    if (socket !== this.#socket) return;
    if (this.#listener.awaiting()) {
      this.#expectReply();
    } else {
      if (this.#owedSince !== null && performance.now() - this.#owedSince < ANSWER_MS) this.#patience = ANSWER_MS;
      this.#owed = false;
      this.#owedSince = null;
      this.#after(QUIET_MS, () => this.#listener.probe());
    }
  }

  /** After a locked screen or a change of network, a socket that looks open may be dead. */
  #wake() {
    this.#wait = FIRST_WAIT_MS;
    if (!this.#socket) return this.#dial();
    if (!this.#listener.awaiting()) this.#listener.probe();
    this.#expect(PROBE_MS);
  }

  #lose(code = 1006) {
    if (!this.#socket) return;
    this.#hangUp();
    // A dealer that accepts and at once closes must not make this spin, nor a crowd come back all at once.
    if (performance.now() - this.#openedAt > LONGEST_WAIT_MS) this.#wait = FIRST_WAIT_MS;
    this.#after((this.#wait * (1 + Math.random())) / 2, () => this.#dial());
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
    this.#listener.lost(code);
  }

  /** Closing a dead socket can take minutes, so nothing waits for it. */
  #hangUp() {
    const socket = this.#socket;
    this.#socket = null;
    clearTimeout(this.#timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
    socket.close();
  }

  /**
   * A page cannot ping, so a dealer that holds a command back looks like a dead socket. Each new socket is therefore
   * given twice as long as the last, until that is long enough.
   */
  #expectReply() {
    this.#owed = true;
    this.#owedSince ??= performance.now();
    this.#after(this.#patience, () => {
      this.#patience *= 2;
      this.#lose();
    });
  }

  /** @param {number} ms */
  #expect(ms) {
    this.#owed = true;
    this.#after(ms, () => this.#lose());
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
