// The settings of a new table: their fields, and the `create` command that they make.

/** @import {Command, GameListing} from "../client/protocol.js" */
/** @import {Lobby} from "./lobby.js" */
import { h } from "../dom.js";
import { aboutOf } from "../layouts/catalog.js";
import { ownLayoutIfLoaded } from "../layouts/own_layouts.js";
import { checkbox, field, select } from "../widgets.js";
import { botSettings, buyInSettings, clockSettings, gameSettings, settingFields, valuesOf } from "./option_fields.js";
import { freeSeats, presetField, takesMoreCards } from "./preset_field.js";

const USUAL_SEATS = 6;
const USUAL_BOTS = 3;
const TIMEOUTS_BEFORE_SITTING_OUT = 2;

/** @type {[string, string][]} */
const PACKS = [
  ["standard", "Standard, 52 cards"],
  ["pinochle", "Pinochle, 48 cards"],
  ["short36", "36 cards, six to ace"],
  ["short32", "32 cards, seven to ace"],
  ["short24", "24 cards, nine to ace"],
];

/** @param {number} least @param {number} most */
function numbers(least, most) {
  return Array.from({ length: most - least + 1 }, (_, index) => least + index);
}

/** The options that have a generated field. @param {GameListing} listing */
export function newTableSettings({ game, options }) {
  const form = ownLayoutIfLoaded(game)?.form;
  const own = gameSettings(game, options).filter(({ name }) => !form?.hidden?.includes(name));
  const buyIn = options.chips > 0 && !form?.fixedBuyIn?.() ? buyInSettings(options, "Starting chips") : [];
  return [...botSettings(game, options), ...clockSettings(options), ...own, ...buyIn];
}

/** @param {GameListing | undefined} game */
function seatsField(game) {
  const { min_seats: fewest, max_seats: most } = game ?? freeSeats();
  const usual = Math.max(fewest, Math.min(most, aboutOf(game?.game).usual_seats || USUAL_SEATS));
  return (
    fewest < most &&
    field("Seats", select({ key: `${fewest} ${most}`, name: "seats", value: usual }, numbers(fewest, most)))
  );
}

/**
 * The fields that are always in sight. A game that ends needs every seat filled, so their number is one of these.
 * @param {Lobby} lobby @param {GameListing | undefined} game none for a free table
 */
export function mainFields(lobby, game) {
  if (!game) return presetField(field("Pack", select({ name: "pack" }, PACKS)));
  const seats = aboutOf(game.game).ends && seatsField(game);
  return [
    seats && h("div", { key: game.game }, seats),
    ownLayoutIfLoaded(game.game)?.form?.above?.(() => lobby.draw()),
  ];
}

/** @param {GameListing | undefined} game none for a free table */
export function optionFields(game) {
  return h(
    "div.fields",
    { key: game?.game },
    !aboutOf(game?.game).ends && seatsField(game),
    game
      ? [ownLayoutIfLoaded(game.game)?.form?.fields?.(), settingFields(newTableSettings(game))]
      : takesMoreCards() && [
          field("Decks", select({ name: "decks" }, numbers(1, 8))),
          checkbox("With jokers", { name: "jokers" }),
        ],
    checkbox("List it publicly", { name: "listed" }),
  );
}

/**
 * @param {GameListing | undefined} game @param {Record<string, string>} fields
 * @returns {[Command, number]} the command, and how many bots to seat
 */
export function creation(game, fields) {
  const seats = Number(fields.seats ?? (game ?? freeSeats()).min_seats);
  const table = { type: "create", seats, listed: "listed" in fields, key: fields.key };
  if (!game) return [{ ...table, pack: fields.pack, decks: Number(fields.decks ?? 1), jokers: "jokers" in fields }, 0];
  const about = aboutOf(game.game);
  const wanted = about.ends ? seats : Math.max(USUAL_BOTS, game.min_seats - 1);
  const bots = fields.with === "bots" ? Math.min(seats - 1, wanted) : 0;
  /** @type {Record<string, any>} */
  const options = {
    pause_s: game.about.pause_s ?? Math.max(about.pause_s, game.options.pause_s),
    players: bots + 1,
    manual_start: !bots,
    manual_rematch: true,
    sit_out_after: TIMEOUTS_BEFORE_SITTING_OUT,
  };
  Object.assign(
    options,
    valuesOf(newTableSettings(game), fields),
    ownLayoutIfLoaded(game.game)?.form?.options?.(fields),
  );
  // The dealer wants the starting chips to lie within the range.
  if (options.min_buy_in > options.chips) options.chips = options.min_buy_in;
  if (options.max_buy_in > 0 && options.max_buy_in < options.chips) options.chips = options.max_buy_in;
  return [{ ...table, game: game.game, options }, bots];
}
