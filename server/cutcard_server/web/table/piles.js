// Piles on the felt.

/** @import {TableController} from "./table_controller.js" */
import { card, fan } from "../cards/card.js";
import { spoken } from "../cards/names.js";
import { h } from "../dom.js";
import { counted, labelOf } from "../words.js";

const CARDS_SPREAD = 8;

/** The piles that belong to no seat, except the deck and the muck. @param {TableController} controller */
export function commonPiles(controller) {
  return Object.keys(controller.view.piles).filter((name) => !name.includes(":") && !["deck", "muck"].includes(name));
}

/** A seat's piles that have cards in them, except its hand. @param {TableController} controller @param {number} seat */
export function pilesOf(controller, seat) {
  return Object.keys(controller.view.piles).filter(
    (name) => name.endsWith(`:${seat}`) && !name.startsWith("hand:") && controller.pile(name).length,
  );
}

/**
 * Draw a pile with its name and size. Face-up cards are spread with the newest on the right, but the discard is
 * stacked.
 * @param {TableController} controller @param {string} name
 */
export function pile(controller, name) {
  const codes = controller.pile(name);
  const placed = codes.map((code, at) => ({ code, at }));
  // A game adds cards to the bottom of a pile, whereas players at a free table add them to the top.
  if (controller.view.game && name !== "deck") placed.reverse();
  const stacked = name === "discard" || !codes.some(Boolean);
  const drawn = placed.slice(0, stacked ? 1 : CARDS_SPREAD).reverse();
  const seen = drawn.filter(({ code }) => code).map(({ code }) => spoken(code));
  return h(
    "div.pile",
    {
      key: name,
      role: "img",
      "aria-label": [labelOf(name), counted(codes.length, "card"), ...seen].join(", "),
      "data-pile": name,
      class: { thick: stacked && codes.length > 2 },
    },
    drawn.length ? fan(drawn.map(({ code, at }) => card(code, { "data-at": at }))) : h("span.slot"),
    h("span.caption", null, labelOf(name), codes.length > 0 && h("b", null, ` ${codes.length}`)),
  );
}
