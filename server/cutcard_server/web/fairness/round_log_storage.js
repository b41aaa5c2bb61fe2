// Saves the round log in the tab's session storage, so that a reload during a round loses no evidence.

import { Autosave } from "../autosave.js";
import { toHex } from "./commitment.js";
import { sha256 } from "./hashes.js";
import { RoundLog } from "./round_log.js";

// This key and the stored field `witness` are part of the stored format, so they cannot be renamed.
const KEY = "cutcard.witness";
const MOST_CHARS = 1_000_000;
const SOON_MS = 250;

/** @param {string} token */
const ownerOf = (token) => toHex(sha256(new TextEncoder().encode(token)));

/**
 * Return the round log that this tab saved for this token, if there is one.
 * @param {string} token @returns {RoundLog | null}
 */
export function loadRoundLog(token) {
  try {
    const { owner, witness: saved } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    return owner === ownerOf(token) ? new RoundLog(saved) : null;
  } catch {
    return null;
  }
}

/**
 * A tab stores one round log. If storage is unavailable the page still works, but a round that is interrupted by a
 * reload cannot be verified.
 * @param {string} token @param {RoundLog} roundLog
 */
export function autosaved(token, roundLog) {
  const owner = ownerOf(token);
  const write = () => {
    const text = JSON.stringify({ owner, witness: roundLog });
    if (text.length > MOST_CHARS) return eraseRoundLog();
    try {
      sessionStorage.setItem(KEY, text);
    } catch {
      eraseRoundLog();
    }
  };
  return new Autosave(write, SOON_MS);
}

export function eraseRoundLog() {
  try {
    sessionStorage.removeItem(KEY);
  } catch {
    // Storage is forbidden here, so nothing was written.
  }
}
