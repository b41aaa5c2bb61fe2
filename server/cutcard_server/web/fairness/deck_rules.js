// The rules for what a dealer may do with the deck, as in `cutcard.fairness.deck_rules`. A proof fixes the order of the
// deck. These rules stop the dealer from choosing cards in some other way, such as dealing from the middle.

import { FIRST_WATCHER, REFEREE } from "../client/protocol.js";
import { allSeats, personAt } from "../client/view.js";
import { same } from "./card_trace.js";
import { ProofViolation } from "./commitment.js";

/** @import { Shuffled, Step, TableEvent, View } from "../client/protocol.js" */

const BY_CHANCE = "the dealer picked from a hand, or shuffled another pile, which no proof covers";
const FROM_BELOW = "cards came from the bottom of the deck, which is fair only if their mover asked for that";
const NOT_UNDERSTOOD = "cards moved in an event that this checker does not know";
const RESHUFFLED = "the dealer shuffled again before the deck ran out, so it may have been choosing among orders";
export const UNPLAYED =
  "the dealer gathered the cards without playing a hand out, so it may have been choosing among deals";

const MOVE_NO_CARDS = [
  ...["joined", "went_away", "returned", "host_changed", "button_moved", "noted", "said"],
  ...["undo_asked", "undo_declined", "acted", "announced", "state_changed"],
  ...["options_changed", "access_changed", "admitted", "restored", "cuts_called", "renamed", "scored", "unlisted"],
];

/**
 * Checks the events of one round in order, each against the view before it. A broken rule throws. Anything that can be
 * neither proved nor shown to be cheating is collected in `doubts`.
 */
