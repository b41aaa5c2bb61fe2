// The order in which the viewer holds its cards, and which of them are picked. Neither is sent to the dealer.

/** @import {Card} from "../client/protocol.js" */
/** @import {HandOrder} from "../cards/names.js" */
import { sortKey } from "../cards/names.js";
import { tab } from "../storage.js";

/**
 * `key` tells copies of a card apart, and `at` is the card's position in the dealer's pile.
 * @typedef {{key: string, code: string, at: number, shown: boolean}} HandCard
 */

export class HandSelection {
  /** The cards, from left to right. @type {HandCard[]} */
  cards = [];
  /** The cards that the hand held before it was last emptied, even if some have come back face up. @type {string[]} */
  last = [];
  /** The keys of the picked cards, in the order in which they were picked. @type {Set<string>} */
  picked = new Set();
  /** In a game, the keys of the cards that have been added to the hand since the viewer last acted. @type {string[]} */
  arrived = [];
  /** The key of the card that Tab reaches. */
  focused = "";
  /** @type {string[]} */
  #keys;
  #storageKey;
  /** The order that the latest update asked for. @type {HandOrder | null | undefined} */
  #order;

  /** @param {string} table */
  constructor(table) {
    this.#storageKey = `order.${table}`;
    this.#keys = tab.get(this.#storageKey, []);
  }

  get pickedCards() {
    return [...this.picked].flatMap((key) => this.cards.filter((held) => held.key === key));
  }

  get pickedCodes() {
    return this.pickedCards.map(({ code }) => code);
  }

  /**
   * Update the cards to match the dealer's pile. New cards go on the right.
   * @param {Card[]} pile @param {number} shown
   * @param {HandOrder | null} [order] The hand is sorted by it when it changes, and when cards arrive or are
   *   grouped anew, unless the viewer has arranged the hand in another way.
   */
  update(pile, shown, order) {
    const copies = new Map();
    const held = new Map();
    pile.forEach((code, at) => {
      copies.set(code, (copies.get(code) ?? 0) + 1);
      const key = `${code}${copies.get(code)}`;
      if (code) held.set(key, { key, code, at, shown: at < shown });
    });
    const kept = this.#keys.filter((key) => held.has(key));
    this.#arrange([...new Set([...kept, ...held.keys()])].map((key) => held.get(key)));
    if (!order || kept.length <= held.size / 2) this.arrived = [];
    else this.arrived.push(...[...held.keys()].filter((key) => !kept.includes(key)));
    const before = this.#order ?? order;
    this.#order = order;
    const reordered = JSON.stringify({ ...before, groups: [] }) !== JSON.stringify({ ...order, groups: [] });
    const regrouped = JSON.stringify(before?.groups) !== JSON.stringify(order?.groups);
    const ranks = before ? kept.map((key) => sortKey(before, held.get(key).code)) : [];
    const arranged = kept.length > held.size / 2 && ranks.some((rank, at) => rank < ranks[at - 1]);
    if (order && (reordered || ((regrouped || kept.length < held.size) && !arranged))) this.sort(order);
    const codes = this.cards.map(({ code }) => code);
    if (held.size > shown || codes.some((code) => !this.last.includes(code))) this.last = codes;
    for (const key of this.picked) if (!held.has(key)) this.picked.delete(key);
  }

  /** @param {HandOrder} order @returns {boolean} whether any card moved */
  sort(order) {
    return this.#arrange(this.cards.toSorted((a, b) => sortKey(order, a.code) - sortKey(order, b.code)));
  }

  /**
   * Move the picked cards to the left of the card with this key. Without a key, move them to the far right.
   * @param {string | undefined} key
   */
  putBefore(key) {
    const at = key ? this.cards.findIndex((held) => held.key === key) : this.cards.length;
    /** @param {HandCard} held */
    const stays = (held) => !this.picked.has(held.key);
    const moving = this.cards.filter((held) => !stays(held));
    this.#arrange([...this.cards.slice(0, at).filter(stays), ...moving, ...this.cards.slice(at).filter(stays)]);
  }

  /** Move a card by one place. @param {string} key @param {number} direction -1 or 1 */
  shift(key, direction) {
    const cards = [...this.cards];
    const at = cards.findIndex((held) => held.key === key);
    if (cards[at + direction]) [cards[at], cards[at + direction]] = [cards[at + direction], cards[at]];
    this.#arrange(cards);
  }

  /** @param {HandCard[]} cards */
  #arrange(cards) {
    const keys = cards.map(({ key }) => key);
    const changed = keys.join() !== this.#keys.join();
    [this.cards, this.#keys] = [cards, keys];
    if (changed) tab.set(this.#storageKey, keys);
    return changed;
  }
}
