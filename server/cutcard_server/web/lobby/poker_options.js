// The settings that only a new poker table has: a cash game or a tournament, and what each of those asks.

/** @import {GameListing} from "../client/protocol.js" */
/** @import {Lobby} from "./lobby.js" */
import { h } from "../dom.js";
import { field, select, typed } from "../widgets.js";

export const POKER_OPTIONS = ["new_players", "tournament", "level_minutes", "level_hands", "rebuy_levels"];

const OWN = "own";

/** @type {[string, string][]} */
const SCHEDULES = [
  ["standard", "Standard: 12 minutes a level"],
  ["turbo", "Turbo: 5 minutes a level"],
  ["slow", "Slow: 20 minutes a level"],
  [OWN, "My own blinds"],
];

/** @type {[string, string][]} */
const LEVEL_LENGTHS = [
  "",
  ...[3, 5, 8, 10, 15, 20, 30].map((count) => `${count} minutes`),
  ...[5, 10, 15, 20, 30].map((count) => `${count} hands`),
].map((length) => [length, length ? `Every ${length.replace("minutes", "min")}` : "As scheduled"]);

/** @type {[number, string][]} */
const REBUYS = [0, 1, 2, 3, 4, 6].map((levels) => [
  levels,
  ["None", "First level"][levels] ?? `First ${levels} levels`,
]);

/** @type {[string, string][]} */
const NEWCOMERS = [
  ["free", "Play at once"],
  ["post", "Post a blind"],
  ["wait", "Wait for blind"],
];

/** @param {GameListing | undefined} game */
export function hasTournaments(game) {
  return Boolean(game && POKER_OPTIONS.every((name) => name in game.options));
}

export function newcomerField() {
  return field("Latecomers", select({ name: "new_players" }, NEWCOMERS));
}

/** The choice of a cash game or a tournament, and the tournament's settings. @param {Lobby} lobby */
export function formatFields(lobby) {
  /** @param {string} label @param {boolean} tournament */
  const choice = (label, tournament) => {
    const checked = lobby.tournament === tournament;
    const onchange = () => {
      Object.assign(lobby, { tournament, ownSchedule: false });
      lobby.draw();
    };
    const radio = h("input", { type: "radio", name: "format", checked, onchange });
    return h("label.tile", { class: { checked } }, radio, label);
  };
  return [
    h(
      "div.tiles.formats",
      { role: "radiogroup", "aria-label": "Format" },
      choice("Cash game", false),
      choice("Tournament", true),
    ),
    lobby.tournament && tournamentFields(lobby),
  ];
}

/** @param {Lobby} lobby */
function tournamentFields(lobby) {
  /** @param {Event} event */
  const onchange = (event) => {
    lobby.ownSchedule = typed(event) === OWN;
    lobby.draw();
  };
  const levels = h("input", { name: "levels", required: true, value: "5/10, 10/20, 25/50, 50/100, 100/200/25" });
  return h(
    "div.fields.tournament-fields",
    null,
    field("Schedule", select({ name: "schedule", onchange }, SCHEDULES)),
    lobby.ownSchedule && field("Levels, each as small blind/big blind/ante", levels),
    field("Blinds go up", select({ name: "level_length" }, LEVEL_LENGTHS)),
    field("Rebuys", select({ name: "rebuy_levels" }, REBUYS)),
  );
}

/** The options that these fields make. @param {Record<string, string>} fields */
export function pokerOptions(fields) {
  if (!fields.schedule) return { new_players: fields.new_players };
  const [count, unit] = fields.level_length.split(" ");
  return {
    tournament: fields.schedule === OWN ? fields.levels : fields.schedule,
    rebuy_levels: Number(fields.rebuy_levels),
    ...(unit && { [`level_${unit}`]: Number(count) }),
  };
}
