// The table's log of moves, chat and verdicts. It is saved in the browser, and after a reload, a closed tab or a long
// disconnection it reads what it missed from the dealer's record.

/** @import {Client} from "../client/client.js" */
/** @import {SessionData, Start, Verdict, View} from "../client/protocol.js" */
/** @import {Moment} from "../history/moments.js" */
/** @import {TableEvent} from "../types.js" */
/** @import {Phrase} from "./narration.js" */
import { Autosave } from "../autosave.js";
import { readRecord } from "../client/record.js";
import { placeAfter } from "../client/view.js";
import { verdictHeading } from "../dialogs/fairness.js";
import { moments } from "../history/moments.js";
import { Shelf } from "../storage.js";
import { nameOf } from "./naming.js";
import { endOfHand, narrate } from "./narration.js";
import { LAPSED, lapses, narrateUndo } from "./undo_words.js";

/** @typedef {{id: number, kind: string, phrases: Phrase[], speaker?: string}} LogLine */
/** @typedef {{by: number, phrases: Phrase[]}} LastMove The latest deal or move, which is what an undo takes back. */

const LINES_KEPT = 200;
const VERDICTS_KEPT = 20;
/** After a longer absence than this many events, only the chat among the latest of them is read. */
const EVENTS_CAUGHT_UP = 2000;
const SAVE_MS = 1000;
/** A player has one at each table as it watched, and one as it played, in whichever seat. */
const logs = new Shelf("log", 8);

export class Log {
  /** @type {LogLine[]} */
  lines = [];
  /** The verdicts, latest first. @type {Verdict[]} */
  verdicts = [];
  /** @type {LastMove | null} */
  lastMove = null;
  /** Whether someone has spoken since the log was last open. */
  unread = false;
  /** Whether the saved log was of a history that the dealer has lost since. Only its verdicts are kept. */
  wentBack = false;
  /** The last event that the log has had, and the view after it. @type {{seq: number, view: View} | null} */
  #reached = null;
  /** While missed events are being read, what must be written after them. @type {(() => unknown)[] | null} */
  #held = null;
  #saving = new Autosave(() => this.#save(), SAVE_MS);
  #table;
  #key;
  /** @type {number} */
  #viewer;
  #name;
  #generation;

