// The cards that a table plays with, in pack order.

import { ProofViolation } from "./commitment.js";

/** @import { View } from "../client/protocol.js" */

const RANKS = "23456789TJQKA";
const MOST_DECKS = 20;
const MOST_CARDS = 1080;

/** Each named pack's lowest rank, and how many copies of each card it holds. */
const RECIPES = new Map([
  ["standard", { lowest: "2", copies: 1 }],
  ["pinochle", { lowest: "9", copies: 2 }],
  ["short36", { lowest: "6", copies: 1 }],
  ["short32", { lowest: "7", copies: 1 }],
  ["short24", { lowest: "9", copies: 1 }],
]);

/** @param {string} code */
export const isCard = (code) => /^([2-9TJQKA][cdhs]|X[12])$/.test(code);

/** Whether `number` is an integer with 0 <= number < limit. @param {number} number @param {number} limit */
export const isBelow = (number, limit) => Number.isInteger(number) && number >= 0 && number < limit;

/** @param {string[]} cards @param {number} copies @returns {string[]} */
const sideBySide = (cards, copies) => cards.flatMap((card) => Array(copies).fill(card));

/** @param {string} name */
export function namedPack(name) {
  const recipe = RECIPES.get(name);
  if (!recipe) return [];
  const ranks = [...RANKS.slice(RANKS.indexOf(recipe.lowest))];
  const cards = [..."cdhs"].flatMap((suit) => ranks.map((rank) => rank + suit));
  return sideBySide(cards, recipe.copies);
}

/** @param {View} view */
export function wholePack({ pack, custom, decks, jokers }) {
  const cards = custom ? custom.split(" ") : namedPack(pack);
  const counted = isBelow(decks - 1, MOST_DECKS) && isBelow(jokers, 3) && (cards.length + jokers) * decks <= MOST_CARDS;
  if (!cards.length || !cards.every(isCard) || !counted) throw new ProofViolation("the record names no pack");
  return sideBySide([...cards, ...["X1", "X2"].slice(0, jokers)], decks);
}
