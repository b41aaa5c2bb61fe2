// The page's client of the JSON protocol. It keeps the view current, reconnects, sends cuts and checks each round.

import { randomHex } from "../fairness/commitment.js";
import { eraseRoundLog, loadRoundLog, placesLeft } from "../fairness/round_log_storage.js";
import { Channel } from "./channel.js";
import { SecretCut } from "./cutter.js";
import { checkLastRounds } from "./last_rounds.js";
import { TableSession } from "./table_session.js";

export { Refusal } from "./protocol.js";

/** @import { RoundLog } from "../fairness/round_log.js" */
/** @import { Owner } from "../fairness/round_log_storage.js" */
/** @import { Command, Ok, SessionData, Welcome } from "./protocol.js" */

export function newToken() {
  return randomHex(16);
}

/**
 * A client is at one table at a time, and can join another afterwards. It dispatches these `CustomEvent`s:
 *
 * - "view": a `View`, after joining or changing place, and after reconnecting without being sent the missed events
 * - "event": a `TableEvent`, once it has been folded into `session.view`
 * - "verdict": a `Verdict`, after each round
 * - "last_verdict": the `verdict` and `owner` of a round that was checked after its place was given up
 * - "ended": an `Ending`; `session` is null by then
 * - "connection": whether the dealer is connected. Commands sent while it is not are queued.
 */
export class Client extends EventTarget {
  #url;
  #channel;
  /** @type {TableSession | null} */
  #session = null;
  #closing = new AbortController();

  /** @param {string} [url] The websocket's address. The default is the dealer that served this page. */
  constructor(url = `${location.origin.replace(/^http/, "ws")}/`) {
    super();
    this.#url = url;
    this.#channel = this.#openChannel();
  }

  /** @returns {SessionData | null} */
  get session() {
    return this.#session && !this.#session.over ? this.#session.data : null;
  }

  get connected() {
    return this.#channel.connected;
  }

  /** Whether the connection is down because the dealer's operator has blocked this address. */
  get blocked() {
    return this.#channel.blocked;
  }

  /** The limits that the dealer announced in its `hello`. */
  get limits() {
    return this.#channel.limits;
  }

  /**
   * Return the command's reply, or throw a `Refusal`. When it returns, the view already shows what the command did.
   * @param {Command} command @returns {Promise<Ok>}
   */
  send(command) {
    if (command.type === "create" || command.type === "join") return this.#takePlace(command);
    return this.#session && !this.#session.over ? this.#session.send(command) : this.#channel.request(command);
  }

  /** Close the connection and do not reconnect. The dealer keeps the place, so its token can resume it later. */
  close() {
    this.#session?.stop();
    this.#channel.close();
    this.#closing.abort();
  }

  /** Go on with the checks that earlier visits left unfinished. */
  checkPlacesLeft() {
    for (const owner of placesLeft()) this.#checkLastRounds(owner);
  }

  /** @param {Owner} owner @param {RoundLog} [roundLog] */
  #checkLastRounds(owner, roundLog) {
    checkLastRounds(
      this,
      owner,
      (verdict) => this.#emit("last_verdict", { owner, verdict }),
      this.#closing.signal,
      roundLog,
    );
  }

  /**
   * Exchange a watcher's place for the place that this `join` gives. A connection holds only one place, so the command
   * goes over a second one. If it is refused, the watcher's place is kept.
   * @param {Command} command
   */
  async changePlace(command) {
    const [old, next] = [this.#channel, this.#openChannel()];
    const watcher = this.session;
    try {
      const { place } = await this.#takePlace(command, next);
      if (watcher) eraseRoundLog(watcher.token);
      if (watcher && watcher.view.host === watcher.place) await old.request({ type: "host", place }).catch(() => {});
      await old.request({ type: "leave" }).catch(() => {});
    } finally {
      (this.#channel === next ? old : next).close();
    }
  }

  #openChannel() {
    /** @type {Channel} */
    const channel = new Channel(this.#url, (connected) => {
      if (channel === this.#channel) this.#emit("connection", connected);
    });
    return channel;
  }

  /** @param {Command} command */
  async #takePlace(command, channel = this.#channel) {
    const roundLog = typeof command.token === "string" ? loadRoundLog(command.token) : null;
    const player = typeof command.player === "string" ? command.player : undefined;
    // Because the client makes the token, sending this command twice still takes only one place.
    const whole = command.token ? { ...command, ...roundLog?.position } : { new_token: newToken(), ...command };
    const secret = new SecretCut();
    const pledge = secret.offer;
    return channel.request({ ...whole, pledge }, (reply) => {
      this.#session?.stop();
      const wasConnected = this.connected;
      this.#channel = channel;
      const welcome = /** @type {Welcome} */ (reply);
      if (typeof command.token === "string") eraseRoundLog(command.token); // The session saves it under its own.
      this.#session = new TableSession(channel, welcome, player, roundLog, secret, this.#emit.bind(this));
      this.#session.onGivenUp = this.#checkLastRounds.bind(this);
      if (pledge !== secret.offer) channel.overtake({ type: "pledge", pledge: secret.offer });
      this.#emit("view", this.#session.data.view);
      if (!wasConnected) this.#emit("connection", true);
    });
  }

  /** @param {string} type @param {unknown} detail */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
