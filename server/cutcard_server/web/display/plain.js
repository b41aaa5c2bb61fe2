// Draws a table that gives no display: its piles as they are, and its public fields by their names.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {SeatDisplay} from "../types.js" */
import { cardInText } from "../cards/card.js";
import { isForChips } from "../client/view.js";
import { h } from "../dom.js";
import { tag } from "../layouts/actions.js";
import { commonPiles, pile, pilesOf } from "../table/piles.js";
import { counted, figure, labelOf, signed } from "../words.js";

const FIELDS_ON_THE_FELT = 4;

/** @param {TableController} controller */
function publicFields(controller) {
  return Object.entries(controller.view.state?.public ?? controller.view.notes).filter(
    ([, value]) => value !== null && value !== "",
  );
}

/** @param {TableController} controller */
export function centre(controller) {
  const simple = publicFields(controller).filter(([, value]) => typeof value !== "object");
  return [
    h(
      "div.piles",
      null,
      ["deck", ...commonPiles(controller)].map((name) => pile(controller, name)),
    ),
    h(
      "div.felt-notes",
      null,
      simple.slice(0, FIELDS_ON_THE_FELT).map(([name, value]) => tag(`${labelOf(name)}: ${value}`)),
    ),
  ];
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
  const rows = publicFields(controller).map(([name, value]) =>
    h(
      "div",
      null,
      h("dt", null, labelOf(name)),
      h("dd", null, typeof value === "object" ? JSON.stringify(value) : String(value)),
    ),
  );
  return rows.length > 0 && h("section.side-section", { "aria-label": "The game", tabindex: 0 }, h("dl", null, rows));
}
