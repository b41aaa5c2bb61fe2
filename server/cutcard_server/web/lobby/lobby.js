// The state and commands of the start page and the join page, which are shown until the viewer is at a table.

/** @import {Client} from "../client/client.js" */
/** @import {Command, Listing, Preview} from "../client/protocol.js" */
/** @import {SavedSeat} from "../storage.js" */
import { newToken } from "../client/client.js";
import { copyOf } from "../client/view.js";
import { h, render } from "../dom.js";
import { loadTable } from "../loading.js";
import {
  addSeats,
  browser,
  forgetSeat,
  keptSeatsAt,
  markMoved,
  removedSeatAt,
  saveSeatWanted,
  seatsAt,
  secretForNewcomer,
} from "../storage.js";
import { cautionsOf } from "../table/cautions.js";
import { showWaiting } from "../taps.js";
import { refusalOf } from "../words.js";
import { buyInChoice } from "./buy_in.js";
import { joinPage } from "./join_page.js";
import { CODE_LENGTH, parseLink } from "./links.js";
import { withPreset } from "./preset_field.js";
import { seatFrom } from "./saved_seats.js";
import { hasChoiceOfSide } from "./seat_choice.js";
import { hostsBuyInPage, loadPickedGame, startPage } from "./start_page.js";
import { waitingPage } from "./widgets.js";

const LIST_EVERY_MS = 5000;
const NEWS_MS = 6000;

export const MOVED = "Your seat has moved to another device or tab.";
const NEEDS_KEY = "This dealer is private. To open a table, type the key that you got from whoever runs it.";
const LINK_USED =
  "That link has been used, and its seat has moved. Make a new one from the menu of the device that has it.";

export class Lobby {
  /** The code of the table on the join page, or null on the start page. @type {string | null} */
  table = null;
  /** @type {Listing[]} */
  tables = [];
  /** The game picked, or "" for a free table. Until one is, the first is offered. @type {string | null} */
  game = browser.get("game", null);
  name = browser.get("name", "");
  defaultName = `Guest ${10 + Math.floor(Math.random() * 90)}`;
  /** The `create` and its bots, while the host is asked for a buy-in. @type {[Command, number] | null} */
  creating = null;
  /** Whether the latest `join` named a seat. */
  choseSeat = false;
  /** The join page's table, as the dealer shows it to this visitor. @type {Preview | null} */
  preview = null;
  /** Why the dealer would not let the visitor in at that table, or "". */
  barred = "";
  /** Whether the visitor has said that none of the saved seats is theirs. */
  someoneElse = false;
  notice = "";
  /** The code of the latest refusal, or "moved" if the place has a newer token. */
  refused = "";
  /** Whether the text last sent from the code box was neither a code nor an invite link. */
  badCode = false;
  busy = false;
  resuming = false;
  /** Whether all that shapes the page has come. No control is shown sooner, because it would move under a tap. */
  #loaded = false;
  /** Whether the new table is for friends, in which case the invite dialog opens at once. */
  inviting = false;
  /** The name with which the viewer has asked to come in. The dealer may give another. */
  askedName = "";
  #online = true;
  #shown = false;
  #timer = 0;
  #news = "";
  #newsTimer = 0;
  #page;
  #client;

  /** @param {HTMLElement} page @param {Client} client */
  constructor(page, client) {
    this.#page = page;
    this.#client = client;
  }

  /** @param {string | null} table */
  async show(table, notice = "") {
    this.hide();
    Object.assign(this, { table, notice, preview: null, someoneElse: false, refused: "", inviting: false });
    Object.assign(this, { badCode: false, barred: "", askedName: "", creating: null });
    // A removed player comes back as the same player.
    this.name = (table && removedSeatAt(table)?.name) || this.name;
    this.#shown = true;
    this.#loaded = false;
    document.title = "cutcard";
    this.draw();
    if (table) return this.resuming ? undefined : this.#loadPreview(table);
    this.#timer = window.setInterval(() => this.#online && !document.hidden && this.#list(), LIST_EVERY_MS);
    await this.#list();
  }

