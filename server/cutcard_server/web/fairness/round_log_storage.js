// Saves each place's round log in the browser, so that neither a reload nor a closed tab loses evidence.

import { Autosave } from "../autosave.js";
import { browser, Shelf } from "../storage.js";
import { RoundLog } from "./round_log.js";

const MOST_CHARS = 400_000;
const SOON_MS = 250;
/** By token. Together they leave most of a browser's storage for the seats themselves. */
const shelf = new Shelf("round_log", 5);
/** Listed apart, so that the start page need not read the logs themselves. */
const LEFT = "places_left";

/** @typedef {{table: string, token: string, player: string}} Owner */

/** @param {string} token @returns {RoundLog | null} */
export function loadRoundLog(token) {
  try {
    return new RoundLog(shelf.get(token).log);
  } catch {
    return null;
  }
}

/** The places that were given up with rounds yet to be checked. @returns {Owner[]} */
export function placesLeft() {
  const kept = shelf.keys();
  return browser.get(LEFT, /** @type {Owner[]} */ ([])).filter(({ token }) => kept.includes(token));
}

/**
 * If storage is unavailable the page still works, but a round that is interrupted by a reload cannot be verified.
 * @param {Owner} owner @param {RoundLog} log
 */
export function saveRoundLog(owner, log, left = false) {
  if (!shelf.set(owner.token, { log }, MOST_CHARS)) eraseRoundLog(owner.token);
  else if (left) browser.set(LEFT, [owner, ...placesLeft().filter(({ token }) => token !== owner.token)]);
}

/** @param {Owner} owner @param {RoundLog} log */
export function autosaved(owner, log) {
  return new Autosave(() => saveRoundLog(owner, log), SOON_MS);
}

/** @param {string} token */
export function eraseRoundLog(token) {
  shelf.set(token, null);
  browser.set(LEFT, placesLeft());
}
