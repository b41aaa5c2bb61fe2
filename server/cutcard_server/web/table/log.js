// The table's log of moves, chat and verdicts. It is saved in the tab, so it survives a reload.

import { statusOf } from "../dialogs/fairness.js";
/** @import {Person, Verdict, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
/** @import {Phrase} from "./narration.js" */
import { tab, tokenOfTab } from "../storage.js";
import { nameOf } from "./naming.js";
import { narrate } from "./narration.js";

/** @typedef {{id: number, kind: string, phrases: Phrase[], speaker?: string}} LogLine */

const LINES_KEPT = 200;
const VERDICTS_KEPT = 20;

export class Log {
  /** @type {LogLine[]} */
  lines;
  /** The verdicts, latest first. @type {Verdict[]} */
  verdicts;
  /** Whether someone has spoken since the log was last open. */
  unread = false;
  #table;
  #viewer;

  /** @param {string} table @param {number} viewer */
  constructor(table, viewer) {
    const kept = tab.get(`log.${table}`, { viewer, lines: [], verdicts: [] });
    this.lines = kept.viewer === viewer ? kept.lines : [];
    this.verdicts = kept.viewer === viewer ? kept.verdicts : [];
    this.#table = table;
    this.#viewer = viewer;
    addEventListener("pagehide", this.#save);
  }

  /** The verdict to display. It is the latest one, unless an earlier round failed. */
  get verdict() {
    return this.verdicts.find(({ status }) => status === "failed") ?? this.verdicts.at(0);
  }

  /** @param {TableEvent} event @param {View} before @param {View} after @param {Person[]} leavers */
  add(event, before, after, leavers) {
    if (event.type === "said" && event.text) {
      const name = nameOf(after.people, this.#viewer, event.by);
      this.#write("chat", [event.text], (name === "you" ? "You" : name) + (event.to ? ", privately" : ""));
      this.unread ||= event.by !== this.#viewer;
    } else this.#write("move", narrate(event, before, after, this.#viewer, leavers));
    if (after.state?.winnings && !before.state?.winnings) this.#write("rule", [`End of hand ${after.state.hand}`]);
  }

  /** @param {Verdict} verdict */
  addVerdict(verdict) {
    const others = this.verdicts.filter(({ round }) => round !== verdict.round);
    if (this.verdicts.some(({ round, status }) => round === verdict.round && status === verdict.status)) return;
    this.verdicts = [verdict, ...others].filter(({ status }, at) => at < VERDICTS_KEPT || status === "failed");
    const fingerprint = verdict.shuffles.at(-1)?.fingerprint;
    this.#write(verdict.status, [
      `Round ${verdict.round}: ${statusOf(verdict).short.toLowerCase()}`,
      fingerprint ? ` ${fingerprint}` : "",
    ]);
  }

  close() {
    this.#save();
    removeEventListener("pagehide", this.#save);
  }

  #save = () => {
    const { lines, verdicts } = this;
    if (tokenOfTab(this.#table)) tab.set(`log.${this.#table}`, { viewer: this.#viewer, lines, verdicts });
  };

  /** @param {string} kind @param {Phrase[]} phrases @param {string} [speaker] */
  #write(kind, phrases, speaker) {
    if (!phrases.length) return;
    this.lines.push({ id: (this.lines.at(-1)?.id ?? 0) + 1, kind, phrases, speaker });
    this.lines.splice(0, this.lines.length - LINES_KEPT);
  }
}
