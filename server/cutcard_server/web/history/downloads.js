// Saves a table's record, as it is or in a format that its game offers.

/** @import {Entry} from "../client/protocol.js" */
/** @import {Download} from "../types.js" */
import { PastReader } from "../client/past.js";
import { followed, recordPages } from "../client/record.js";
import { download } from "../download.js";

/** The same lines as `cutcard export` writes. @type {Download} */
export const RECORD = {
  label: "Download the record",
  ending: "jsonl",
  writer: () => ({ follow: (entry) => `${JSON.stringify(entry)}\n` }),
};

/**
 * @param {{table: string, token: string, player?: string}} place @param {Download} download
 * @returns {Promise<string>} what the viewer should know about the file, if anything
 */
export function saveRecord({ table, token, player }, { ending, format, writer }) {
  return PastReader.use({ table, player }, async (reader) => {
    const { parts, remark } = await (writer
      ? writtenHere(reader.record(token), writer())
      : writtenByDealer(recordPages(reader, { table, token, format })));
    if (parts.some(Boolean)) download(`cutcard-${table}.${ending}`, parts, "application/octet-stream");
    return remark ?? "";
  });
}

/** @param {AsyncIterable<Entry>} entries @param {ReturnType<NonNullable<Download["writer"]>>} writer */
async function writtenHere(entries, writer) {
  const parts = [];
  for await (const [entry, view] of followed(entries)) parts.push(writer.follow(entry, view));
  return { parts, remark: writer.remark?.() };
}

/** @param {ReturnType<typeof recordPages>} pages */
async function writtenByDealer(pages) {
  const parts = [];
  for await (const { text = "" } of pages) parts.push(text);
  return { parts, remark: parts.some(Boolean) ? "" : "You have not seen a hand to its end yet." };
}
