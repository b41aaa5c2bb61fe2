// A tournament's level on the felt, and its standings.

/** @import {TournamentState} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { h } from "../dom.js";
import { counted } from "../words.js";
import { blindsOf } from "./option_words.js";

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

/** @param {TableController} controller @param {TournamentState} tournament */
export function levelDisplay(controller, tournament) {
  const { options, state } = controller.view;
  if (state?.over) return h("div.level", null, standings(tournament, 3));
  const next = tournament.next_options;
  return h(
    "div.level",
    { role: "group", "aria-label": "Tournament" },
    h("p.now", null, `Level ${tournament.level} · ${blindsOf(options)}`),
    h(
      "p",
      null,
      next ? [`Next ${blindsOf({ ...options, ...next })} `, untilNextLevel(controller, tournament)] : "Last level",
    ),
    tournament.rebuys_open &&
      options.rebuy_levels > 0 &&
      h("p", null, `Rebuys until level ${options.rebuy_levels} ends`),
  );
}

/** @param {TableController} controller @param {TournamentState} tournament */
function untilNextLevel(controller, { hands_left: hands }) {
  if (hands) return ["after ", h("b", null, counted(hands, "more hand"))];
  const seconds = Math.ceil((controller.levelMsLeft ?? 0) / 1000);
  if (!seconds) return h("b", null, "from the next hand");
  return ["in ", h("b", null, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`)];
}

/** @param {TournamentState} tournament @param {number} [most] how many players to list */
export function standings(tournament, most) {
  const rows = tournament.standings
    .slice(0, most)
    .map(({ rank, name }) =>
      h("li", { class: { first: rank === 1 } }, h("span", null, ordinal(rank)), h("bdi", null, name)),
    );
  return h("ol.standings", { "aria-label": "Standings" }, rows);
}
