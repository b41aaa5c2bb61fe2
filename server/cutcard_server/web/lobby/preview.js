// What the join page knows of a table before joining it. It comes from the table's public record.

/** @import {Client} from "../client/client.js" */
/** @import {Admission} from "../client/protocol.js" */
import { REFEREE } from "../client/protocol.js";
import { emptySeatCount, isClosedTournament, personAt } from "../client/view.js";
import { cautionsOf } from "../table/cautions.js";
import { titleOf } from "../words.js";

/** A record begins at its oldest event, and each page is costly, so a long one is not read to its end. */
const PAGES_READ = 3;

/**
 * @typedef {object} Preview
 * @property {string} about The game, and who opened the table.
 * @property {string[]} cautions
 * @property {Record<string, any>} options
 * @property {Admission} access
 * @property {boolean} closed Whether it is a tournament that takes no more players.
 * @property {number} free How many seats are empty.
 * @property {boolean} current Whether the whole record was read. If not, `options`, `access` and `free` may have changed.
 */

/**
 * It is refused with `not_allowed` if the player may not come in.
 * @param {Client} client @param {string} table @param {string} player @returns {Promise<Preview>}
 */
export async function previewOf(client, table, player) {
  /** @type {Preview} */
  const preview = { about: "", cautions: [], options: {}, access: "open", closed: false, free: 0, current: false };
  /** @type {number | undefined} */
  let after;
  for (let pages = 0; pages < PAGES_READ && !preview.current; pages++) {
    const page = await client.send({ type: "record", table, player, after });
    for (const entry of page.entries ?? []) {
      if (entry.type === "start") {
        const { view } = entry;
        const host = personAt(view, view.host);
        const title = titleOf(view) + (view.state?.tournament ? " tournament" : "");
        preview.about = title + (host ? `, opened by ${host.name}` : "");
        preview.cautions = cautionsOf(view);
        preview.closed = isClosedTournament(view.state);
        preview.options = view.options;
        preview.access = view.access;
        preview.free = emptySeatCount(view);
      } else if (entry.type === "options_changed") preview.options = entry.options;
      else if (entry.type === "joined" && entry.place < REFEREE) preview.free -= 1;
      else if (entry.type === "left" && entry.place < REFEREE) preview.free += 1;
      else if (entry.type === "access_changed") preview.access = entry.access;
      else if (entry.type === "state_changed") preview.closed = isClosedTournament(entry.state);
    }
    preview.current = !page.more;
    after = page.seq;
  }
  return preview;
}
