// Reads a table's past from its record.

/** @import {Command, Ok, Start, TableEvent, Entry, View} from "./protocol.js" */
import { copyOf, fold } from "./view.js";

/** @typedef {{send: (command: Command) => Promise<Ok>}} Sender */

/**
 * The pages of a record, each fetched when it is needed, until one reaches the seq `until`.
 * @param {Sender} sender @param {{table: string, after?: number} & Record<string, unknown>} fields of the first `record`
 */
export async function* recordPages(sender, fields, until = Infinity) {
  while ((fields.after ?? -1) < until) {
    const { entries = [], seq = 0, more = false, ...written } = await sender.send({ type: "record", ...fields });
    yield { entries, more, ...written };
    if (!more || seq <= (fields.after ?? -1)) return;
    fields = { ...fields, after: seq, until: written.until, start: undefined };
  }
}

/**
 * Each entry, with the table as it is after it. The next entry changes that view.
 * @param {AsyncIterable<Entry> | Entry[]} entries @returns {AsyncGenerator<[Entry, View]>}
 */
export async function* followed(entries) {
  let view;
  for await (const entry of entries) {
    if (entry.type === "start") view = copyOf(entry.view);
    if (view && isEvent(entry)) fold(view, entry);
    if (view) yield [entry, view];
  }
}

/** @param {Entry} entry @returns {entry is TableEvent} */
export function isEvent(entry) {
  return !["start", "proof", "end"].includes(entry.type);
}

/**
 * The events after one seq, up to another. There is a `start` if the record begins later than that, because the viewer
 * came later, or the dealer no longer keeps the older events or cannot read them.
 * @param {Sender} sender @param {string} table @param {number} after @param {number} until
 */
export async function readRecord(sender, table, after, until) {
  /** @type {{start?: Start, events: TableEvent[]}} */
  const read = { events: [] };
  for await (const { entries } of recordPages(sender, { table, after }, until)) {
    for (const entry of entries) {
      if (entry.type === "start") Object.assign(read, { start: entry, events: [] });
      else if (isEvent(entry) && entry.seq <= until) read.events.push(entry);
    }
  }
  return read;
}
