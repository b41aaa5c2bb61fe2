// Saves a table's record, as it is or in a format that its game offers.

/** @import {Download} from "../types.js" */
import { PastReader } from "../client/past.js";
import { copyOf, fold } from "../client/view.js";
import { download } from "../download.js";

/** The same lines as `cutcard export` writes. @type {Download} */
export const RECORD = {
  label: "Download the record",
  ending: "jsonl",
  writer: () => ({ follow: (entry) => `${JSON.stringify(entry)}\n` }),
};

/**
 * @param {{table: string, token: string, player?: string}} place @param {Download} format
 * @returns {Promise<string>} what the viewer should know about the file, if anything
 */
export function saveRecord({ table, token, player }, format) {
  return PastReader.use({ table, player }, async (reader) => {
    const writer = format.writer();
    const parts = [];
    let view;
    for await (const entry of reader.record(token)) {
      if (entry.type === "start") view = copyOf(entry.view);
      else if (view && entry.type !== "proof" && entry.type !== "end") fold(view, entry);
      if (view) parts.push(writer.follow(entry, view));
    }
    if (parts.some(Boolean)) download(`cutcard-${table}.${format.ending}`, parts, "application/octet-stream");
    return writer.remark?.() ?? "";
  });
}
