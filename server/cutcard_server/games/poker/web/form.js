// The settings that only a new poker table has: a cash game or a tournament, and what each of those asks.

/** @import {Layout} from "/web/kit.js" */
import { field, figure, h, select, typed } from "/web/kit.js";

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

/** `ownSchedule` is whether a tournament's blinds are typed in instead of following a ready schedule. */
const chosen = { tournament: false, ownSchedule: false };

/** @type {Layout["form"]} */
export const form = {
  get hidden() {
    return [
      "tournament",
      "level_minutes",
      "level_hands",
      "rebuy_levels",
      ...(chosen.tournament ? ["new_players", "straddle"] : []),
      ...(chosen.ownSchedule ? ["small_blind", "big_blind"] : []),
    ];
  },
  above: formatFields,
  fixedBuyIn: () => chosen.tournament,
  options: tournamentOptions,

  problem({ chips, min_buy_in: least, big_blind: big }) {
    if (chosen.ownSchedule) return ""; // The dealer reads a list of levels, and says what is wrong with it.
    return (least || chips) < big ? `The smallest buy-in must cover the big blind of ${figure(big)}.` : "";
  },
};

/** The choice of a cash game or a tournament, and the tournament's settings. */
function formatFields() {
  /** @param {string} label @param {boolean} tournament */
  const choice = (label, tournament) => {
    const checked = chosen.tournament === tournament;
    const onchange = () => Object.assign(chosen, { tournament, ownSchedule: false });
    const radio = h("input", { type: "radio", name: "format", checked, onchange });
    return h("label.tile", { class: { checked } }, radio, label);
  };
  return [
    h(
      "div.fields.tiles.formats",
      { role: "radiogroup", "aria-label": "Format" },
      choice("Cash game", false),
      choice("Tournament", true),
    ),
    chosen.tournament && tournamentFields(),
  ];
}

function tournamentFields() {
  const onchange = (/** @type {Event} */ event) => (chosen.ownSchedule = typed(event) === OWN);
  const levels = h("input", { name: "levels", required: true, value: "5/10, 10/20, 25/50, 50/100, 100/200/25" });
  return h(
    "div.fields.tournament-fields",
    field("Schedule", select({ name: "schedule", onchange }, SCHEDULES)),
    chosen.ownSchedule && [
      field("Levels, each as small blind/big blind/ante", levels),
      h("small.whole-row", "The ante is optional. For a big blind ante, write 500/1k/1k bb."),
    ],
    field("Blinds go up", select({ name: "level_length" }, LEVEL_LENGTHS)),
    field("Rebuys", select({ name: "rebuy_levels" }, REBUYS)),
  );
}

/** The options that these fields make. @param {Record<string, string>} fields */
function tournamentOptions(fields) {
  if (!fields.schedule) return {};
  const [count, unit] = fields.level_length.split(" ");
  return {
    tournament: fields.schedule === OWN ? fields.levels : fields.schedule,
    rebuy_levels: Number(fields.rebuy_levels),
    ...(unit && { [`level_${unit}`]: Number(count) }),
  };
}
