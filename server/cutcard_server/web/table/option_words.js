// A game's options, and who may come in, as English text.

import { figure, labelOf } from "../words.js";

/** @typedef {Record<string, any>} Options */

const FORCED_BETS = ["small_blind", "big_blind", "ante", "big_blind_ante"];
const BUY_IN = ["chips", "min_buy_in", "max_buy_in"];

/** @type {Record<string, string>} */
export const ACCESS = {
  open: "Anyone with the link may sit",
  approve: "The host admits each newcomer",
  locked: "The table is locked",
};

/** @type {Record<string, string>} */
export const NEW_PLAYERS = { free: "play at once", post: "post a big blind", wait: "wait for the big blind" };

/** Such as "25 / 50, ante 5". @param {Options} options */
export function blindsOf({ small_blind: small, big_blind: big, ante, big_blind_ante: tableAnte }) {
  const antes = ante ? `, ante ${figure(ante)}` : tableAnte ? `, big blind ante ${figure(tableAnte)}` : "";
  return `${figure(small)} / ${figure(big)}${antes}`;
}

/** The least and the most that a player may buy in for. @param {Options} options @returns {[number, number]} */
export function buyInRange({ chips, min_buy_in: least, max_buy_in: most }) {
  return [least || chips, most || chips];
}

/** What differs, such as "blinds 10 / 20; 30 seconds a turn". @param {Options} before @param {Options} after */
export function changesOf(before, after) {
  const changed = Object.keys(after).filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
  return [...new Set(changed.map((name) => described(name, after)))].join("; ");
}

/** @param {string} name @param {Options} options */
function described(name, options) {
  const value = options[name];
  if (FORCED_BETS.includes(name) && "small_blind" in options) return `blinds ${blindsOf(options)}`;
  if (BUY_IN.includes(name)) return `buy-in ${[...new Set(buyInRange(options))].map(figure).join(" to ")}`;
  if (name === "clock_s") return value ? `${value} seconds a turn` : "no turn clock";
  if (name === "pause_s") return `${value} seconds between hands`;
  if (name === "new_players" && value in NEW_PLAYERS) return `new players ${NEW_PLAYERS[value]}`;
  const shown = typeof value === "boolean" ? (value ? "on" : "off") : JSON.stringify(value);
  return `${labelOf(name).toLowerCase()} ${shown}`;
}

/** @param {unknown} value @param {import("../display/types.js").OptionText} [text] */
export function valueInWords(value, text) {
  const choice = text?.choices?.find(([each]) => each === value);
  if (choice) return choice[1];
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return value === 0 && text?.zero ? text.zero : figure(value);
  return typeof value === "string" ? value || "None" : JSON.stringify(value ?? null);
}
