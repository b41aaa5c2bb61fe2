// The Sort button of a free table. Each press gives the next order that moves a card.

/** @import {TableController} from "../table/table_controller.js" */
import { sortKey } from "../cards/names.js";
import { presetOf } from "./presets.js";

/** @typedef {{words: string, key: (code: string) => number}} Order */

/** The order that the last press gave, and the hand that it left. @type {WeakMap<TableController, {at: number, hand: string}>} */
const sorted = new WeakMap();

/** @param {string} by @returns {Order} */
function acesLow(by) {
  // An ace goes as far beyond its two as the two lies beyond its three.
  const key = (/** @type {string} */ code) =>
    code[0] === "A" ? 2 * sortKey(by, `2${code[1]}`) - sortKey(by, `3${code[1]}`) : sortKey(by, code);
  return { words: `by ${by}, aces low`, key };
}

/** @param {TableController} controller @returns {Order[]} */
function ordersFor({ view }) {
  /** @type {Order[]} */
  const high = [
    { words: "by suit", key: (code) => sortKey(view.pack === "pinochle" ? "pinochle" : "suit", code) },
    { words: "by rank", key: (code) => sortKey("rank", code) },
  ];
  const low = [acesLow("suit"), acesLow("rank")];
  return presetOf(view)?.acesLow ? [...low, ...high] : [...high, ...low];
}

/** @param {TableController} controller */
function handText({ selection }) {
  return selection.cards.map(({ key }) => key).join();
}

/** @param {TableController} controller */
export function sortHand(controller) {
  const orders = ordersFor(controller);
  // Once a card has come, gone or moved, the order that was last chosen is tried first.
  const first = sorted.get(controller)?.at ?? 0;
  for (let step = 0; step < orders.length; step++) {
    const at = (first + step) % orders.length;
    if (!controller.selection.sortBy(orders[at].key)) continue;
    sorted.set(controller, { at, hand: handText(controller) });
    break;
  }
  controller.draw();
}

/** How the hand was just sorted, or "" if it has changed since. @param {TableController} controller */
export function sortedWords(controller) {
  const last = sorted.get(controller);
  return last?.hand === handText(controller) ? ordersFor(controller)[last.at].words : "";
}
