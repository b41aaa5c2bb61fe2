// Controls the table screen. It holds the displayed view and the viewer's choices, and sends the viewer's commands.

/** @import {Child} from "../dom.js" */
/** @import {Client} from "../client/client.js" */
/** @import {Command, Legal, Person, SessionData, Verdict, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { turnSeconds } from "../client/turn_clock.js";
import { copyOf, hasStandIn, personAt, placeAfter } from "../client/view.js";
import { inviteDialog } from "../dialogs/links.js";
import { render } from "../dom.js";
import { countVerdict } from "../fairness/evening.js";
import { CardCommands } from "../free/card_commands.js";
import { tellWhatLedHere } from "../history/newcomer.js";
import { handOrder } from "../layouts/catalog.js";
import { layoutOf, loadLayout } from "../layouts/layouts.js";
import { saveSeatOf } from "../lobby/saved_seats.js";
import { SeatRequest } from "../lobby/seat_request.js";
import { showWaiting } from "../taps.js";
import { refusalOf } from "../words.js";
import { animateCards } from "./card_animation.js";
import { dropUnsentChat, sayAgain, unsentChat } from "./chat.js";
import { watchDrags } from "./drag.js";
import { EventQueue } from "./event_queue.js";
import { HandSelection } from "./hand_selection.js";
import { Hints } from "./hints.js";
import { leaversAfter, stillNamed } from "./leavers.js";
import { Log } from "./log.js";
import { nameOf } from "./naming.js";
import { PendingCommands } from "./pending_commands.js";
import { RecentMoves } from "./recent_moves.js";
import { afterRender, screen } from "./screen.js";
import { watchShortcuts } from "./shortcuts.js";
import { TermsNotice } from "./terms_notice.js";
import { LAPSED, lapses } from "./undo_words.js";

/** @typedef {(controller: TableController) => {title: string, body: Child, onDismiss?: () => unknown}} Dialog */

const REFUSAL_MS = 6000;
const CLOCK_TICK_MS = 250;
const WENT_BACK = "The dealer was restored from a backup, so the table has gone back. Have another look.";

export class TableController {
  /** @type {Dialog | null} */
  dialog = null;
  /** The amount chosen for this turn, or null until one is chosen. @type {number | null} */
  amount = null;
  refusal = "";
  online = true;
  logOpen = false;
  /** Whether a game's deal is being shown. Until it ends, the displayed state is still that of the previous turn. */
  dealing = false;
  /** The announcement that the table has paused for, if any. @type {TableEvent | null} */
  announcement = null;
  /** The same, until the next state comes. The displayed state is older than it. @type {TableEvent | null} */
  interlude = null;
  /** A dialog that belongs to this turn, and closes with it. @type {Dialog | null} */
  #turnDialog = null;
  /** The size of the table area in pixels. */
  area = { width: 0, height: 0 };
  /** Those whose names stay with the seats that they left. @type {Person[]} */
  leavers = [];
  moves = new RecentMoves();
  hints = new Hints(this);
  pending = new PendingCommands(() => this.draw());
  #answered = -1;
  #levelSecondDrawn = 0;
  #refusalTimer = 0;
  #closing = new AbortController();
  #page;
  #client;
  /** The client keeps this current. */
  #session;
  #eventQueue;
  #cardCommands;
  /** The seq of the displayed view. */
  #shownSeq;

  /** @param {HTMLElement} page @param {Client} client @param {boolean} inviting */
  constructor(page, client, inviting) {
    this.#page = page;
    this.#client = client;
    this.#session = /** @type {SessionData} */ (client.session);
    const { table, token, player, seat, place, generation, view } = this.#session;
    this.table = table;
    this.token = token;
    this.player = player;
    this.generation = generation;
    this.seat = seat;
    this.place = place;
    /** The displayed view. It lags behind the session's view while cards are being animated. */
    this.view = structuredClone(view);
    this.#shownSeq = this.#session.seq;
    this.#cardCommands = view.game ? null : new CardCommands(client, place);
    this.layout = layoutOf(view);
    const name = this.person(place)?.name ?? "";
    this.log = new Log(this.#session, name);
    this.selection = new HandSelection(table);
    this.#eventQueue = new EventQueue(
      (event, after, speed) => this.#show(event, after, speed),
      () => this.draw(),
    );
    if (inviting) this.dialog = inviteDialog;
    saveSeatOf(this.#session);
    this.seatRequest = new SeatRequest(this, client);
    this.terms = new TermsNotice(this);

    const { signal } = this.#closing;
    const clock = setInterval(() => this.#clockHasMoved() && this.draw(), CLOCK_TICK_MS);
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.area = { width: contentRect.width, height: contentRect.height };
      this.draw();
    });
    signal.addEventListener("abort", () => {
      clearInterval(clock);
      sizes.disconnect();
    });
    watchDrags(this, signal);
    watchShortcuts(this, signal);
    if (this.log.wentBack) {
      dropUnsentChat(table);
      this.refuse(WENT_BACK);
    }
    const unsent = unsentChat(table);
    const layoutLoaded = this.#loadLayout();
    tellWhatLedHere(this, layoutLoaded);
    this.#catchUp(layoutLoaded).then((missed) => sayAgain(this, unsent, missed));
    this.draw();
    sizes.observe(/** @type {Element} */ (page.querySelector(".table-area")));
  }

