// One player's rounds at one table, added up. They are saved, so the sum outlasts a closed tab and a change of seat.

import { Shelf } from "../storage.js";
import { counted, listed } from "../words.js";

/** @import { Verdict } from "../client/protocol.js" */
/** @typedef {{table: string, player?: string}} Visit */
/** @typedef {{round: string, status: Verdict["status"], withholders: string[]}} Entry */
/** @typedef {{table: string, at: number, entries: Entry[], last?: Verdict}} Evening `last` came after leaving. */

/** A break this long begins another evening. */
const BREAK_MS = 12 * 3_600_000;
const ROUNDS_KEPT = 1000;
const shelf = new Shelf("evening", 4);
/** What has been counted since the page was opened, in case storage is off. @type {Map<string, Evening>} */
const unsaved = new Map();

/** @param {string} key @returns {Evening | undefined} */
function eveningAt(key) {
  const evening = unsaved.get(key) ?? shelf.get(key);
  return evening && Date.now() - evening.at < BREAK_MS ? evening : undefined;
}

/** @param {Visit} visit */
const keyOf = ({ table, player = "" }) => `${table}.${player}`;

/** @param {Visit} visit @param {Verdict} verdict */
export function countVerdict(visit, verdict, { afterLeaving = false } = {}) {
  if (verdict.bystander) return;
  const [key, round] = [keyOf(visit), `${verdict.generation ?? ""} ${verdict.round}`];
  const withholders = verdict.shuffles.flatMap(({ withholders = [] }) => withholders);
  // Two tabs may both report a round. Different verdicts both count, or a dealer could bury one by reusing its number.
  const others = (eveningAt(key)?.entries ?? []).filter(
    (each) => each.round !== round || each.status !== verdict.status,
  );
  const entries = [...others, { round, status: verdict.status, withholders }].slice(-ROUNDS_KEPT);
  const evening = { table: visit.table, at: Date.now(), entries, last: afterLeaving ? verdict : undefined };
  if (shelf.set(key, evening)) unsaved.delete(key);
  else unsaved.set(key, evening);
}

/** @param {Visit} visit */
export function eveningOf(visit) {
  return eveningAt(keyOf(visit));
}

/** The evenings whose last round was checked after the player had left, latest first. */
export function eveningsLeft() {
  return [...new Set([...unsaved.keys(), ...shelf.keys()])].flatMap((key) => {
    const evening = eveningAt(key);
    return evening?.last ? [{ ...evening, last: evening.last }] : [];
  });
}

/** Such as "23 of 25 rounds verified. Cuts late or withheld: bo twice." @param {Evening} evening */
export function summaryOf({ entries }) {
  /** @param {string} status */
  const count = (status) => entries.filter((each) => each.status === status).length;
  const names = entries.flatMap(({ withholders }) => withholders);
  const withheld = [...new Set(names)]
    .map((name) => ({ name, times: names.filter((each) => each === name).length }))
    .sort((a, b) => b.times - a.times)
    .map(({ name, times }) => `${name} ${["once", "twice"][times - 1] ?? `${times} times`}`);
  const rest = [
    count("failed") && `${count("failed")} failed`,
    count("uncut") && `${count("uncut")} without your cut`,
    count("unchecked") && `${count("unchecked")} not fully checked`,
  ].filter(Boolean);
  const verified = [`${count("verified")} of ${counted(entries.length, "round")} verified`, ...rest].join(", ");
  return `${verified}. ${withheld.length ? `Cuts late or withheld: ${listed(withheld)}.` : "None had a cut withheld."}`;
}
