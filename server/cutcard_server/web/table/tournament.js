// A tournament's ranks and standings.

/** @import {TournamentState} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { h } from "../dom.js";

/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} rank */
export function ordinal(rank) {
  return rank + ENDINGS[ordinals.select(rank)];
}

/**
 * The rank of a seat that is out of the tournament for good.
 * @param {TableController} controller @param {number} seat
 */
export function rankOf(controller, seat) {
  const { state } = controller.view;
  if (state?.tournament?.rebuys_open) return undefined;
  return state?.tournament?.standings.find(({ name }) => name === controller.person(seat)?.name)?.rank;
}

/** @param {TournamentState} tournament @param {number} [most] how many players to list */
export function standings(tournament, most) {
  const rows = tournament.standings
    .slice(0, most)
    .map(({ rank, name }) =>
      h("li", { class: { first: rank === 1 } }, h("span", ordinal(rank)), h("bdi.clipped", name)),
    );
  return h("ol.standings", { "aria-label": "Standings" }, rows);
}