export class DeckRules {
  /** @type {Set<string>} */
  doubts = new Set();
  /** @type {TableEvent | null} */
  #previous = null;
  /** @type {TableEvent | null} */
  #undoable = null;
  #undoMayShuffle = false;
  #undoMustShuffle = false;
  #orderStands = false;
  #dealt = false;
  #handsBefore;
  #pastUnknown;
  #view;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    this.#pastUnknown = !view.fresh;
    this.#handsBefore = view.fresh ? (view.state?.hand ?? 0) : null;
  }

  /** @param {TableEvent} event */
  judge(event) {
    const [previous, view, steps] = [this.#previous, this.#view, event.steps ?? []];
    const owed = previous?.type === "undone" && this.#undoMustShuffle && view.piles.deck.length > 0;
    if (owed && event.type !== "shuffled") {
      throw new ProofViolation(`the deck was not shuffled after the undo before event ${event.seq}`);
    }
    const promisedACard = previous?.type === "shuffled" && previous.cause === "fresh";
    if (promisedACard && !steps.some((step) => step.from === "deck")) {
      throw new ProofViolation(`nothing called for the shuffle at event ${previous.seq}`);
    }

    if (view.game) this.#noSecondTry(event);
    if (event.type === "shuffled") {
      if (!this.#calledFor(event) || steps.length) {
        throw new ProofViolation(`nothing called for the shuffle at event ${event.seq}`);
      }
    } else if (event.type === "undone") {
      this.#undone(event.seq, event.by, steps);
    } else if (event.type === "stacked") {
      throw new ProofViolation(`the deck was stacked at event ${event.seq}`);
    } else if (event.type === "reseated") {
      const everySeat = same(
        event.seats.toSorted((a, b) => a - b),
        allSeats(view),
      );
      if (steps.length || !view.fresh || view.call || !everySeat) {
        throw new ProofViolation(`the seats changed at event ${event.seq}, once the shuffle had begun`);
      }
    } else if (event.type === "gathered") {
      if (!this.#deals(event.by) || event.round !== view.round + (view.fresh ? 0 : 1)) {
        throw new ProofViolation(`nothing called for the gather at event ${event.seq}`);
      }
    } else {
      if (!this.#suits(event, steps)) throw new ProofViolation(`event ${event.seq} moves cards as no command does`);
      if ((event.type === "moved" && event.random) || steps.some((step) => step.shuffled)) this.doubts.add(BY_CHANCE);
      this.#onlyAtTheEnds(event, steps);
    }
    if (["dealt", "moved", "shuffled", "undone"].includes(event.type)) {
      this.#undoable = event.type === "dealt" || event.type === "moved" ? event : null;
      this.#pastUnknown = false;
    }
    this.#previous = event;
  }

  /**
   * In a game, only the dealer decides when to shuffle. It knows each order, so it could discard those that it
   * dislikes. Some game's rules may really call for an early shuffle or gather, so this adds a doubt instead of failing
   * the round.
   * @param {TableEvent} event
   */
  #noSecondTry({ type }) {
    const { piles, state } = this.#view;
    if (!piles.deck.length) this.#orderStands = false;
    if (type === "dealt") this.#dealt = true;
    if (type === "shuffled") {
      if (this.#orderStands) this.doubts.add(RESHUFFLED);
      this.#orderStands = true;
    } else if (type === "gathered" && this.#handsBefore !== null) {
      const ended = state && state.hand > this.#handsBefore && (state.to_act ?? null) === null;
      if (!(this.#dealt && ended)) this.doubts.add(UNPLAYED);
    }
  }

  /** @param {number} place */
  #deals(place) {
    const view = this.#view;
    if (view.game || view.referee) return place === REFEREE;
    // A client's log leaves out watchers coming and going, but not who hosts.
    if (place > FIRST_WATCHER) return place === this.#view.host;
    return (place === view.host || place === view.button) && personAt(view, place) !== undefined;
  }

  /** @param {Shuffled} event */
  #calledFor({ cause, by }) {
    const previous = this.#previous;
    if (cause === "asked") return this.#deals(by);
    if (cause === "fresh") return this.#view.fresh;
    if (cause !== "move" && cause !== "undo") return false;
    if (!previous) return this.#pastUnknown;
    if (cause === "move") return previous.type === "moved" && previous.steps?.some((step) => step.to === "deck");
    return previous.type === "undone" && this.#undoMayShuffle;
  }

  /** @param {number} seq @param {number} by @param {Step[]} steps */
  #undone(seq, by, steps) {
    // The other seats must agree to an undo exactly when it showed someone a card. The deck is shuffled again in the
    // same case.
    const agreed = this.#view.undo_waiting.length > 0;
    const alone = this.#view.people.every(({ place }) => place === by || place >= FIRST_WATCHER);
    const drawn = steps.some((step) => step.to === "deck" && step.from.startsWith("hand:"));
    this.#undoMayShuffle = agreed || alone;
    this.#undoMustShuffle = agreed || drawn;
    if (this.#pastUnknown) return;
    const back = steps.map((step) => [step.to, step.from, step.cards.length, deckEnds(step).reverse()]).reverse();
    const forth = (this.#undoable?.steps ?? []).map((step) => [step.from, step.to, step.cards.length, deckEnds(step)]);
    if (!this.#undoable || !same(back, forth)) {
      throw new ProofViolation(`the undo at event ${seq} is not the latest deal or move taken back`);
    }
  }

  /**
   * Whether the event moves only the cards that its type allows. For example, a line of chat may move none.
   * @param {TableEvent} event @param {Step[]} steps
   */
  #suits(event, steps) {
    if (event.type === "dealt") return this.#deals(event.by) && goesRound(steps);
    if (event.type === "moved") return steps.slice(1).every((step) => step.shuffled && step.from === step.to);
    if (event.type === "left") return steps.every((step) => step.from === `hand:${event.place}` && step.to === "muck");
    if (MOVE_NO_CARDS.includes(event.type)) return !steps.length;
    if (steps.length) this.doubts.add(NOT_UNDERSTOOD);
    return true;
  }

  /**
   * Cards may leave and enter the deck only at its top or bottom. Otherwise the dealer could choose them.
   * @param {TableEvent} event @param {Step[]} steps
   */
  #onlyAtTheEnds(event, steps) {
    let held = this.#view.piles.deck.length;
    for (const step of steps) {
      const count = step.cards.length;
      const [take, put] = deckEnds(step);
      if (take && this.#view.fresh)
        throw new ProofViolation(`cards left the deck at event ${event.seq} before it was shuffled`);
      const fromTop = !take || same(take, run(0, count));
      const mayTake = fromTop || (event.type === "moved" && same(take, run(held - count, count)));
      held += (put ? count : 0) - (take ? count : 0);
      const mayPut = !put || same(put, run(0, count).reverse()) || same(put, run(held - count, count));
      if (!mayTake || !mayPut || (step.shuffled && step.to === "deck")) {
        throw new ProofViolation(`event ${event.seq} takes or puts cards in the middle of the deck`);
      }
      if (!fromTop && !put) this.doubts.add(FROM_BELOW);
    }
  }
}

/** @param {number} first @param {number} count */
function run(first, count) {
  return Array.from({ length: count }, (_, index) => first + index);
}

/**
 * Whether the steps deal packets from the deck to each pile in turn, with no packet larger than the one before.
 * @param {Step[]} steps
 */
function goesRound(steps) {
  const piles = [...new Set(steps.map((step) => step.to))];
  const inTurn = steps.every((step, turn) => step.from === "deck" && step.to === piles[turn % piles.length]);
  const neverLarger = steps.slice(1).every((step, before) => step.cards.length <= steps[before].cards.length);
  return inTurn && neverLarger && !piles.includes("deck");
}

/** The positions at which a step's cards leave the deck and enter it. @param {Step} step */
function deckEnds({ from, to, cards, take, put }) {
  const top = run(0, cards.length);
  return [from === "deck" ? (take?.length ? take : top) : null, to === "deck" ? (put?.length ? put : top) : null];
}
