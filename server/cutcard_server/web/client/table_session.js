// A client's time at one place: the view and the turn clock kept current, the cuts sent unasked, the proofs fetched.

import { Witness } from "../fairness/round_log.js";
import { Notebook } from "../fairness/round_log_storage.js";
import { Refusal } from "./protocol.js";
import { copyOf, fold, personAt } from "./view.js";

/** @import { Channel } from "./channel.js" */
/** @import { Command, Ending, Ok, Place, Proof, TableEvent, View, Welcome } from "./protocol.js" */

// A page of the record is dear, so quick rounds share one and leave the rate to the player.
const BETWEEN_FETCHES_MS = 200;
const FETCH_TRIES = 4;
const FETCH_RETRY_MS = 2000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Sitting {
  over = false;
  /** @type {Promise<unknown> | undefined} */
  cutting;
  #channel;
  #tell;
  #witness;
  #notebook;
  #missedUntil;
  #confused = false;
  #judging = false;
  /** @type {number | null} */
  #clockedTurn = null;

  /**
   * @param {Channel} channel @param {Welcome} welcome
   * @param {Witness | null} recalled What this tab saw at this place before it was loaded again.
   * @param {(type: string, detail: unknown) => void} tell
   */
  constructor(channel, welcome, recalled, tell) {
    const { table, token, place, seq, view } = welcome;
    /** @type {Place} */
    this.place = { table, token, seat: welcome.seat ?? null, place, seq, view: copyOf(view), dueAt: null };
    this.#channel = channel;
    this.#tell = tell;
    this.#missedUntil = seq;
    this.#witness = recalled ?? Witness.from(place, seq, view);
    this.#notebook = new Notebook(token, this.#witness);
    channel.sitter = this;
    if (recalled && welcome.missed === undefined) recalled.lostTrack(seq, view);
    if (recalled?.seq === seq) recalled.caughtUp(view);
    this.#wind(view, welcome);
    this.#cut();
    queueMicrotask(() => this.#judge());
  }

  /** @param {Command} command @returns {Promise<Ok>} */
  async request(command) {
    if (command.type !== "shuffle") return this.#channel.request(command);
    const witness = this.#witness;
    witness.shufflesAsked += 1;
    this.#notebook.write();
    try {
      // The reply settles it, where a shuffle from this place's other device was taken for the one asked here.
      return await this.#channel.request(command, (reply) => witness.memory.unasked.delete(reply.seq ?? 0));
    } catch (error) {
      if (error instanceof Refusal && error.code !== "disconnected" && witness.shufflesAsked)
        witness.shufflesAsked -= 1;
      throw error;
    }
  }

  resumption() {
    const { table, token } = this.place;
    return { type: "join", table, token, after: this.#confused ? undefined : this.#witness.seq };
  }

  /** @param {Welcome} welcome */
  resumed(welcome) {
    this.#missedUntil = welcome.seq;
    this.#wind(welcome.view, welcome);
    if (welcome.missed !== undefined && !this.#confused) return;
    this.#confused = false;
    this.place.seq = welcome.seq;
    this.place.view = copyOf(welcome.view);
    this.#witness.lostTrack(welcome.seq, welcome.view);
    this.#notebook.write();
    this.#cut();
    this.#tell("view", this.place.view);
    this.#judge();
  }

  /** @param {TableEvent} event */
  heard(event) {
    const { place } = this;
    const missed = event.seq <= this.#missedUntil;
    this.#confused = true; // Stays so if the event cannot be true, and the next connection then asks for a fresh view.
    this.#witness.saw(event, missed);
    this.#confused = false;
    this.#notebook.writeSoon();
    // After a reload the view is ahead, and the events that led to it are for the witness alone.
    if (event.seq === place.seq) this.#witness.caughtUp(place.view);
    if (event.seq > place.seq) {
      fold(place.view, event);
      place.seq = event.seq;
      if (!missed) this.#wind(place.view);
      if (event.type === "shuffled") this.#cut();
      this.#tell("event", event);
      if (event.type === "left" && event.place === place.place) this.ended(event.kicked ? "kicked" : "left");
    }
    this.#judge();
  }

  /** @param {Ending} why */
  ended(why) {
    this.stop();
    if (why !== "taken_over") this.#notebook.erase();
    this.#tell("ended", why);
  }

  stop() {
    if (this.over) return;
    this.over = true;
    this.#channel.sitter = null;
    this.#notebook.close();
  }

  /** Events carry no time, so a clock runs from when its turn is heard of. @param {View} view @param {Welcome} [welcome] */
  #wind(view, welcome) {
    const { state, options } = view;
    const person = state && !state.stopped ? personAt(view, state.to_act) : undefined;
    const turn = state && person && !person.bot && options.clock_s ? state.turn : null;
    if (turn === this.#clockedTurn && !welcome) return;
    this.#clockedTurn = turn;
    this.place.dueAt = turn === null ? null : performance.now() + (welcome?.due_ms ?? options.clock_s * 1000);
  }

  #cut() {
    const { root } = this.place.view;
    const cut = root && this.place.seat !== null && this.#witness.cutToSend(root);
    if (!cut) return;
    this.#notebook.write();
    const acknowledged = () => {
      this.#witness.acknowledged(root);
      this.#notebook.writeSoon();
    };
    // A shuffle never waits, so a cut can be too late. The verdict then says so.
    this.cutting = this.#channel.request({ type: "cut", root, cut }, acknowledged).catch(() => {});
  }

  async #judge() {
    if (this.#judging) return;
    this.#judging = true;
    for (let failures = 0; !this.over; ) {
      this.#announce();
      const span = this.#witness.unjudged();
      if (!span) break;
      try {
        this.#witness.judge({ ...(await this.#proofs(span)), last: span.last });
        failures = 0;
      } catch {
        if (++failures >= FETCH_TRIES) this.#witness.judgeWithout(span.last);
      }
      this.#announce();
      await pause(failures ? FETCH_RETRY_MS : BETWEEN_FETCHES_MS);
    }
    this.#judging = false;
  }

  #announce() {
    for (const verdict of this.over ? [] : this.#witness.takeVerdicts()) {
      this.#notebook.write();
      this.#tell("verdict", verdict);
    }
  }

  /** The proofs between two seqs. `first` moves up if the dealer keeps less. @param {{first: number, last: number}} span */
  async #proofs({ first, last }) {
    const { table, token } = this.place;
    /** @type {Map<number, Proof>} */
    const proofs = new Map();
    for (let after = first; after < last; ) {
      const page = await this.#channel.request({ type: "record", table, token, after });
      for (const entry of page.entries ?? []) {
        this.#witness.read(entry);
        if (entry.type === "start") first = entry.seq;
        if (entry.type === "proof") proofs.set(entry.seq, entry);
      }
      after = page.more && page.seq && page.seq > after ? page.seq : last;
    }
    return { proofs, first };
  }
}