  get hand() {
    return `hand:${this.seat}`;
  }

  /** The seq of the latest event that has arrived. The displayed view may be behind it. */
  get seq() {
    return this.#session.seq;
  }

  /** The game's turn in the latest event that has arrived. */
  get latestTurn() {
    return this.#session.view.state?.turn ?? 0;
  }

  get blocked() {
    return this.#client.blocked;
  }

  /** The limits that the dealer announced. */
  get limits() {
    return this.#client.limits;
  }

  get hosting() {
    return this.view.host === this.place;
  }

  /** The seat to act, if any. */
  get turn() {
    return this.dealing ? null : (this.view.state?.to_act ?? null);
  }

  /**
   * The viewer's legal actions. There are none once it has acted in this turn, or while the displayed view is behind.
   * @returns {Legal[]}
   */
  get legal() {
    const { state } = this.view;
    if (!state || state.turn === this.#answered || state.turn !== this.latestTurn) return [];
    return hasStandIn(this.view, this.place) ? [] : (state.legal ?? []);
  }

  /** The seconds left on the turn clock, or null if it is not running. */
  get secondsLeft() {
    const { dueAt, view } = this.#session;
    if (!dueAt || !this.online || this.turn === null || this.person(this.turn)?.bot) return null;
    if (!turnSeconds(this.view) || view.state?.turn !== this.view.state?.turn) return null;
    return Math.min(turnSeconds(this.view), Math.max(0, (dueAt - performance.now()) / 1000));
  }

  /** The time left in the tournament's level, or null if the level has no clock. */
  get levelMsLeft() {
    const { levelEndsAt, view } = this.#session;
    if (levelEndsAt === null) return view.state?.tournament?.left_ms ?? null;
    return Math.max(0, levelEndsAt - performance.now());
  }

  /** @param {number | null} place */
  person(place) {
    return personAt(this.view, place);
  }

  /** @param {number} place */
  name(place) {
    return nameOf(this.view.people, this.place, place, this.leavers);
  }

  /** @param {string} name */
  pile(name) {
    return Object.hasOwn(this.view.piles, name) ? this.view.piles[name] : [];
  }

  draw() {
    if (this.#closing.signal.aborted) return;
    this.selection.update(this.pile(this.hand), this.view.shown[this.hand] ?? 0, handOrder(this.view));
    this.hints.update();
    render(this.#page, screen(this), () => this.draw());
    afterRender(this, this.#page);
  }

  /** @param {Dialog | null} dialog */
  open(dialog) {
    this.dialog = dialog;
    this.draw();
  }

  /** Open a dialog that closes when the viewer has acted, or the turn is over. @param {Dialog} dialog */
  ask(dialog) {
    this.#turnDialog = dialog;
    this.open(dialog);
  }

  /**
   * Send a command. A refusal is shown to the viewer instead of being thrown. While a command is unanswered, the same
   * command is not sent again.
   * @param {Command} command @returns {Promise<boolean>} whether it was accepted
   */
  async send(command) {
    if (this.pending.has(command)) return false;
    const sent = this.#cardCommands?.covers(command)
      ? this.#cardCommands.send(command, this.#shownSeq)
      : this.#client.send(command);
    const reply = showWaiting(this.pending.add(command, sent));
    this.refuse("");
    try {
      await reply;
      this.draw();
      return true;
    } catch (error) {
      this.refuse(refusalOf(error));
      return false;
    }
  }

  /** Send a command and return its reply, or throw its refusal. @param {Command} command */
  request(command) {
    return this.#client.send(command);
  }

  /**
   * Act in the displayed turn.
   * @param {string} action @param {{amount?: number, cards?: string[], choice?: string}} [details]
   */
  async act(action, details) {
    const turn = this.view.state?.turn ?? -1;
    this.#answered = turn;
    if (this.dialog === this.#turnDialog) this.dialog = null;
    this.selection.arrived = [];
    this.terms.played();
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
    this.#cardCommands?.add(event);
    this.#eventQueue.add(event, copyOf(this.#session.view));
    this.seatRequest.update();
    if (event.type === "noted" || event.type === "renamed") saveSeatOf(this.#session);
  }

  /** Jump to the session's current view, after a reconnection that skipped events. */
  refresh() {
    this.#eventQueue.flush();
    this.dealing = false;
    this.announcement = this.interlude = null;
    this.#moveTo(this.#session.place);
    this.leavers = stillNamed(this.leavers, this.view, this.#session.view);
    this.view = structuredClone(this.#session.view);
    this.#shownSeq = this.#session.seq;
    this.#cardCommands?.skipTo(this.#shownSeq);
    this.#catchUp();
    this.seatRequest.update();
    this.draw();
  }

  /**
   * Close this screen, and open one for the place that the client has changed to, or for a table that has gone back. In
   * that case nothing is carried over that was known by its seq, its turn or its hand.
   */
  handOver() {
    this.#eventQueue.flush();
    this.close();
    const next = new TableController(this.#page, this.#client, false);
    const { lines, verdicts, unread } = this.log;
    next.log.verdicts = verdicts;
    if (next.generation === this.generation) {
      Object.assign(next.log, { lines, unread });
      next.leavers = stillNamed(this.leavers, this.view, next.view);
    } else next.refuse(WENT_BACK);
    next.logOpen = this.logOpen;
    next.draw();
    return next;
  }

  /** @param {Verdict} verdict */
  showVerdict(verdict) {
    this.log.addVerdict(verdict);
    countVerdict(this, verdict);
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

  async #loadLayout() {
    if (!this.view.game) return;
    this.layout = await loadLayout(this.view.game);
    this.draw();
  }

  /**
   * Read the events that led to the displayed view, and that this page was not shown.
   * @param {Promise<void>} [layoutLoaded] the game's layout words some of them
   */
  async #catchUp(layoutLoaded) {
    const { seq } = this.#session;
    if (!this.view.game) this.moves.load(this.#client, seq, this.view).then(() => this.draw());
    const missed = await this.log.catchUp(this.#client, seq, this.view, layoutLoaded);
    this.draw();
    return missed;
  }

  /** @param {number} place */
  #moveTo(place) {
    if (place === this.place) return;
    this.place = this.seat = place;
    if (this.#cardCommands) this.#cardCommands.place = place;
  }

  #clockHasMoved() {
    const before = this.#levelSecondDrawn;
    this.#levelSecondDrawn = Math.ceil((this.levelMsLeft ?? 0) / 1000);
    return this.secondsLeft !== null || this.#levelSecondDrawn !== before;
  }

  /**
   * @param {TableEvent} event
   * @param {View} after
   * @param {number} speed 0 for no motion
   * @returns {number} the ms to wait before the next event
   */
  #show(event, after, speed) {
    if (this.#closing.signal.aborted) return 0;
    const before = this.view;
    this.view = after;
    this.#shownSeq = event.seq;
    this.announcement = event.pause_ms ? event : null;
    this.interlude = event.type === "state_changed" ? null : (this.announcement ?? this.interlude);
    if (event.type === "reseated") this.#moveTo(placeAfter(event, this.place));
    if (lapses(event, before, after) && this.log.lastMove?.by === this.place) this.refuse(`${LAPSED}.`);
    this.leavers = leaversAfter(this.leavers, event, before, after);
    this.log.add({ event, before, view: after, leavers: this.leavers });
    if (!after.game) this.moves.add(event);
    if (after.game) this.dealing = event.type === "dealt" || (this.dealing && event.type !== "state_changed");
    if (before.state?.turn !== after.state?.turn) {
      this.amount = null;
      if (this.dialog === this.#turnDialog) this.dialog = null;
      this.selection.picked.clear();
    }
    if (!speed || !event.steps?.length) return 0;
    return (
      animateCards(event, before, speed, () => this.draw()) + (this.layout.pauseAfter?.(event, after) ?? 0) / speed
    );
  }
}
