// Finds one hand in a table's record, and divides it into steps. Without a game, a round counts as a hand.

/** @import {PastReader} from "../client/past.js" */
/** @import {Entry, View} from "../client/protocol.js" */
/** @import {Phrase} from "../table/narration.js" */
/** @import {Moment} from "./moments.js" */
import { moments, playInWords } from "./moments.js";

/** What one action led to, and the table after it. @typedef {Moment & {lines: Phrase[][]}} Step */

/** The search for a hand's beginning stops when it is within this many events. */
const NEAR_EVENTS = 400;
/** Of a longer hand, only the latest steps are kept. */
const MOST_STEPS = 1000;

/** @param {View} view */
export function handOf({ state, round }) {
  return state ? state.hand : round;
}

/**
 * The steps of a hand, which are none if the dealer no longer keeps it.
 * @param {PastReader} reader @param {{token: string, seq: number}} place @param {number} hand
 */
export async function stepsOfHand(reader, { token, seq }, hand) {
  // Most often a recent hand is wanted, so look just before the present first. After that, halve the range.
  let [low, high] = [0, seq];
  while (high - low > NEAR_EVENTS) {
    const guess = high === seq && !low ? high - NEAR_EVENTS : Math.floor((low + high) / 2);
    const { value: start } = await reader.record(undefined, guess).next();
    // A hand's cards are dealt before its number is counted, so the hand before it must still be in play.
    const early = handOf(start.view) + (start.view.state?.to_act === null ? 1 : 0) < hand;
    if (early) low = guess;
    else high = guess;
  }
  return steps(reader.known(token, low), hand);
}

/** @param {AsyncIterable<Entry>} entries @param {number} hand */
async function steps(entries, hand) {
  /** @type {Step[]} */
  const found = [];
  /** @type {Phrase[][]} */
  let lines = [];
  for await (const moment of moments(entries)) {
    const [{ event, view }, phrases] = [moment, playInWords(moment)];
    if (handOf(view) > hand) break;
    if (phrases.length) lines.push(phrases);
    // In a game, the cards and the state agree only after each new state.
    if (view.game && event.type !== "state_changed") continue;
    if (handOf(view) === hand && lines.length) found.push({ ...moment, lines });
    if (found.length > MOST_STEPS) found.shift();
    if (handOf(view) === hand && view.state?.to_act === null) break;
    lines = [];
  }
  return found;
}
