// Follows a record, and gives each event with the table around it.

/** @import {Entry, Person, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
/** @import {Phrase} from "../table/narration.js" */
import { followed, isEvent } from "../client/record.js";
import { copyOf, placeAfter } from "../client/view.js";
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
  "unlisted",
  "renamed",
  "undo_asked",
  "undo_declined",
];

/** @param {AsyncIterable<Entry> | Entry[]} entries @returns {AsyncGenerator<Moment>} */
export async function* moments(entries) {
  /** @type {Person[]} */
  let leavers = [];
  let viewer = -1;
  let before;
  for await (const [event, changing] of followed(entries)) {
    const view = copyOf(changing);
    if (event.type === "start") viewer = event.place ?? -1;
    if (event.type === "reseated") viewer = placeAfter(event, viewer);
    if (before && isEvent(event)) {
      leavers = leaversAfter(leavers, event, before, view);
      yield { event, before, view, viewer, leavers };
    }
    before = view;
  }
}

/** An event that is no part of the play has no words here. @param {Moment} moment @returns {Phrase[]} */
export function playInWords({ event, before, view, viewer, leavers }) {
  if (NOT_PLAY.includes(event.type) || ("place" in event && event.place >= view.seats)) return [];
  return event.type === "undone" ? ["The last move is taken back"] : narrate(event, before, view, viewer, leavers);
}
