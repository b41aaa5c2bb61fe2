// Draws a table that gives no display: its piles as they are, and its public fields by their names.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {SeatDisplay} from "../types.js" */
import { cardInText } from "../cards/card.js";
import { isForChips } from "../client/view.js";
import { h } from "../dom.js";
import { pilesOf } from "../free/piles.js";
import { tag } from "../layouts/actions.js";
import { definitions } from "../widgets.js";
import { counted, figure, labelOf, signed } from "../words.js";
import { pileOfCards } from "./parts.js";

const FIELDS_ON_THE_FELT = 4;
const CARDS_SPREAD = 8;

/** @param {TableController} controller */
function publicFields(controller) {
  return Object.entries(controller.view.state?.public ?? controller.view.notes).filter(
    ([, value]) => value !== null && value !== "",
  );
}

/** @param {TableController} controller */
export function centre(controller) {
  const simple = publicFields(controller).filter(([, value]) => typeof value !== "object");
  const notes = simple.slice(0, FIELDS_ON_THE_FELT).map(([name, value]) => tag(`${labelOf(name)}: ${value}`));
  const common = Object.keys(controller.view.piles).filter((name) => !/:|^(deck|muck)$/.test(name));
  const piles = ["deck", ...common].map((name) => pile(controller, name));
  return [h("div.piles.wrapping.centred", piles), h("div.felt-notes.wrapping.centred", notes)];
}

/**
 * Face-up cards are spread with the newest on the right, but the discard is stacked.
 * @param {TableController} controller @param {string} name
 */
function pile(controller, name) {
  const codes = controller.pile(name);
  const positions = [...codes.keys()];
  // A game adds cards to the bottom of a pile, whereas players at a free table add them to the top.
  if (!controller.view.game || name === "deck") positions.reverse();
  const stacked = name === "discard" || !codes.some(Boolean);
  const caption = [labelOf(name), codes.length > 0 && h("b", ` ${codes.length}`)];
  return pileOfCards(name, codes, positions.slice(stacked ? -1 : -CARDS_SPREAD), labelOf(name), caption);
}

/** @param {TableController} controller @param {number} seat @returns {SeatDisplay} */
export function seat(controller, seat) {
  const { view } = controller;
  const { state } = view;
  const won = state?.winnings?.[seat] ?? 0;
  const piles = pilesOf(controller, seat).map((name) => {
    const seen = controller.pile(name).flatMap((code) => (code ? cardInText(code) : []));
    return tag([`${name.split(":")[0]} `, seen.length ? seen : controller.pile(name).length]);
  });
  return {
    line:
      state && isForChips(view) ? figure(state.chips[seat]) : counted(controller.pile(`hand:${seat}`).length, "card"),
    tag: [won !== 0 && tag(signed(won), won > 0 ? "good" : "bad"), piles],
    won: won > 0,
  };
}

/** @param {TableController} controller */
export function panel(controller) {
  const written = (/** @type {unknown} */ value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
  const list = definitions(publicFields(controller).map(([name, value]) => [labelOf(name), written(value)]));
  return list && h("section.side-section", { "aria-label": "The game", tabindex: 0 }, list);
}
