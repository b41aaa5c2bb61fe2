// The events of each round as this page received them. Proofs are checked against this log, and not against what the
// dealer later says happened.

import { PROOF_EVENT_TYPES, PROOF_EVENTS, REFEREE } from "../client/protocol.js";
import { isEvent } from "../client/record.js";
import { copyOf, fold, placeAfter } from "../client/view.js";
import { same } from "./card_trace.js";
import {
  asSecondTry,
  checkedFold,
  checkPart,
  checkRound,
  failed,
  hasLeft,
  played,
  RESTORED,
  TOO_LONG,
  wasPutAside,
} from "./checker.js";
import { ProofViolation } from "./commitment.js";
import { setupOf } from "./cut_rules.js";
import { UNPLAYED } from "./deck_rules.js";
import { ClientEvidence } from "./evidence.js";
import { add, endOf, partFrom, touchesCards } from "./round_part.js";

/** @import { Beginning } from "./checker.js" */
/** @import { SavedEvidence } from "./evidence.js" */
/** @import { RoundPart } from "./round_part.js" */
/** @import { Entry, Proof, TableEvent, Verdict, View } from "../client/protocol.js" */

const KEPT_ROUNDS = 100;
/** A round is left unchecked after this many gaps with card events between them. */
const KEPT_PARTS = 100;
/**
 * A round is also left unchecked when one part holds this many events. That can happen if cards move in events that
 * `PROOF_EVENTS` does not count.
 */
const KEPT_EVENTS = 200_000;
const AWAY = "this client was away for part of the round";

/**
 * @typedef {object} Round
 * @property {Beginning} start
 * @property {TableEvent[]} happened
 * @property {RoundPart[]} [earlier] The parts before `start`. After each, this page missed events, and then found the
 *   cards as it had left them.
 * @property {number} [counted] How many of its events count towards `PROOF_EVENTS`.
 * @property {string} [broken] Why the round cannot be proved, if that is already known.
 * @property {Verdict} [verdict]
 * @typedef {SavedEvidence & {round: Round, finished: Round[], shufflesAsked: number, secondTry?: boolean,
 *   generation?: string}} Saved
 */

/** Holds the round in play, and the finished rounds whose verdicts have not yet been taken. */
export class RoundLog {
  #round;
  #finished;
  #view;
  #generation;
  /** The viewer's place in the next round that begins. */
  #place;
  /** Whether the last round whose verdict was taken was put aside unplayed. */
  #secondTry;

  /** @param {number} place @param {number} seq @param {View} view */
  static from(place, seq, view, generation = "") {
    const round = partFrom(place, seq, view);
    return new RoundLog({
      round,
      finished: [],
      roots: [],
      unasked: [],
      setup: setupOf(view),
      shufflesAsked: 0,
      generation,
    });
  }

