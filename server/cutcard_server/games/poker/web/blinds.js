// The blinds in words, and a tournament's level on the felt.

/** @import {TournamentState} from "/web/client/protocol.js" */
/** @import {TableController} from "/web/kit.js" */
import { capital, counted, figure, h, standings } from "/web/kit.js";

const FORCED_BETS = ["small_blind", "big_blind", "ante", "big_blind_ante"];

/** @type {Record<string, string>} */
const NEW_PLAYERS = { free: "play at once", post: "post a big blind", wait: "wait for the big blind" };

/** @param {Record<string, any>} options */
function limitOf({ limit }) {
  return `${capital(limit)} limit`;
}

/** Such as "Pot limit · blinds 5 / 10". @param {Record<string, any>} options */
export function stakesOf(options) {
  const straddle = options.straddle === "always" ? `, straddle ${figure(2 * options.big_blind)}` : "";
  return `${limitOf(options)} · blinds ${blindsOf(options)}${straddle}`;
}

/** Such as "25 / 50, ante 5". @param {Record<string, any>} options */
function blindsOf({ small_blind: small, big_blind: big, ante, big_blind_ante: tableAnte }) {
  const antes = ante ? `, ante ${figure(ante)}` : tableAnte ? `, big blind ante ${figure(tableAnte)}` : "";
  return `${figure(small)} / ${figure(big)}${antes}`;
}

/** @param {string} name @param {Record<string, any>} options */
export function optionWords(name, options) {
  if (FORCED_BETS.includes(name)) return `blinds ${blindsOf(options)}`;
  return name === "new_players" ? `new players ${NEW_PLAYERS[options.new_players]}` : undefined;
}

/** @param {TableController} controller @param {TournamentState} tournament */
export function levelDisplay(controller, tournament) {
  const { options, state } = controller.view;
  if (state?.over) return h("div.level", standings(tournament, 3));
  const next = tournament.next_options;
  return h(
    "div.level",
    { role: "group", "aria-label": "Tournament" },
    h("p.now", `Level ${tournament.level} · ${blindsOf(options)}`),
    h(
      "p",
      next ? [`Next ${blindsOf({ ...options, ...next })} `, untilNextLevel(controller, tournament)] : "Last level",
    ),
    options.limit !== "no" && h("p", limitOf(options)),
    tournament.rebuys_open && options.rebuy_levels > 0 && h("p", `Rebuys until level ${options.rebuy_levels} ends`),
  );
}

/** @param {TableController} controller @param {TournamentState} tournament */
function untilNextLevel(controller, { hands_left: hands }) {
  if (hands) return ["after ", h("b", counted(hands, "more hand"))];
  const seconds = Math.ceil((controller.levelMsLeft ?? 0) / 1000);
  if (!seconds) return h("b", "from the next hand");
  return ["in ", h("b", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`)];
}
