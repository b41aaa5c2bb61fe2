// Reads a table's past from its record.

/** @import {Command, Ok, Start, TableEvent} from "./protocol.js" */
/** @typedef {{send: (command: Command) => Promise<Ok>}} Sender */

/**
 * The pages of a record, each fetched when it is needed, until one reaches the seq `until`.
 * @param {Sender} sender @param {{table: string, after?: number} & Record<string, unknown>} fields of the first `record`
 */
export async function* recordPages(sender, fields, until = Infinity) {
  while ((fields.after ?? -1) < until) {
    const { entries = [], seq = 0, more = false } = await sender.send({ type: "record", ...fields });
    yield { entries, more };
    if (!more || seq <= (fields.after ?? -1)) return;
    fields = { ...fields, after: seq, start: undefined };
  }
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
      else if (entry.type !== "proof" && entry.type !== "end" && entry.seq <= until) read.events.push(entry);
    }
  }
  return read;
}
