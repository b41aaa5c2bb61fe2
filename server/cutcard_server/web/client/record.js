// Reads a stretch of a table's past from its record.

/** @import {Command, Ok, Start, TableEvent} from "./protocol.js" */

/**
 * The events after one seq, up to another. There is a `start` if the record begins later than that, because the viewer
 * came later, or the dealer no longer keeps the older events or cannot read them.
 * @param {(command: Command) => Promise<Ok>} request
 * @param {string} table @param {number} after @param {number} until
 */
export async function readRecord(request, table, after, until) {
  /** @type {{start?: Start, events: TableEvent[]}} */
  const read = { events: [] };
  while (after < until) {
    const page = await request({ type: "record", table, after });
    for (const entry of page.entries ?? []) {
      if (entry.type === "start") Object.assign(read, { start: entry, events: [] });
      else if (entry.type !== "proof" && entry.type !== "end" && entry.seq <= until) read.events.push(entry);
    }
    after = page.more && page.seq && page.seq > after ? page.seq : until;
  }
  return read;
}
