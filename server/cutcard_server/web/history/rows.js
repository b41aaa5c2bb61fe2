// The table at one step of an earlier hand, as rows of cards.

/** @import {Child} from "../dom.js" */
/** @import {View} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
/** @import {Step} from "./hands.js" */
import { card, fan } from "../cards/card.js";
import { sortKey } from "../cards/names.js";
import { isForChips, seatedPeople } from "../client/view.js";
import { gameText } from "../display/text.js";
import { h } from "../dom.js";
import { handOrder } from "../layouts/catalog.js";
import { nameOf, pileName } from "../table/naming.js";
import { capital, figure, signed } from "../words.js";

const CARDS_IN_A_ROW = 20;

/**
 * A row for each common pile with cards to see, and then for each seat that takes part.
 * @param {Step} step @param {TableController} controller
 */
export function rowsOf({ view, viewer, leavers }, { layout }) {
  const { state } = view;
  /** @param {number} place */
  const name = (place) => nameOf(view.people, viewer, place, leavers);
  /** @param {string} pile */
  const cardsOf = (pile) => {
    const codes = drawnOf(view, pile);
    const props = { role: "group", "aria-label": pileName(pile, name), class: { "hidden-hand": !codes.some(Boolean) } };
    const cards = codes.map((code) => card(code));
    return codes.length > 0 && fan(cards, props);
  };
  /** @param {string} label @param {Child} note null for a common pile @param {string[]} piles */
  const row = (label, note, piles) =>
    h(
      "div.row",
      { class: { common: note === null } },
      h("dt", h("bdi.clipped", label), h("small", note)),
      h("dd.wrapping", piles.map(cardsOf)),
    );
  const piles = Object.keys(view.piles);
  const common = piles.filter((pile) => !pile.includes(":") && view.piles[pile].some(Boolean));
  const owned = (/** @type {number} */ seat) => piles.filter((pile) => pile.endsWith(`:${seat}`));
  const seats = state?.playing ?? seatedPeople(view).map(({ place }) => place);
  const summary =
    layout.summary?.(view) || gameText(/** @type {TableController} */ ({ view, leavers }), state?.display?.status);
  return [
    h("p", summary),
    h(
      "dl.wrapping",
      common.map((pile) => row(capital(pileName(pile, name).replace(/^the /, "")), null, [pile])),
      seats.map((seat) => row(seat === viewer ? "You" : name(seat), standingOf(view, seat), owned(seat))),
    ),
  ];
}

/** All of a hand, and the latest face-up cards of any other pile. @param {View} view @param {string} pile */
function drawnOf(view, pile) {
  const [codes, order] = [view.piles[pile], handOrder(view)];
  const seen = codes.filter((code) => code !== null);
  if (pile.startsWith("hand:")) {
    if (order) seen.sort((a, b) => sortKey(order, a) - sortKey(order, b));
    return [...codes.filter((code) => !code), ...seen];
  }
  // A game adds cards to the end of a pile, whereas players at a free table add them to its front.
  return view.game ? seen.slice(-CARDS_IN_A_ROW) : seen.slice(0, CARDS_IN_A_ROW).reverse();
}

/** A seat's score, or its chips, or at the hand's end what it won. @param {View} view @param {number} seat */
function standingOf(view, seat) {
  const { state } = view;
  const board = state?.display?.scoreboard;
  if (board) return board.rows[0]?.values[board.sides.findIndex((side) => side.includes(seat))];
  if (!state || !isForChips(view)) return "";
  return state.winnings ? signed(state.winnings[seat]) : figure(state.chips[seat]);
}
