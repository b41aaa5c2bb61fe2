// What the join page knows of a table before joining it. It comes from the table's public record.

/** @import {Client} from "../client/client.js" */
/** @import {View} from "../client/protocol.js" */
import { isEvent, recordPages } from "../client/record.js";
import { copyOf, fold, personAt } from "../client/view.js";

/** A record begins at its oldest event, and each page is costly, so a long one is not read to its end. */
const PAGES_READ = 3;

/** @typedef {{view: View, opener?: string, current: boolean}} Preview Unless it is `current`, the view is an old one. */

/**
 * It is refused with `not_allowed` if the player may not come in.
 * @param {Client} client @param {string} table @param {string} player
 */
export async function previewOf(client, table, player) {
  /** @type {Preview | null} */
  let preview = null;
  let pages = 0;
  for await (const { entries, more } of recordPages(client, { table, player })) {
    for (const entry of entries) {
      if (entry.type === "start") {
        preview = { view: copyOf(entry.view), opener: personAt(entry.view, entry.view.host)?.name, current: false };
      } else if (preview && isEvent(entry)) fold(preview.view, entry);
    }
    if (preview) preview.current = !more;
    if (++pages === PAGES_READ) break;
  }
  return preview;
}
