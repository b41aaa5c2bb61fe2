// Formats titles, numbers, lists and refusals as English text.

import { listingOf } from "./layouts/catalog.js";

const TITLE_CHARS = 40;

/**
 * A table without a game is called what its note "Game" says, which a listing gives as `playing`.
 * @param {{game?: string | null, referee?: boolean, playing?: string | null, notes?: Record<string, unknown>}} table
 */
export function titleOf({ game, referee, notes, playing = String(notes?.Game ?? "") }) {
  if (game) return listingOf(game)?.title || labelOf(game);
  if (playing?.trim()) return playing.slice(0, TITLE_CHARS);
  return referee ? "Refereed table" : "Free table";
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Turn a name such as "big_blind" into "Big blind". @param {string} name */
export function labelOf(name) {
  return capital(name.replaceAll("_", " "));
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} items */
export function listed(items) {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

/** @param {number} amount */
export function figure(amount) {
  return amount.toLocaleString("en").replace("-", "−");
}

/** @param {number} amount */
export function signed(amount) {
  return (amount > 0 ? "+" : "") + figure(amount);
}

/** A table's code in two halves, to be read aloud. @param {string} code */
export function spaced(code) {
  return `${code.slice(0, 4)} ${code.slice(4)}`;
}

/**
 * Pasted text as the dealer takes it. Tabs and line breaks become spaces, and marks that reorder text are dropped.
 * @param {string} text
 */
export function oneLine(text) {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").replace(/[\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** @type {Record<string, string>} */
const REFUSALS = {
  no_such_table: "There is no table with that code. It may have closed, so check with whoever invited you.",
  no_such_card: "That card is no longer there.",
  bad_token: "That seat is no longer yours.",
  conflict: "The table moved on before that arrived. Have another look.",
  not_your_turn: "It is not your turn.",
  not_seated: "You are no longer at this table.",
  rate_limited: "That was too much at once. Wait a moment, and try again.",
};

/** A refusal as a sentence. @param {unknown} error */
export function refusalOf(error) {
  const { code, message } = /** @type {{code?: string, message: string}} */ (error);
  return REFUSALS[code ?? ""] ?? capital(message) + (/[.?!]$/.test(message) ? "" : ".");
}
