// Follows every card of a round from its committed position to where one viewer saw it, as
// `cutcard.fairness.card_trace` does.
//
// Each card in play has an origin, which identifies it. A spot is a position in a pile. The viewer cannot follow cards
// through another seat's hand or a shuffled pile, so a spot there has a set of possible origins. Seeing the card
// narrows that set. If no origin fits the card, the dealer has lied.

import { lay, lift } from "../client/view.js";
import { ProofViolation, positionHash, rootOf } from "./commitment.js";
import { isBelow } from "./pack.js";

/** @import { Card, ShuffleProof, Step, View } from "../client/protocol.js" */
/** @typedef {{origins: ReadonlySet<number>, face: Card}} Spot */

const SEALED = Symbol("its position was not opened, so the viewer cannot have seen it");
const UNTRACED = Symbol("it went into the deck unseen, or was out before the record began, so it could be any card");

/**
 * Whether two values of the protocol, such as lists of cards or positions, are equal.
 *
 * @param {unknown} a
 * @param {unknown} b
 */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The piles of one round. `proved` and `unchecked` collect the cards that the viewer saw, keyed by origin. */
export class CardTrace {
  /** @type {Map<number, string>} */
  proved = new Map();
  /** @type {Map<number, string>} */
  unchecked = new Map();
  /** @type {(string | symbol)[]} */
  #identities = [];
  /** @type {Record<string, Spot[]>} */
  #piles = Object.create(null);
  #ownHand;
  #pack;

