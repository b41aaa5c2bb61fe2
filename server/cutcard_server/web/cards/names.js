// What cards are called, and the orders in which a hand is sorted.

/** @import {Card} from "../client/protocol.js" */

/** @type {Record<string, string>} */
export const SUITS = { s: "spades", h: "hearts", c: "clubs", d: "diamonds" };

const RANKS = "23456789TJQKA";
const PINOCHLE_RANKS = "9JQKTA";
const RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");

/** @param {Card} code */
export function spoken(code) {
  if (!code) return "face-down card";
  return code[0] === "X" ? "joker" : `${RANK_NAMES[RANKS.indexOf(code[0])]} of ${SUITS[code[1]]}`;
}

/**
 * A sort key, highest card first and colours alternating.
 *
 * @param {string} order `suit`, `rank` or `pinochle`
 *
 * @param {string} code
 */
export function sortKey(order, code) {
  if (code[0] === "X") return -1000;
  const suit = Object.keys(SUITS).indexOf(code[1]);
  const rank = (order === "pinochle" ? PINOCHLE_RANKS : RANKS).indexOf(code[0]);
  return order === "rank" ? suit - rank * 4 : suit * 20 - rank;
}