  hide() {
    this.#shown = false;
    clearInterval(this.#timer);
  }

  /** @param {boolean} online */
  connection(online) {
    this.#online = online;
    this.draw();
  }

  draw() {
    if (!this.#shown) return;
    const toast = this.#online ? this.#news : "Trying to reach the dealer…";
    render(this.#page, [this.#content(), toast && h("p.toast.boxed", { role: "status" }, toast)], () => this.draw());
  }

  /** Show a line for a moment, where it moves no control. @param {string} news */
  announce(news) {
    this.#news = news;
    clearTimeout(this.#newsTimer);
    if (news) this.#newsTimer = window.setTimeout(() => this.announce(""), NEWS_MS);
    this.draw();
  }

  #content() {
    if (this.resuming) return waitingPage("Finding your seat…");
    if (!this.#loaded) return waitingPage("One moment…");
    return this.table
      ? joinPage(this, this.table)
      : [startPage(this), this.creating && hostsBuyInPage(this, this.creating)];
  }

  /** Go back to the place that this tab held before a reload. @param {string} table @param {string} token */
  resume(table, token) {
    const player = savedSeatOf(table, token)?.player;
    // The dealer learns a player's secret only along with a new token.
    return player ? this.#joinByToken(table, token, { player }) : this.moveHere(table, token);
  }

  /**
   * Take a place under a new token, so that no other tab or device can take it back by waking.
   * @param {string} table @param {string} token
   */
  moveHere(table, token) {
    const player = savedSeatOf(table, token)?.player ?? secretForNewcomer(table);
    return this.#joinByToken(table, token, { player, new_token: newToken() });
  }

  /** @param {boolean} someoneElse Whether none of the saved seats is the visitor's. */
  async beSomeoneElse(someoneElse) {
    if (this.table) await showWaiting(this.#loadPreview(this.table, someoneElse));
    Object.assign(this, { someoneElse, name: "", notice: "", refused: "" });
  }

  /** Take the player's place from wherever it is, or a new one if it has none. @param {SavedSeat} seat */
  joinAs({ table, player, name }, watch = false) {
    this.askedName = name;
    return this.#attempt(() => this.#client.send({ type: "join", table, player, name, watch }));
  }

  /**
   * Join a table at once if there is nothing to ask. Otherwise its join page asks for a name, a side or a buy-in, offers
   * a saved seat, or says who can know the cards. A link with a seat's token moves that seat here.
   * @param {string} codeOrLink
   */
  async joinByCode(codeOrLink, watch = false) {
    const { table, token } = parseLink(codeOrLink);
    this.badCode = table.length !== CODE_LENGTH;
    if (this.badCode) return;
    history.pushState(null, "", `/t/${table}`);
    if (token) return this.moveHere(table, token);
    await this.show(table);
    const { preview } = this;
    if (!this.#shown || !preview || this.refused || seatsAt(table).length) return;
    const { view } = preview;
    const asksOfAPlayer = buyInChoice(view.options) || hasChoiceOfSide(view) || cautionsOf(view).length;
    if (this.name.trim() && (watch || !asksOfAPlayer)) this.enter({ type: "join", table, watch });
  }

  /** Create or join a table under the typed name, and then seat `bots` house bots. @param {Command} command */
  enter(command, bots = 0) {
    browser.set("name", this.name.trim());
    this.inviting = command.type === "create" && !bots;
    const table = typeof command.table === "string" ? command.table : null;
    if (table) saveSeatWanted(table, command.watch ? null : { seat: command.seat, buy_in: command.buy_in });
    this.choseSeat = command.seat !== undefined;
    return this.#attempt(async () => {
      const name = this.name.trim() || this.defaultName;
      this.askedName = table ? name : "";
      const [first, ...setUp] = command.type === "create" && !command.game ? withPreset(command) : [command];
      await this.#client.send({ ...first, name, player: secretForNewcomer(table) });
      for (const each of setUp) await this.#client.send(each);
      await Promise.all(Array.from({ length: bots }, () => this.#client.send({ type: "bot" })));
    });
  }

  /** @param {string} table @param {string} token @param {{player: string, new_token?: string}} fields */
  async #joinByToken(table, token, fields) {
    this.resuming = true;
    this.show(table);
    await this.#attempt(() => this.#client.send({ type: "join", token, ...fields }));
    const saved = savedSeatOf(table, token);
    if (this.refused === "moved") {
      if (saved?.player) markMoved(table, saved.name);
      else forgetSeat(table, token);
      if (!saved) this.notice = LINK_USED;
    } else if (this.refused === "bad_token") forgetSeat(table, token, "kicked");
    else if (this.refused === "no_such_table") forgetSeat(table, token);
    this.resuming = false;
    this.draw();
    if (this.#shown) await this.#loadPreview(table);
  }

  /** @param {() => Promise<unknown>} work */
  async #attempt(work) {
    if (this.busy) return;
    Object.assign(this, { busy: true, notice: "", refused: "" });
    this.draw();
    try {
      // With the table's code at hand, the first deal is seen. If it fails to come, `main.js` loads the page again.
      await showWaiting(loadTable().then(work, work));
    } catch (error) {
      const { code, moved } = /** @type {{code?: string, moved?: boolean}} */ (error);
      this.notice = moved ? MOVED : refusalOf(error);
      if (code === "not_allowed" && !this.table) this.notice = NEEDS_KEY;
      this.refused = moved ? "moved" : (code ?? "");
      this.creating = null;
      if (code === "table_full" && this.choseSeat) this.notice = "That seat is not free now. Please choose again.";
      // What was asked for may no longer be on offer.
      if (this.table && !this.resuming) await this.#loadPreview(this.table);
    }
    this.busy = false;
    this.draw();
  }

  /** The preview again, with the ledger's files. @param {string} table */
  previewWithFiles(table) {
    return this.#client.send({ type: "preview", table, player: playerAt(table, this.someoneElse), csv: true });
  }

  /** @param {string} table */
  async #loadPreview(table, someoneElse = this.someoneElse) {
    try {
      const player = playerAt(table, someoneElse);
      const preview = /** @type {Preview} */ (await this.#client.send({ type: "preview", table, player }));
      if (this.table !== table) return;
      // The table may know this player though this browser has no seat saved, as in a home-screen app.
      addSeats(seatFrom(table, player, preview));
      Object.assign(this, { preview: { ...preview, view: copyOf(preview.view) }, barred: "" });
    } catch (error) {
      const { code } = /** @type {{code?: string}} */ (error);
      if (this.table !== table) return;
      if (code === "not_allowed") Object.assign(this, { preview: null, barred: refusalOf(error) });
      if (code === "no_such_table") {
        for (const { token } of seatsAt(table)) forgetSeat(table, token);
        Object.assign(this, { notice: refusalOf(error), refused: code });
      }
    }
    this.#loaded = true;
    this.draw();
  }

  async #list() {
    try {
      const [listed] = await Promise.all([this.#client.send({ type: "tables" }), loadPickedGame(this)]);
      this.tables = listed.tables ?? [];
    } catch (error) {
      this.notice = refusalOf(error);
      await loadPickedGame(this);
    }
    if (!this.table) this.#loaded = true;
    this.draw();
  }
}

/** @param {string} table @param {string} token */
function savedSeatOf(table, token) {
  return seatsAt(table).find((seat) => seat.token === token);
}

/** The secret by which a table is asked what it knows of the visitor. @param {string} table @param {boolean} someoneElse */
function playerAt(table, someoneElse) {
  return (!someoneElse && keptSeatsAt(table)[0]?.player) || secretForNewcomer(table);
}