  /** @param {View} view @param {string[]} pack @param {number | null} viewer */
  constructor(view, pack, viewer) {
    this.#ownHand = `hand:${viewer}`;
    this.#pack = pack;
    for (const [name, pile] of Object.entries(view.piles)) {
      this.#piles[name] = pile.map((face) => this.#spot(UNTRACED, face));
    }
    if (view.fresh) this.#piles.deck = pack.map((code) => this.#spot(code));
    for (const spot of Object.values(this.#piles).flat()) if (spot.face) this.#see(spot, spot.face, "the table");
  }

  /**
   * Reorder the deck as the openings say, and return the positions that were skipped.
   * @param {string} root @param {number[]} order @param {ShuffleProof} proof
   */
  shuffle(root, order, proof) {
    const indexes = opened(root, proof, this.#pack.length);
    const old = this.#piles.deck;
    this.#piles.deck = order
      .map((position) => indexes.get(position))
      .filter((index) => (index ?? -1) < old.length)
      .map((index) => (index === undefined ? this.#spot(SEALED) : old[index]));
    if (this.#piles.deck.length !== old.length) {
      throw new ProofViolation("the proof does not open every position that lies past the deck");
    }
    return [...indexes].flatMap(([position, index]) => (index < old.length ? [] : [position])).sort((a, b) => a - b);
  }

  /** @param {Step} step */
  step({ from, to, cards, take, put, was, shuffled }) {
    const source = this.#piles[from];
    if (from.startsWith("hand:") && from !== this.#ownHand) mergeOrigins(source.filter((spot) => !spot.face));
    const spots = lift(source, take, cards.length);
    this.#piles[to] ??= [];
    lay(this.#piles[to], put, spots);
    const faces = spots.map((spot) => spot.face);
    // Only through `was` does a call fix the order in which seen cards go into the deck.
    if (to === "deck") was ??= faces.map(() => null);
    if (was && !same(was, faces)) throw new ProofViolation(`the cards that left ${from} are not those that lay there`);
    if (shuffled) {
      if (!same(faces.sort(), [...cards].sort())) throw new ProofViolation(`shuffling ${to} changed its cards`);
      mergeOrigins(spots);
    }
    for (const [index, spot] of spots.entries()) {
      const card = cards[index];
      if (spot.face && card && spot.face !== card) {
        throw new ProofViolation(`${spot.face} turned into ${card} on its way to ${to}`);
      }
      if (card && !spot.face) this.#see(spot, card, from);
      if (to === "deck" && from !== "deck" && !(spot.face && spot.origins.size === 1)) {
        spot.origins = this.#spot(spot.face || UNTRACED).origins;
      }
      spot.face = card;
    }
  }

  /** @param {string | symbol} identity @param {Card} [face] @returns {Spot} */
  #spot(identity, face = null) {
    return { origins: new Set([this.#identities.push(identity) - 1]), face };
  }

  /** @param {Spot} spot @param {string} card @param {string} where */
  #see(spot, card, where) {
    const identities = this.#identities;
    const fitting = [...spot.origins].filter((each) => identities[each] === card || identities[each] === UNTRACED);
    if (!fitting.length)
      throw new ProofViolation(`${card} came from ${where}, but the committed order does not put it there`);
    const wasInDoubt = spot.origins.size > 1;
    spot.origins = new Set(fitting);
    if (wasInDoubt) this.#ruleOut(spot.origins, card);
    const untraced = fitting.some((each) => identities[each] === UNTRACED);
    if (untraced) {
      const spots = Object.values(this.#piles).flat();
      const inSight = spots.filter((each) => each !== spot && each.face === card).length;
      if (inSight >= this.#pack.filter((each) => each === card).length) {
        throw new ProofViolation(`${card} is in sight more often than the pack holds it`);
      }
    }
    const seen = untraced ? this.unchecked : this.proved;
    const unused = fitting.filter((each) => !seen.has(each));
    if (unused.length) seen.set(Math.min(...unused), card);
    // Every origin that fits is already assigned to an earlier card, so this card is listed under a new one.
    else if (![...seen.values()].includes(card)) seen.set(identities.push(card) - 1, card);
  }

  /**
   * If n spots can only have these n origins, they use them all up, so remove these origins from every other spot.
   * @param {ReadonlySet<number>} origins @param {string} card
   */
  #ruleOut(origins, card) {
    const spots = Object.entries(this.#piles).flatMap(([name, pile]) => (name === "deck" ? [] : pile));
    // Many spots share one set of origins, so each distinct set is examined only once.
    const rest = new Map([...new Set(spots.map((spot) => spot.origins))].map((set) => [set, without(set, origins)]));
    const within = spots.filter((spot) => !rest.get(spot.origins)?.size).length;
    if (within > origins.size) throw new ProofViolation(`${card} is in play more often than it was dealt`);
    if (within < origins.size) return;
    for (const spot of spots) {
      const narrowed = rest.get(spot.origins);
      if (narrowed?.size) spot.origins = narrowed;
    }
  }
}

/** @param {ReadonlySet<number>} origins @param {ReadonlySet<number>} others */
function without(origins, others) {
  return new Set([...origins].filter((each) => !others.has(each)));
}

/**
 * Give each of these spots the origins of them all, because the viewer can no longer tell them apart.
 * @param {Spot[]} spots
 */
function mergeOrigins(spots) {
  const origins = new Set([...new Set(spots.map((spot) => spot.origins))].flatMap((set) => [...set]));
  for (const spot of spots) {
    spot.origins = origins;
    spot.face = null;
  }
}

/**
 * Check the proof's hashes, and return the index at each opened position.
 * @param {string} root @param {ShuffleProof} proof @param {number} size
 */
function opened(root, { hashes, openings }, size) {
  if (rootOf(hashes) !== root.toLowerCase() || hashes.length !== size) {
    throw new ProofViolation("the position hashes are not those of the root that was published");
  }
  /** @type {Map<number, number>} */
  const indexes = new Map();
  for (const { position, index, salt } of openings) {
    const sound = isBelow(position, size) && isBelow(index, size);
    if (!sound || positionHash(index, salt) !== hashes[position].toLowerCase()) {
      throw new ProofViolation(`the opening of position ${position} does not match its hash`);
    }
    indexes.set(position, index);
  }
  if (new Set(indexes.values()).size < indexes.size) {
    throw new ProofViolation("the dealer committed to one card at two positions");
  }
  return indexes;
}
