// Follows a record, and gives each event with its words and the table around it.

/** @import {Entry, Person, TableEvent, View} from "../client/protocol.js" */
/** @import {Phrase} from "../table/narration.js" */
import { copyOf, fold } from "../client/view.js";
import { leaversAfter } from "../table/leavers.js";
import { narrate } from "../table/narration.js";

/**
 * `viewer` is -1 before the viewer took its place. An event that is no part of the play has no phrases.
 * @typedef {{event: TableEvent, phrases: Phrase[], before: View, view: View, viewer: number, leavers: Person[]}} Moment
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

/** @param {AsyncIterable<Entry>} entries @returns {AsyncGenerator<Moment>} */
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
    const isPlay = !NOT_PLAY.includes(event.type) && !("place" in event && event.place >= view.seats);
    const words = () =>
      event.type === "undone"
        ? ["The last move is taken back"]
        : narrate(event, before, /** @type {View} */ (view), viewer, leavers);
    yield { event, phrases: isPlay ? words() : [], before, view, viewer, leavers };
  }
}
