// The settings of a new table: their fields, and the `create` command that they make.

/** @import {Command, GameListing} from "../client/protocol.js" */
import { h } from "../dom.js";
import { checkbox, field, select } from "../widgets.js";
import { labelOf } from "../words.js";

const USUAL_SEATS = 6;
const USUAL_BOTS = 3;
const FREE_SEATS = { min_seats: 2, max_seats: 12 };

/** These options get no generated field, because they have a field of their own or are meant for programs. */
const UNLISTED = ["clock_s", "pause_s", "bot_s", "players", "hands", "top_up"];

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
  return Object.entries(game.options).filter(
    ([name, value]) => !UNLISTED.includes(name) && typeof value !== "object" && (name !== "chips" || value),
  );
}

export function packField() {
  return field("Pack", select({ name: "pack" }, PACKS));
}

/** @param {GameListing | undefined} game none for a free table */
export function optionFields(game) {
  const { min_seats: fewest, max_seats: most } = game ?? FREE_SEATS;
  const usual = game?.game === "blackjack" ? 5 : Math.max(fewest, Math.min(most, USUAL_SEATS));
  /** @type {[number, string][]} */
  const clocks = [0, 15, 30, 60].map((seconds) => [seconds, seconds ? `${seconds} seconds` : "No limit"]);
  const rules = game ? houseRules(game) : [];
  return h(
    "div.fields",
    { key: game?.game },
    field("Seats", select({ name: "seats", value: usual }, numbers(fewest, most))),
    game
      ? field("Time for a turn", select({ name: "clock" }, clocks))
      : [field("Decks", select({ name: "decks" }, numbers(1, 8))), checkbox("With jokers", { name: "jokers" })],
    rules.map(([name, value]) => {
      if (typeof value === "boolean") return checkbox(labelOf(name), { name: `.${name}`, checked: value });
      const type = typeof value === "number" ? "number" : "text";
      return field(labelOf(name), h("input", { name: `.${name}`, type, step: "any", value }));
    }),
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
  /** @type {Record<string, unknown>} */
  const options = { clock_s: Number(fields.clock), pause_s: PAUSES_S[game.game], players: bots + 1 };
  for (const [name, usual] of houseRules(game)) {
    const given = fields[`.${name}`];
    if (typeof usual === "boolean") options[name] = given !== undefined;
    else if (given) options[name] = typeof usual === "number" ? Number(given) : given;
  }
  return [{ ...table, game: game.game, options }, bots];
}