  /** @param {SessionData} session @param {string} name the viewer's */
  constructor({ table, player, seat, place: viewer, generation }, name) {
    this.#table = table;
    this.#viewer = viewer;
    this.#name = name;
    this.#generation = generation;
    this.#key = [table, player, seat === null].join(".");
    const kept = logs.get(this.#key);
    if (kept?.name === name) {
      this.verdicts = kept.verdicts;
      this.wentBack = (kept.generation ?? "") !== generation;
      if (this.wentBack) return;
      [this.lines, this.lastMove, this.#reached, this.#viewer] = [kept.lines, kept.move, kept.reached, kept.viewer];
    }
  }

  /** The verdict to display. It is that of the viewer's latest round, unless an earlier one failed. */
  get verdict() {
    return this.verdicts.find(({ status }) => status === "failed") ?? this.verdicts.find(({ bystander }) => !bystander);
  }

  /** @param {Omit<Moment, "viewer">} moment */
  add(moment) {
    this.#inOrder(() => this.#narrate(moment));
  }

  /**
   * Write the events that came between the log's last one and this view.
   * @param {Client} client @param {number} seq @param {View} view @param {Promise<void>} [ready] is awaited first
   * @returns {Promise<TableEvent[]>} those events
   */
  catchUp(client, seq, view, ready) {
    const place = client.session?.place ?? this.#viewer;
    return new Promise((resolve) =>
      this.#inOrder(async () => {
        const reached = this.#reached;
        /** @type {(() => unknown)[]} */
        const held = [];
        this.#held = held;
        await ready;
        resolve(reached ? await this.#writeMissed(client, reached, seq, view) : []);
        this.#reached = { seq, view };
        this.#viewer = place;
        this.#held = null;
        for (const write of held) this.#inOrder(write);
        this.#saving.soon();
      }),
    );
  }

  /** @param {Verdict} verdict */
  addVerdict(verdict) {
    /** @param {Verdict} each */
    const sameRound = ({ round, generation = "" }) => round === verdict.round && generation === verdict.generation;
    if (this.verdicts.some((each) => sameRound(each) && each.status === verdict.status)) return;
    const others = this.verdicts.filter((each) => !sameRound(each));
    this.verdicts = [verdict, ...others].filter(({ status }, at) => at < VERDICTS_KEPT || status === "failed");
    const fingerprint = verdict.shuffles.at(-1)?.fingerprint;
    const words = verdictHeading(verdict, this.#generation);
    this.#inOrder(() => this.#write(verdict.status, [words, fingerprint ? ` ${fingerprint}` : ""]));
    this.#saving.now();
  }

  close() {
    this.#saving.close();
  }

  /** @param {() => unknown} write */
  #inOrder(write) {
    if (this.#held) this.#held.push(write);
    else write();
  }

  /** @param {Client} client @param {{seq: number, view: View}} from @param {number} seq @param {View} latest */
  async #writeMissed(client, from, seq, latest) {
    const after = Math.max(from.seq, seq - EVENTS_CAUGHT_UP);
    const read = await readRecord(client, this.#table, after, seq).catch(() => null);
    if (!read || read.start || after > from.seq) {
      this.lastMove = null;
      this.#write("rule", ["Some of what happened while you were away is left out"]);
    }
    const events = read?.events ?? [];
    this.#viewer = read?.start?.place ?? this.#viewer;
    /** @type {Start | false} */
    const start = read?.start ?? (after === from.seq && { type: "start", table: this.#table, place: null, ...from });
    if (start) for await (const moment of moments([start, ...events])) this.#narrate(moment);
    for (const event of start ? [] : events.filter(({ type }) => type === "said")) {
      this.#narrate({ event, before: latest, view: latest, leavers: [] });
    }
    return events;
  }

  /** @param {Omit<Moment, "viewer">} moment */
  #narrate({ event, before, view: after, leavers }) {
    this.#reached = { seq: event.seq, view: after };
    this.#saving.soon();
    if (event.type === "reseated") this.#viewer = placeAfter(event, this.#viewer);
    if (event.type === "renamed" && event.place === this.#viewer) this.#name = event.name;
    /** @param {number} place */
    const name = (place) => nameOf(after.people, this.#viewer, place);
    if (event.type === "went_away" && event.place === this.#viewer) return;
    if (event.type === "said" && event.text) {
      const speaker = event.by === this.#viewer ? "You" : name(event.by);
      this.#write("chat", [event.text], speaker + (event.to ? ", privately" : ""));
      this.unread ||= event.by !== this.#viewer;
      return;
    }
    const phrases =
      narrateUndo(event, before, this.lastMove, name) ?? narrate(event, before, after, this.#viewer, leavers);
    this.#write("move", phrases);
    if (event.type === "dealt" || event.type === "moved") this.lastMove = { by: event.by, phrases };
    if (lapses(event, before, after)) this.#write("move", [LAPSED]);
    this.#write("rule", endOfHand(before, after));
  }

  #save() {
    const { lines, verdicts, lastMove: move } = this;
    const reached = this.#reached && { ...this.#reached, view: { ...this.#reached.view, sheet: [] } }; // No line needs it.
    const position = { reached, viewer: this.#viewer, generation: this.#generation };
    logs.set(this.#key, { name: this.#name, lines, verdicts, move, ...position });
  }

  /** @param {string} kind @param {Phrase[]} phrases @param {string} [speaker] */
  #write(kind, phrases, speaker) {
    if (!phrases.length) return;
    this.lines.push({ id: (this.lines.at(-1)?.id ?? 0) + 1, kind, phrases, speaker });
    this.lines.splice(0, this.lines.length - LINES_KEPT);
  }
}
