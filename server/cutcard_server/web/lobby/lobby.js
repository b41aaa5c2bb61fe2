// The state and commands of the start page and the join page, which are shown until the viewer is at a table.

/** @import {Client} from "../client/client.js" */
/** @import {Command, GameListing, Listing} from "../client/protocol.js" */
import { h, render } from "../dom.js";
import { browser, forgetSeat } from "../storage.js";
import { refusalOf, titleOf } from "../words.js";
import { joinPage } from "./join_page.js";
import { startPage } from "./start_page.js";

const LIST_EVERY_MS = 5000;

export class Lobby {
  /** The code of the table on the join page, or null on the start page. @type {string | null} */
  table = null;
  /** @type {GameListing[]} */
  games = [];
  /** @type {Listing[]} */
  tables = [];
  /** The game picked, or "" for a free table. */
  game = browser.get("game", "holdem");
  name = browser.get("name", "");
  defaultName = `Guest ${10 + Math.floor(Math.random() * 90)}`;
  /** The join page's description of the table's game and host, once they are known. */
  about = "";
  notice = "";
  /** The code of the latest refusal. */
  refused = "";
  busy = false;
  resuming = false;
  /** Whether the new table is for friends, in which case the invite dialog opens at once. */
  inviting = false;
  #online = true;
  #shown = false;
  #timer = 0;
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
    Object.assign(this, { table, notice, about: "", refused: "", inviting: false });
    this.#shown = true;
    document.title = "cutcard";
    this.draw();
    if (table) return this.resuming || notice ? undefined : this.#describeTable(table);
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
    const away = !this.#online && h("p.toast", { role: "status" }, "Trying to reach the dealer…");
    render(this.#page, [this.table ? joinPage(this, this.table) : startPage(this), away]);
  }

  /** @param {string} table @param {string} token */
  async resume(table, token) {
    this.resuming = true;
    this.show(table);
    await this.#attempt(() => this.#client.send({ type: "join", token }));
    if (["bad_token", "no_such_table"].includes(this.refused)) forgetSeat(table, token);
    this.resuming = false;
    this.draw();
  }

  /**
   * Join a table. A player who has given no name is sent to the join page, which asks for one.
   * @param {string} table
   */
  joinByCode(table, watch = false) {
    if (watch || this.name.trim() || !table) this.enter({ type: "join", table, watch });
    else location.assign(`/t/${table}`);
  }

  /** Create or join a table under the typed name, and then seat `bots` house bots. @param {Command} command */
  enter(command, bots = 0) {
    browser.set("name", this.name.trim());
    this.inviting = command.type === "create" && !bots;
    return this.#attempt(async () => {
      await this.#client.send({ ...command, name: this.name.trim() || this.defaultName });
      await Promise.all(Array.from({ length: bots }, () => this.#client.send({ type: "bot" })));
    });
  }

  /** @param {() => Promise<unknown>} work */
  async #attempt(work) {
    if (this.busy) return;
    Object.assign(this, { busy: true, notice: "", refused: "" });
    this.draw();
    try {
      await work();
    } catch (error) {
      this.notice = refusalOf(error);
      this.refused = /** @type {{code?: string}} */ (error).code ?? "";
    }
    this.busy = false;
    this.draw();
  }

  /**
   * Find out whether the table exists and what is played there. Reading its public record does this without joining.
   * @param {string} table
   */
  async #describeTable(table) {
    try {
      const first = (await this.#client.send({ type: "record", table })).entries?.[0];
      if (this.table !== table || !first || !("view" in first)) return;
      const host = first.view.people.find(({ place }) => place === first.view.host);
      this.about = titleOf(first.view) + (host ? `, opened by ${host.name}` : "");
    } catch (error) {
      const { code } = /** @type {{code?: string}} */ (error);
      if (this.table !== table || code !== "no_such_table") return;
      Object.assign(this, { notice: refusalOf(error), refused: code });
    }
    this.draw();
  }

  async #list() {
    try {
      if (!this.games.length) this.games = (await this.#client.send({ type: "games" })).games ?? [];
      this.draw();
      this.tables = (await this.#client.send({ type: "tables" })).tables ?? [];
    } catch (error) {
      this.notice = refusalOf(error);
    }
    this.draw();
  }
}
