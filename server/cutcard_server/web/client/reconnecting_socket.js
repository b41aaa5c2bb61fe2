// A websocket that reconnects by itself, and detects a connection that has died without closing.

import { SUBPROTOCOL } from "./protocol.js";

const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 3000;
const REPLY_TIMEOUT_MS = 15_000;
const PROBE_MS = 3000;
const HEALTH_TIMEOUT_MS = 10_000;
// A page cannot see the dealer's pings, so after this much silence it sends a command to test the connection.
const QUIET_MS = 30_000;

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} onMessage If this throws, the socket is dropped and a new one is opened.
 * @property {(code: number) => void} onDisconnect
 * @property {() => boolean} expectsFrame Whether a frame from the dealer is due.
 * @property {() => void} probe Send a command that the dealer must answer.
 */

export class ReconnectingSocket {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  /**
   * Without a socket, this timer starts the next attempt to connect. With one, it is the deadline for the next frame.
   * @type {ReturnType<typeof setTimeout> | undefined}
   */
  #timer;
  #waiting = false;
  /** How long to wait for a reply once the dealer has said `hello`. It grows while the dealer is slow. */
  #replyTimeoutMs = REPLY_TIMEOUT_MS;
  /** @type {number | null} When the current wait for replies began, on this socket or an earlier one. */
  #waitingSince = null;
  #backoffMs = FIRST_BACKOFF_MS;
  #openedAt = Infinity;
  #closing = new AbortController();

  /** @param {string} url @param {Listener} listener */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    const { signal } = this.#closing;
    for (const change of ["online", "offline"]) addEventListener(change, () => this.#checkConnection(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#checkConnection(), { signal });
    this.#connect();
  }

  /** @param {string} frame */
  send(frame) {
    this.#socket?.send(frame);
    if (!this.#waiting) this.#expectReply();
  }

  close() {
    this.#closing.abort();
    this.#dropSocket();
  }

  #connect() {
    const socket = new WebSocket(this.#url, SUBPROTOCOL);
    this.#socket = socket;
    this.#openedAt = Infinity;
    this.#expect(REPLY_TIMEOUT_MS);
    socket.onopen = () => (this.#openedAt = performance.now());
    socket.onmessage = ({ data }) => this.#receive(socket, data);
    socket.onerror = () => this.#reconnectLater();
    socket.onclose = ({ code }) => this.#reconnectLater(code);
  }

  /** @param {WebSocket} socket @param {string} frame */
  #receive(socket, frame) {
    try {
      this.#listener.onMessage(JSON.parse(frame));
    } catch (error) {
      console.warn("Connecting again:", error);
      this.#reconnectLater();
    }
    if (socket !== this.#socket) return;
    if (this.#listener.expectsFrame()) {
      this.#expectReply();
    } else {
      if (this.#waitingSince !== null && performance.now() - this.#waitingSince < REPLY_TIMEOUT_MS)
        this.#replyTimeoutMs = REPLY_TIMEOUT_MS;
      this.#waiting = false;
      this.#waitingSince = null;
      this.#after(QUIET_MS, () => this.#listener.probe());
    }
  }

  /** After a locked screen or a change of network, a socket that looks open may be dead. */
  #checkConnection() {
    this.#backoffMs = FIRST_BACKOFF_MS;
    if (!this.#socket) return this.#connectIfRunning();
    if (!this.#listener.expectsFrame()) this.#listener.probe();
    this.#expect(PROBE_MS);
  }

  #reconnectLater(code = 1006) {
    if (!this.#socket) return;
    this.#dropSocket();
    // The backoff is reset only after a connection that lasted, so a dealer that accepts and then closes causes no busy
    // loop.
    if (performance.now() - this.#openedAt > LONGEST_BACKOFF_MS) this.#backoffMs = FIRST_BACKOFF_MS;
    this.#backOff();
    this.#listener.onDisconnect(code);
  }

  /** The random part keeps many clients from reconnecting at the same moment. */
  #backOff() {
    this.#after((this.#backoffMs * (1 + Math.random())) / 2, () => this.#connectIfRunning());
    this.#backoffMs = Math.min(2 * this.#backoffMs, LONGEST_BACKOFF_MS);
  }

  /**
   * After failed websockets, Firefox delays the next by up to a minute. It does not delay plain requests, so those do
   * the polling. The next one does not wait for this one, which a dead network may never answer.
   */
  async #connectIfRunning() {
    this.#backOff();
    if ((await dealerIsRunning(this.#url)) && !this.#socket && !this.#closing.signal.aborted) this.#connect();
  }

  /** Closing a dead socket can take minutes, so nothing waits for it. */
  #dropSocket() {
    const socket = this.#socket;
    this.#socket = null;
    clearTimeout(this.#timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
    socket.close();
  }

  /**
   * A page cannot ping, so it cannot tell a slow dealer from a dead socket. Each timeout therefore doubles the time
   * that the next socket is allowed, until a reply arrives in time.
   */
  #expectReply() {
    this.#waiting = true;
    this.#waitingSince ??= performance.now();
    this.#after(this.#replyTimeoutMs, () => {
      this.#replyTimeoutMs *= 2;
      this.#reconnectLater();
    });
  }

  /** @param {number} ms */
  #expect(ms) {
    this.#waiting = true;
    this.#after(ms, () => this.#reconnectLater());
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

/**
 * A proxy answers 5xx for a dealer that is down. A dealer whose store fails answers 503 too, and marks it as its own.
 * Any other status counts as running, because a proxy may refuse this path and still pass websockets.
 * @param {string} socketUrl
 */
async function dealerIsRunning(socketUrl) {
  try {
    const url = new URL("/healthz", socketUrl.replace(/^ws/, "http"));
    const answer = await fetch(url, {
      cache: "no-store",
      redirect: "manual",
      signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS),
    });
    await answer.arrayBuffer();
    return answer.status < 500 || answer.headers.has("Cutcard-Running");
  } catch {
    return false;
  }
}