  /** @param {Saved} saved */
  constructor({ round, finished, shufflesAsked, secondTry = false, generation = "", ...evidence }) {
    this.clientEvidence = new ClientEvidence(evidence);
    this.#secondTry = secondTry;
    this.shufflesAsked = shufflesAsked;
    this.seq = endOf(round);
    this.#round = round;
    this.#finished = finished;
    this.#generation = generation;
    this.#view = copyOf(round.start.view);
    this.#place = round.start.place;
    for (const event of round.happened) {
      fold(this.#view, event);
      this.#followSeat(event);
    }
  }

  /** @returns {Saved} */
  toJSON() {
    const rounds = { round: this.#round, finished: this.#finished, secondTry: this.#secondTry };
    return {
      ...rounds,
      ...this.clientEvidence.toJSON(),
      shufflesAsked: this.shufflesAsked,
      generation: this.#generation,
    };
  }

  /** The fields of a `join` that ask for the events which this log lacks. */
  get position() {
    return { after: this.seq, generation: this.#generation || undefined };
  }

  /**
   * Add an event to the log, or throw if it cannot be the next event.
   * @param {TableEvent} event @param {boolean} missed Whether it happened while this page was away.
   */
  addEvent(event, missed) {
    const round = this.#round;
    try {
      if (event.seq !== this.seq + 1)
        throw new ProofViolation(`the dealer sent event ${event.seq} after event ${this.seq}`);
      checkedFold(this.#view, event);
    } catch (error) {
      round.verdict = failed(round.start.view.round, error);
      throw error;
    }
    const inOwnName = event.type === "shuffled" && event.cause === "asked" && event.by === round.start.place;
    if (inOwnName && missed && !this.shufflesAsked) {
      // Another device with the same token may have asked for this shuffle, so it is no evidence of cheating.
      this.#startOver(event.seq, this.#view, true);
      return;
    }
    this.seq = event.seq;
    add(round, event);
    if (PROOF_EVENT_TYPES.has(event.type)) round.counted = (round.counted ?? 0) + 1;
    if (event.type === "shuffled" && event.root) this.clientEvidence.used(event.root, event.seq);
    if (inOwnName && this.shufflesAsked) this.shufflesAsked -= 1;
    else if (inOwnName) this.clientEvidence.unasked.add(event.seq);
    this.#followSeat(event);
    if (event.type === "gathered") {
      this.#beginNextRound(played(round.start, round.happened), {});
    } else if (event.type === "reseated") {
      // Once the shuffle has begun, the event stays in the round, which then fails.
      if (!this.#view.call && !played(round.start, round.happened)) {
        this.#round = { ...partFrom(this.#place, this.seq, this.#view), broken: round.broken };
      }
    } else if (hasLeft(round.start, [event])) {
      this.#beginNextRound(whole(round).happened.some(hasRoot), {});
    } else if ((round.counted ?? 0) > PROOF_EVENTS || round.happened.length > KEPT_EVENTS) {
      this.#endWithoutProof(TOO_LONG, false, TOO_LONG);
    }
  }

  /**
   * Call this when the log has caught up after a reload. The dealer's view must match the one that the log leads to.
   * @param {View} view
   */
  caughtUp(view) {
    this.shufflesAsked = 0; // Commands from before the reload are not sent again.
    if (this.#sameCards(view)) return;
    this.#round.verdict = failed(
      this.#view.round,
      new ProofViolation("the dealer came back with other cards for this round"),
    );
    this.skipTo(this.seq, view, this.#place);
  }

  /**
   * Continue from a reply that brought no missed events.
   * @param {number} seq @param {View} view @param {string} generation @param {number} place
   */
  continueFrom(seq, view, generation, place) {
    this.#place = place;
    if (generation === this.#generation) this.skipTo(seq, view, place);
    else this.#startAgain(seq, view, generation);
  }

  /**
   * Continue from a fresh view, after events that never arrived. A dealer can force this at any time, so it must not
   * let the dealer drop a root or a round's evidence unnoticed.
   * @param {number} seq @param {View} view @param {number | null} place the viewer's, which may have changed
   */
  skipTo(seq, view, place) {
    this.#place = place;
    const round = this.#round;
    const { root, fresh } = this.#view;
    const asLeft = this.#sameCards(view) && view.round === round.start.view.round && seq >= this.seq;
    if (
      asLeft &&
      place === round.start.place &&
      !fresh &&
      !view.fresh &&
      !round.verdict &&
      partsOf(round).length < KEPT_PARTS
    ) {
      const { start, happened, earlier = [] } = round;
      // Two gaps with no card event between them become one.
      if (!earlier.length || happened.some(touchesCards)) earlier.push({ start, happened });
      this.#round = { ...round, ...partFrom(start.place, seq, view), earlier };
      this.seq = seq;
      this.#view = copyOf(view);
      return;
    }
    this.#startOver(seq, view, view.root !== root);
    if (root && view.root !== root) this.clientEvidence.dropCut(root);
  }

  /** The range of seqs that covers the finished rounds still waiting for proofs, or null if there are none. */
  uncheckedRange() {
    const waiting = this.#finished.filter((round) => !round.verdict);
    return waiting.length ? { first: beginningOf(waiting[0]), last: endOf(waiting[waiting.length - 1]) } : null;
  }

  /** Whether `fillGap` can have anything to do. */
  mayHaveGaps() {
    return this.#finished.some((round) => round.earlier?.length);
  }

  /**
   * Use an entry of the dealer's record to fill a gap in a finished round. Only events that touch no card are trusted.
   * @param {Entry} entry
   */
  fillGap(entry) {
    if (!isEvent(entry) || touchesCards(entry)) return;
    for (const round of this.#finished) {
      for (const [at, part] of round.earlier?.entries() ?? []) {
        if (entry.seq === endOf(part) + 1 && entry.seq <= partsOf(round)[at + 1].start.seq) add(part, entry);
      }
    }
  }

  /** @param {{proofs: Map<number, Proof>, first: number, last: number}} record The dealer's proofs in that range. */
  check({ proofs, first, last }) {
    for (const round of this.#finished.filter((round) => !round.verdict && endOf(round) <= last)) {
      const proof = proofs.get(endOf(round));
      const { start, happened } = whole(round);
      const hasGap = round.earlier?.some((part, at) => endOf(part) !== partsOf(round)[at + 1].start.seq);
      // A proof does not need the events from before the first card event of a fresh deck.
      const neededFrom = start.view.fresh ? (happened.find(touchesCards)?.seq ?? 0) - 1 : start.seq;
      if (neededFrom < first) this.#checkWithoutProof(round, "the dealer no longer keeps this round");
      else if (hasGap) this.#checkWithoutProof(round, AWAY);
      else if (!proof && !start.view.fresh && happened.some(hasRoot) && !hasLeft(start, happened)) {
        // The part that this page missed may have taken the round past the limits of a proof.
        this.#checkWithoutProof(round, "the round began before this client came, and has no proof");
      } else {
        const verdict = checkRound(start, happened, proof, this.clientEvidence);
        if (verdict.status !== "in_play") round.verdict = verdict;
      }
    }
  }

  /** @param {number} last */
  checkWithoutProofs(last) {
    for (const round of this.#finished) {
      if (endOf(round) <= last) this.#checkWithoutProof(round, "the dealer would not give the proof");
    }
  }

  /** The verdicts that are ready, oldest first. Their rounds are then forgotten. */
  takeVerdicts() {
    /** @type {Verdict[]} */
    const verdicts = [];
    for (let [round] = this.#finished; round?.verdict; [round] = this.#finished) {
      const verdict = this.#secondTry ? asSecondTry(round.verdict) : round.verdict;
      const bystander = ["uncut", "unchecked"].includes(verdict.status) && satOut(round) && !wasPutAside(verdict);
      verdicts.push({
        generation: this.#generation,
        place: round.start.place,
        ...verdict,
        ...(bystander && { bystander }),
      });
      this.#secondTry = wasPutAside(verdict);
      this.#finished.shift();
    }
    return verdicts;
  }

  /** @param {TableEvent} event */
  #followSeat(event) {
    if (event.type === "reseated" && this.#place !== null) this.#place = placeAfter(event, this.#place);
  }

  /** @param {View} view */
  #sameCards({ root, piles }) {
    const own = this.#view;
    const names = [...Object.keys(own.piles), ...Object.keys(piles)];
    return own.root === root && names.every((name) => same(own.piles[name], piles[name]));
  }

  /**
   * Continue from a dealer that says it was restored. A dishonest one could say so to be rid of a root, so no round
   * that this touches is verified.
   * @param {number} seq @param {View} view @param {string} generation
   */
  #startAgain(seq, view, generation) {
    const { start, happened } = whole(this.#round);
    this.seq = seq;
    this.#view = copyOf(view);
    this.#endWithoutProof(RESTORED, played(start, happened), RESTORED);
    for (const round of this.#finished) {
      this.#checkWithoutProof(round, RESTORED);
      round.verdict &&= { generation: this.#generation, ...round.verdict };
    }
    this.clientEvidence.restored();
    this.shufflesAsked = 0;
    this.#generation = generation;
  }

  /** @param {number} seq @param {View} view @param {boolean} newRoot */
  #startOver(seq, view, newRoot) {
    const old = this.#round;
    const number = old.start.view.round;
    const wasPlayed = played(old.start, old.happened) || newRoot;
    // A root is used up only by a shuffle, and the deck is fresh again only in a later round.
    if ((seq <= this.seq && newRoot) || (wasPlayed && view.fresh && view.round <= number)) {
      old.verdict = failed(number, new ProofViolation("the dealer came back with another deck for this round"));
    }
    this.seq = seq;
    this.#view = copyOf(view);
    this.#endWithoutProof(AWAY, view.round !== number && wasPlayed, view.fresh ? undefined : AWAY);
    const before = old.start.view.state;
    const noHandBegan = before && view.state && view.round > number && view.state.hand <= before.hand;
    if (noHandBegan && old.verdict?.status !== "failed" && old.verdict?.shuffles.length)
      old.verdict.reasons.push(UNPLAYED);
  }

  /** @param {string} why @param {boolean} keep @param {string | undefined} broken */
  #endWithoutProof(why, keep, broken) {
    this.#checkWithoutProof(this.#round, why);
    this.#beginNextRound(keep || ["failed", "withheld"].includes(this.#round.verdict?.status ?? ""), { broken });
  }

  /** @param {Round} round @param {string} why */
  #checkWithoutProof(round, why) {
    if (round.verdict) return;
    const verdicts = partsOf(round).map(({ start, happened }) => checkPart(start, happened, why, this.clientEvidence));
    /** @param {string} wanted */
    const first = (wanted) => verdicts.find(({ status }) => status === wanted);
    round.verdict = first("failed") ?? first("withheld") ?? verdicts[verdicts.length - 1];
  }

  /** @param {boolean} keep @param {Partial<Round>} next */
  #beginNextRound(keep, next) {
    const old = this.#round;
    if (!this.#finished.length) this.clientEvidence.forgetBefore(beginningOf(old), this.#view.root);
    if (old.broken) this.#checkWithoutProof(old, old.broken);
    if (keep) this.#finished.push(old);
    if (this.#finished.length > KEPT_ROUNDS) this.#finished.shift();
    this.#round = { ...partFrom(this.#place, this.seq, this.#view), ...next };
  }
}

/** @param {Round} round @returns {RoundPart[]} */
function partsOf(round) {
  return [...(round.earlier ?? []), round];
}

/** All the parts of a round as one. @param {Round} round @returns {RoundPart} */
function whole(round) {
  const parts = partsOf(round);
  return { start: parts[0].start, happened: parts.flatMap((part) => part.happened) };
}

/** @param {Round} round */
function beginningOf(round) {
  return partsOf(round)[0].start.seq;
}

/** @param {TableEvent} event */
function hasRoot(event) {
  return event.type === "shuffled" && Boolean(event.root);
}

/** Whether the viewer had a seat, and neither cards nor a cut in the round. @param {Round} round */
function satOut(round) {
  const { start, happened } = whole(round);
  const held = Object.keys(start.view.piles).filter((name) => start.view.piles[name].length);
  const piles = [...held, ...happened.flatMap(({ steps = [] }) => steps.map(({ to }) => to))];
  const cut = round.verdict?.shuffles.some((each) => each.own_cut);
  return (start.place ?? REFEREE) < REFEREE && !cut && !piles.some((name) => name.endsWith(`:${start.place}`));
}
