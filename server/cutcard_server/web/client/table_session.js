// A client's time at one place: the view and the turn clock kept current, the cuts sent unasked, the proofs fetched.

import { RoundLog } from "../fairness/round_log.js";
import { RoundLogStorage } from "../fairness/round_log_storage.js";
import { Refusal } from "./protocol.js";
import { copyOf, fold, personAt } from "./view.js";

/** @import { Channel } from "./channel.js" */
/** @import { Command, Ending, Ok, SessionData, Proof, TableEvent, View, Welcome } from "./protocol.js" */

// A page of the record is dear, so quick rounds share one and leave the rate to the player.
const BETWEEN_FETCHES_MS = 200;
const FETCH_TRIES = 4;
const FETCH_RETRY_MS = 2000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class TableSession {
  over = false;
  /** @type {Promise<unknown> | undefined} */
  cutting;
  #channel;
  #emit;
  #roundLog;
  #storage;
  #missedUntil;
  #needsFreshView = false;
  #checking = false;
  /** @type {number | null} */
  #clockedTurn = null;

  /**
   * @param {Channel} channel @param {Welcome} welcome
   * @param {RoundLog | null} restored What this tab saw at this place before it was loaded again.
   * @param {(type: string, detail: unknown) => void} emit
   */
  constructor(channel, welcome, restored, emit) {
    const { table, token, place, seq, view } = welcome;
    /** @type {SessionData} */
    this.data = { table, token, seat: welcome.seat ?? null, place, seq, view: copyOf(view), dueAt: null };
    this.#channel = channel;
    this.#emit = emit;
    this.#missedUntil = seq;
    this.#roundLog = restored ?? RoundLog.from(place, seq, view);
    this.#storage = new RoundLogStorage(token, this.#roundLog);
    channel.session = this;
    if (restored && welcome.missed === undefined) restored.skipTo(seq, view);
    if (restored?.seq === seq) restored.caughtUp(view);
    this.#updateTurnClock(view, welcome);
    this.#sendCut();
    queueMicrotask(() => this.#checkRounds());
  }

  /** @param {Command} command @returns {Promise<Ok>} */
  async request(command) {
    if (command.type !== "shuffle") return this.#channel.request(command);
    const roundLog = this.#roundLog;
    roundLog.shufflesAsked += 1;
    this.#storage.write();
    try {
      // The reply settles it, where a shuffle from this place's other device was taken for the one asked here.
      return await this.#channel.request(command, (reply) => roundLog.clientEvidence.unasked.delete(reply.seq ?? 0));
    } catch (error) {
      if (error instanceof Refusal && error.code !== "disconnected" && roundLog.shufflesAsked)
        roundLog.shufflesAsked -= 1;
      throw error;
    }
  }

  resumeCommand() {
    const { table, token } = this.data;
    return { type: "join", table, token, after: this.#needsFreshView ? undefined : this.#roundLog.seq };
  }

  /** @param {Welcome} welcome */
  onResumed(welcome) {
    this.#missedUntil = welcome.seq;
    this.#updateTurnClock(welcome.view, welcome);
    if (welcome.missed !== undefined && !this.#needsFreshView) return;
    this.#needsFreshView = false;
    this.data.seq = welcome.seq;
    this.data.view = copyOf(welcome.view);
    this.#roundLog.skipTo(welcome.seq, welcome.view);
    this.#storage.write();
    this.#sendCut();
    this.#emit("view", this.data.view);
    this.#checkRounds();
  }

  /** @param {TableEvent} event */
  onEvent(event) {
    const { data } = this;
    const missed = event.seq <= this.#missedUntil;
    this.#needsFreshView = true; // Stays so if the event cannot be true, and the next connection then asks for a fresh view.
    this.#roundLog.addEvent(event, missed);
    this.#needsFreshView = false;
    this.#storage.writeSoon();
    // After a reload the view is ahead, and the events that led to it are for the witness alone.
    if (event.seq === data.seq) this.#roundLog.caughtUp(data.view);
    if (event.seq > data.seq) {
      fold(data.view, event);
      data.seq = event.seq;
      if (!missed) this.#updateTurnClock(data.view);
      if (event.type === "shuffled") this.#sendCut();
      this.#emit("event", event);
      if (event.type === "left" && event.place === data.place) this.end(event.kicked ? "kicked" : "left");
    }
    this.#checkRounds();
  }

  /** @param {Ending} why */
  end(why) {
    this.stop();
    if (why !== "taken_over") this.#storage.erase();
    this.#emit("ended", why);
  }

  stop() {
    if (this.over) return;
    this.over = true;
    this.#channel.session = null;
    this.#storage.close();
  }

  /** Events carry no time, so a clock runs from when its turn is heard of. @param {View} view @param {Welcome} [welcome] */
  #updateTurnClock(view, welcome) {
    const { state, options } = view;
    const person = state && !state.stopped ? personAt(view, state.to_act) : undefined;
    const turn = state && person && !person.bot && options.clock_s ? state.turn : null;
    if (turn === this.#clockedTurn && !welcome) return;
    this.#clockedTurn = turn;
    this.data.dueAt = turn === null ? null : performance.now() + (welcome?.due_ms ?? options.clock_s * 1000);
  }

  #sendCut() {
    const { root } = this.data.view;
    const cut = root && this.data.seat !== null && this.#roundLog.cutToSend(root);
    if (!cut) return;
    this.#storage.write();
    const acknowledged = () => {
      this.#roundLog.acknowledged(root);
      this.#storage.writeSoon();
    };
    // A shuffle never waits, so a cut can be too late. The verdict then says so.
    this.cutting = this.#channel.request({ type: "cut", root, cut }, acknowledged).catch(() => {});
  }

  async #checkRounds() {
    if (this.#checking) return;
    this.#checking = true;
    for (let failures = 0; !this.over; ) {
      this.#emitVerdicts();
      const span = this.#roundLog.uncheckedRange();
      if (!span) break;
      try {
        this.#roundLog.check({ ...(await this.#fetchProofs(span)), last: span.last });
        failures = 0;
      } catch {
        if (++failures >= FETCH_TRIES) this.#roundLog.checkWithoutProofs(span.last);
      }
      this.#emitVerdicts();
      await pause(failures ? FETCH_RETRY_MS : BETWEEN_FETCHES_MS);
    }
    this.#checking = false;
  }

  #emitVerdicts() {
    for (const verdict of this.over ? [] : this.#roundLog.takeVerdicts()) {
      this.#storage.write();
      this.#emit("verdict", verdict);
    }
  }

  /** The proofs between two seqs. `first` moves up if the dealer keeps less. @param {{first: number, last: number}} span */
  async #fetchProofs({ first, last }) {
    const { table, token } = this.data;
    /** @type {Map<number, Proof>} */
    const proofs = new Map();
    for (let after = first; after < last; ) {
      const page = await this.#channel.request({ type: "record", table, token, after });
      for (const entry of page.entries ?? []) {
        this.#roundLog.fillGap(entry);
        if (entry.type === "start") first = entry.seq;
        if (entry.type === "proof") proofs.set(entry.seq, entry);
      }
      after = page.more && page.seq && page.seq > after ? page.seq : last;
    }
    return { proofs, first };
  }
}
