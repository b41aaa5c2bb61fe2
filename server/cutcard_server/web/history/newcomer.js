// Begins a newcomer's log with what led to the present.

/** @import {TableController} from "../table/table_controller.js" */
import { PastReader } from "../client/past.js";
import { endOfHand } from "../table/narration.js";
import { moments, playInWords } from "./moments.js";

const RECENT_EVENTS = 300;
const MOST_LINES = 100;

/**
 * Put the latest moves before the log's first line, unless the log already had lines. Live events are not held up.
 * @param {TableController} controller @param {Promise<void>} layoutLoaded the game's layout words some of the moves
 */
export async function tellWhatLedHere(controller, layoutLoaded) {
  const { token, seq, view, log } = controller;
  await null; // A watcher who has just taken a seat is given its old log in this same task.
  const untouched = view.state ? !view.state.hand : view.fresh && view.round <= 1;
  if (log.lines.length || untouched) return;
  await layoutLoaded;
  /** @type {Omit<(typeof log.lines)[number], "id">[]} */
  const lines = [];
  /** @param {PastReader} reader */
  const read = async (reader) => {
    const entries = reader.known(token, Math.max(0, seq - RECENT_EVENTS));
    for await (const moment of moments(entries)) {
      if (moment.event.seq > seq) break;
      lines.push(
        { kind: "move", phrases: playInWords(moment) },
        { kind: "rule", phrases: endOfHand(moment.before, moment.view) },
      );
    }
  };
  await PastReader.use(controller, read).catch(() => lines.splice(0));
  const kept = lines.filter(({ phrases }) => phrases.length).slice(-MOST_LINES);
  log.lines.unshift(...kept.map((line, index) => ({ ...line, id: index - kept.length - 1 })));
  controller.draw();
}
