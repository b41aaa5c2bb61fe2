// A game's options, and who may come in, as English text.

/** @import {OptionText} from "../display/types.js" */
/** @import {Layout} from "../types.js" */
import { aboutOf, listingOf, textFor } from "../layouts/catalog.js";
import { capital, counted, figure, labelOf } from "../words.js";

/** @typedef {Record<string, any>} Options */

const BUY_IN = ["chips", "min_buy_in", "max_buy_in"];

/** @type {Record<string, string>} */
export const ACCESS = {
  open: "Anyone with the link may sit",
  approve: "The host admits each newcomer",
  locked: "The table is locked",
};

/** The least and the most that a player may buy in for. @param {Options} options @returns {[number, number]} */
export function buyInRange({ chips, min_buy_in: least, max_buy_in: most }) {
  return [least || chips, most || chips];
}

/**
 * What differs, such as "play to 50; 30 seconds a turn".
 * @param {string | null} game @param {Options} before @param {Options} after
 * @param {Layout["optionWords"]} [ownWords] the game's own
 */
export function changesOf(game, before, after, ownWords) {
  const was = { ...listingOf(game)?.options, ...before }; // A table gains options when its dealer is upgraded.
  const changed = Object.keys(after).filter((name) => JSON.stringify(was[name]) !== JSON.stringify(after[name]));
  return [...new Set(changed.map((name) => ownWords?.(name, after) ?? described(game, name, after)))].join("; ");
}

/** @param {string | null} game @param {string} name @param {Options} options */
function described(game, name, options) {
  const value = options[name];
  if (BUY_IN.includes(name)) return `buy-in ${[...new Set(buyInRange(options))].map(figure).join(" to ")}`;
  if (name === "clock_s") return value ? `${value} seconds a turn` : "no turn clock";
  if (name === "time_bank_s") return value ? `a time bank of ${value} seconds` : "no time bank";
  if (name === "strong_bots") return value ? "strong bots" : "quick bots";
  if (name === "pause_s") return `${value} seconds between hands`;
  if (name === "sit_out_after")
    return value ? `sit out after ${counted(value, "timeout")}` : "no sitting out for timeouts";
  const text = textFor(aboutOf(game).options, name);
  return `${text?.label ?? labelOf(name)}${typeof value === "number" ? "" : ":"} ${valueInWords(value, text)}`.toLowerCase();
}

/** @param {unknown} value @param {OptionText} [text] */
export function valueInWords(value, text) {
  const choice = text?.choices?.find(([each]) => each === value);
  if (choice) return choice[1];
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return value === 0 && text?.zero ? capital(text.zero) : figure(value);
  return typeof value === "string" ? value || "None" : JSON.stringify(value ?? null);
}
