// Follows a record, and gives each event with the table around it.

/** @import {Entry, Person, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
/** @import {Phrase} from "../table/narration.js" */
import { copyOf, fold } from "../client/view.js";
import { leaversAfter } from "../table/leavers.js";
import { narrate } from "../table/narration.js";

/**
 * `viewer` is -1 before the viewer took its place.
 * @typedef {{event: TableEvent, before: View, view: View, viewer: number, leavers: Person[]}} Moment
 */

const NOT_PLAY = [
  "said",
  "went_away",
  "returned",
  "host_changed",
  "access_changed",
  "admitted",
  "undo_asked",
  "undo_declined",
];

/** @param {AsyncIterable<Entry> | Entry[]} entries @returns {AsyncGenerator<Moment>} */
export async function* moments(entries) {
  /** @type {View | undefined} */
  let view;
  /** @type {Person[]} */
  let leavers = [];
  let viewer = -1;
  for await (const event of entries) {
    if (event.type === "start") [view, viewer] = [copyOf(event.view), event.place ?? -1];
    if (!view || event.type === "start" || event.type === "proof" || event.type === "end") continue;
    const before = view;
    view = copyOf(before);
    fold(view, event);
    leavers = leaversAfter(leavers, event, before, view);
    yield { event, before, view, viewer, leavers };
  }
}

/** An event that is no part of the play has no words here. @param {Moment} moment @returns {Phrase[]} */
export function playInWords({ event, before, view, viewer, leavers }) {
  if (NOT_PLAY.includes(event.type) || ("place" in event && event.place >= view.seats)) return [];
  return event.type === "undone" ? ["The last move is taken back"] : narrate(event, before, view, viewer, leavers);
}
