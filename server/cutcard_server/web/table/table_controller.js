// The viewer's time at one table: what is on show, what is picked, and the commands sent.

import { inviteSheet } from "../dialogs/links.js";
/** @import {Child} from "../dom.js" */
/** @import {Client} from "../client/client.js" */
/** @import {Command, Legal, SessionData, Verdict, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { render } from "../dom.js";
import { layoutOf } from "../games/layouts.js";
import { saveSeat } from "../storage.js";
import { refusalOf, titleOf } from "../words.js";
import { animateCards } from "./card_animation.js";
import { watchDrags } from "./drag.js";
import { EventQueue } from "./event_queue.js";
import { HandSelection } from "./hand_selection.js";
import { Log } from "./log.js";
import { nameOf } from "./naming.js";
import { afterRender, screen } from "./screen.js";

/** @typedef {(controller: TableController) => {title: string, body: Child}} Dialog */

const REFUSAL_MS = 6000;
const CLOCK_TICK_MS = 250;

export class TableController {
  /** @type {Dialog | null} */
  dialog = null;
  /** What is being chosen for this turn; null is the least. @type {number | null} */
  amount = null;
  refusal = "";
  online = true;
  logOpen = false;
  /** A game's cards are going out, so the state on show is that of the turn before. */
  dealing = false;
  /** A watcher is leaving in order to sit down. */
  wantsSeat = false;
  /** The felt's size in pixels. */
  area = { width: 0, height: 0 };
  #answered = -1;
  #refusalTimer = 0;
  #closing = new AbortController();
  #page;
  #client;
  /** The client keeps this current. */
  #session;
  #eventQueue;

  /** @param {HTMLElement} page @param {Client} client @param {boolean} inviting */
  constructor(page, client, inviting) {
    this.#page = page;
    this.#client = client;
    this.#session = /** @type {SessionData} */ (client.session);
    const { table, token, seat, place, view } = this.#session;
    this.table = table;
    this.token = token;
    this.seat = seat;
    this.place = place;
    /** The table as it is on show, which trails the dealer's while cards are in the air. */
    this.view = structuredClone(view);
    this.layout = layoutOf(view);
    this.log = new Log(table, place);
    this.selection = new HandSelection(table, this.layout.order);
    this.#eventQueue = new EventQueue(
      (event, after, speed) => this.#show(event, after, speed),
      () => this.draw(),
    );
    if (inviting) this.dialog = inviteSheet;
    saveSeat({ table, token, name: this.person(place)?.name ?? "", title: titleOf(view) });

    const { signal } = this.#closing;
    const clock = setInterval(() => this.secondsLeft !== null && this.draw(), CLOCK_TICK_MS);
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.area = { width: contentRect.width, height: contentRect.height };
      this.draw();
    });
    signal.addEventListener("abort", () => {
      clearInterval(clock);
      sizes.disconnect();
    });
    watchDrags(this, signal);
    this.draw();
    sizes.observe(/** @type {Element} */ (page.querySelector(".table-area")));
  }

  get hand() {
    return `hand:${this.seat}`;
  }

  get hosting() {
    return this.view.host === this.place;
  }

  /** The seat to act, if any. */
  get turn() {
    return this.dealing ? null : (this.view.state?.to_act ?? null);
  }

  /** What the viewer may do now: nothing once it has answered, or while the table on show is behind. @returns {Legal[]} */
  get legal() {
    const { state } = this.view;
    if (!state || state.turn === this.#answered || state.turn !== this.#session.view.state?.turn) return [];
    return state.legal ?? [];
  }

  /** What the turn clock has left, or null if none is running. */
  get secondsLeft() {
    const { dueAt, view } = this.#session;
    if (!dueAt || !this.online || this.turn === null || this.person(this.turn)?.bot) return null;
    if (!view.options.clock_s || view.state?.turn !== this.view.state?.turn) return null;
    return Math.max(0, (dueAt - performance.now()) / 1000);
  }

  /** @param {number | null} place */
  person(place) {
    return this.view.people.find((person) => person.place === place);
  }

  /** @param {number} place */
  name(place) {
    return nameOf(this.view.people, this.place, place);
  }

  /** @param {string} name */
  pile(name) {
    return Object.hasOwn(this.view.piles, name) ? this.view.piles[name] : [];
  }

  draw() {
    if (this.#closing.signal.aborted) return;
    this.selection.update(this.pile(this.hand), this.view.shown[this.hand] ?? 0);
    render(this.#page, screen(this));
    afterRender(this, this.#page);
  }

  /** @param {Dialog | null} dialog */
  open(dialog) {
    this.dialog = dialog;
    this.draw();
  }

  /** A refusal is shown, not thrown. @param {Command} command @returns {Promise<boolean>} whether it was taken */
  async send(command) {
    this.refuse("");
    try {
      await this.#client.send(command);
      return true;
    } catch (error) {
      this.refuse(refusalOf(error));
      return false;
    }
  }

  /** Answer the turn on show. @param {string} action @param {{amount?: number, cards?: string[], choice?: string}} [details] */
  async act(action, details) {
    const turn = this.view.state?.turn ?? -1;
    this.#answered = turn;
    if (await this.send({ type: "act", action, turn, ...details })) return;
    this.#answered = -1;
    this.draw();
  }

  /** @param {string} words */
  refuse(words) {
    this.refusal = words;
    clearTimeout(this.#refusalTimer);
    if (words) this.#refusalTimer = window.setTimeout(() => this.refuse(""), REFUSAL_MS);
    this.draw();
  }

  /** @param {TableEvent} event one that the client has just folded */
  showEvent(event) {
    this.#eventQueue.add(event, structuredClone(this.#session.view));
  }

  /** Go on from the client's view, after a break. */
  refresh() {
    this.#eventQueue.flush();
    this.dealing = false;
    this.view = structuredClone(this.#session.view);
    this.draw();
  }

  /** @param {Verdict} verdict */
  showVerdict(verdict) {
    this.log.addVerdict(verdict);
    this.draw();
  }

  /** @param {boolean} online */
  connection(online) {
    this.online = online;
    this.draw();
  }

  close() {
    this.#closing.abort();
    this.log.close();
  }

  /** @param {TableEvent} event @param {View} after @param {number} speed 0 for no motion @returns {number} ms on show */
  #show(event, after, speed) {
    if (this.#closing.signal.aborted) return 0;
    const before = this.view;
    this.view = after;
    this.log.add(event, before, after);
    if (after.game) this.dealing = event.type === "dealt" || (this.dealing && event.type !== "state_changed");
    if (before.state?.turn !== after.state?.turn) {
      this.amount = null;
      this.selection.picked.clear();
    }
    if (event.type === "dealt" && this.dialog === inviteSheet) this.dialog = null;
    if (!speed || !event.steps?.length) return 0;
    return (
      animateCards(event, before, speed, () => this.draw()) + (this.layout.pauseAfter?.(event, after) ?? 0) / speed
    );
  }
}
