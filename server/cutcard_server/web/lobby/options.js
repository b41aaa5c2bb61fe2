// The settings of a new table: their fields, and the `create` command that they make.

/** @import {Command, GameListing} from "../client/protocol.js" */
import { h } from "../dom.js";
import { checkbox, field, select } from "../widgets.js";
import { figure, labelOf } from "../words.js";
import { hasTournaments, newcomerField, POKER_OPTIONS, pokerOptions } from "./poker_options.js";

const USUAL_SEATS = 6;
const USUAL_BOTS = 3;
const TIMEOUTS_BEFORE_SITTING_OUT = 2;
const FREE_SEATS = { min_seats: 2, max_seats: 12 };

/** These options get no generated field, because they have a field of their own or are meant for programs. */
const UNLISTED = [
  "clock_s",
  "pause_s",
  "bot_s",
  "players",
  "hands",
  "top_up",
  "manual_start",
  "sit_out_after",
  "min_buy_in",
  "max_buy_in",
];

/** @type {Record<string, string>} */
const LABELS = { chips: "Starting chips", auto_muck: "Muck beaten hands" };

/**
 * The pause between hands for each game. People need longer than programs to read a result.
 * @type {Record<string, number>}
 */
const PAUSES_S = { holdem: 6, blackjack: 6, pinochle: 12 };

/** @type {[string, string][]} */
const PACKS = [
  ["standard", "Standard, 52 cards"],
  ["pinochle", "Pinochle, 48 cards"],
  ["short36", "36 cards, six to ace"],
  ["short32", "32 cards, seven to ace"],
  ["short24", "24 cards, nine to ace"],
];

/** @param {number} least @param {number} most @returns {[number, string][]} */
function numbers(least, most) {
  return Array.from({ length: most - least + 1 }, (_, index) => [least + index, String(least + index)]);
}

/** @param {GameListing} game */
function houseRules(game) {
  const unlisted = hasTournaments(game) ? [...UNLISTED, ...POKER_OPTIONS] : UNLISTED;
  return Object.entries(game.options).filter(
    ([name, value]) => !unlisted.includes(name) && typeof value !== "object" && (name !== "chips" || value),
  );
}

/** @param {[string, any]} rule an option's name and its usual value */
function ruleField([name, value]) {
  const label = Object.hasOwn(LABELS, name) ? LABELS[name] : labelOf(name);
  if (typeof value === "boolean") return checkbox(label, { name: `.${name}`, checked: value });
  const type = typeof value === "number" ? "number" : "text";
  return field(label, h("input", { name: `.${name}`, type, step: "any", value }));
}

function buyInRangeFields() {
  const props = { type: "number", inputmode: "numeric", min: 1, placeholder: "Starting chips" };
  return [
    field("Smallest buy-in", h("input", { ...props, name: "min_buy_in" })),
    field("Largest buy-in", h("input", { ...props, name: "max_buy_in" })),
  ];
}

export function packField() {
  return field("Pack", select({ name: "pack" }, PACKS));
}

/** @param {GameListing | undefined} game none for a free table @param {boolean} tournament */
export function optionFields(game, tournament) {
  const { min_seats: fewest, max_seats: most } = game ?? FREE_SEATS;
  const usual = game?.game === "blackjack" ? 5 : Math.max(fewest, Math.min(most, USUAL_SEATS));
  /** @type {[number, string][]} */
  const clocks = [0, 15, 30, 60].map((seconds) => [seconds, seconds ? `${seconds} seconds` : "No limit"]);
  const rules = game ? houseRules(game) : [];
  const cash = game?.options.chips > 0 && !(tournament && hasTournaments(game));
  return h(
    "div.fields",
    { key: game?.game },
    field("Seats", select({ name: "seats", value: usual }, numbers(fewest, most))),
    game
      ? field("Time for a turn", select({ name: "clock" }, clocks))
      : [field("Decks", select({ name: "decks" }, numbers(1, 8))), checkbox("With jokers", { name: "jokers" })],
    rules.filter(([, value]) => typeof value !== "boolean").map(ruleField),
    cash && [hasTournaments(game) && newcomerField(), buyInRangeFields()],
    rules.filter(([, value]) => typeof value === "boolean").map(ruleField),
    checkbox("List it publicly", { name: "listed" }),
  );
}

/**
 * @param {GameListing | undefined} game
 *
 * @param {Record<string, string>} fields
 *
 * @returns {[Command, number]} the command, and how many bots to seat
 */
export function creation(game, fields) {
  const seats = Number(fields.seats);
  const table = { type: "create", seats, listed: "listed" in fields, key: fields.key };
  if (!game) return [{ ...table, pack: fields.pack, decks: Number(fields.decks), jokers: "jokers" in fields }, 0];
  const bots = fields.with === "bots" ? Math.min(seats - 1, Math.max(USUAL_BOTS, game.min_seats - 1)) : 0;
  /** @type {Record<string, any>} */
  const options = { clock_s: Number(fields.clock), pause_s: PAUSES_S[game.game], players: bots + 1 };
  for (const [name, usual] of houseRules(game)) {
    const given = fields[`.${name}`];
    if (typeof usual === "boolean") options[name] = given !== undefined;
    else if (given) options[name] = typeof usual === "number" ? Number(given) : given;
  }
  if ("manual_start" in game.options) options.manual_start = fields.with !== "bots";
  if ("sit_out_after" in game.options) options.sit_out_after = TIMEOUTS_BEFORE_SITTING_OUT;
  if (hasTournaments(game)) Object.assign(options, pokerOptions(fields));
  // The dealer wants the starting chips to lie within the range.
  if (fields.min_buy_in) {
    options.min_buy_in = Number(fields.min_buy_in);
    options.chips = Math.max(options.chips ?? game.options.chips, options.min_buy_in);
  }
  if (fields.max_buy_in) {
    options.max_buy_in = Number(fields.max_buy_in);
    options.chips = Math.min(options.chips ?? game.options.chips, options.max_buy_in);
  }
  return [{ ...table, game: game.game, options }, bots];
}

/** The usual slips in a player's words, or "". The dealer refuses any others. @param {Record<string, any>} options */
export function problemWith(options) {
  const { chips, small_blind: small, big_blind: big, min_bet: minBet, max_bet: maxBet } = options;
  const [least, most] = [options.min_buy_in || chips, options.max_buy_in || chips];
  if (big === 0) return "The big blind must be at least 1.";
  if (small > big) return "The small blind cannot be more than the big blind.";
  if (options.ante && options.big_blind_ante) return "Choose an ante or a big blind ante, not both.";
  if (minBet > maxBet) return "The smallest bet cannot be more than the largest.";
  if (options.max_buy_in && options.min_buy_in > most) return "The smallest buy-in cannot be more than the largest.";
  if (options.min_buy_in > chips) return "The smallest buy-in cannot be more than the usual one.";
  if (most < chips) return "The largest buy-in cannot be less than the usual one.";
  if (least < big) return `The smallest buy-in must cover the big blind of ${figure(big)}.`;
  if (least < minBet) return `The smallest buy-in must cover the smallest bet of ${figure(minBet)}.`;
  return "";
}
