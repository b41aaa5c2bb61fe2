// The Sort button of a free table. Each press gives the next order that moves a card.

/** @import {TableController} from "../table/table_controller.js" */
import { BY_SUIT } from "../cards/names.js";
import { presetOf } from "./presets.js";

/** The order that the last press gave, and the hand that it left. @type {WeakMap<TableController, {at: number, hand: string}>} */
const sorted = new WeakMap();

/** @param {TableController} controller */
function ordersFor({ view }) {
  const high = [
    { words: "by suit", ranks: view.pack === "pinochle" ? "9JQKTA" : BY_SUIT.ranks, bySuit: true },
    { words: "by rank", ranks: BY_SUIT.ranks, bySuit: false },
  ];
  const low = high.map(({ words, bySuit }) => ({ words: `${words}, aces low`, ranks: "A23456789TJQK", bySuit }));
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
    if (!controller.selection.sort(orders[at])) continue;
    sorted.set(controller, { at, hand: handText(controller) });
    return;
  }
}

/** How the hand was just sorted, or "" if it has changed since. @param {TableController} controller */
export function sortedWords(controller) {
  const last = sorted.get(controller);
  return last?.hand === handText(controller) ? ordersFor(controller)[last.at].words : "";
}
