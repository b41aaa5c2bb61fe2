// The start page: open a table, join one by its code, or pick one from the list.

/** @import {Lobby} from "./lobby.js" */
import { h } from "../dom.js";
import { browser, savedSeats } from "../storage.js";
import { brand, button, field, form } from "../widgets.js";
import { counted, spaced, titleOf } from "../words.js";
import { creation, optionFields, packField, problemWith } from "./options.js";
import { formatFields, hasTournaments } from "./poker_options.js";
import { decorativeCards, nameField, notice } from "./widgets.js";

const SEATS_LISTED = 3;

/** The cards and the caption on each game's tile, in the order shown. */
const TILES = new Map([
  ["holdem", ["Ah As", "No limit, 2 to 10"]],
  ["blackjack", ["Kd Ac", "Beat the dealer"]],
  ["pinochle", ["Jd Qs", "Two against two"]],
  ["", ["- 7h", "Your own rules"]],
]);

/** @param {Lobby} lobby */
export function startPage(lobby) {
  return h(
    "main.lobby.start-page",
    null,
    h(
      "header.hero",
      null,
      brand(),
      decorativeCards("Tc Jd Qs Kh As"),
      h("h1", null, "Pull up a chair."),
      h("p.lead", null, "Send a link, and your friends are holding cards. Nothing to install, and no account."),
    ),
    h("div.column", null, newTable(lobby), joining(lobby)),
  );
}

/** @param {Lobby} lobby */
function newTable(lobby) {
  const installed = lobby.games.map(({ game }) => game);
  const usual = [...TILES.keys()].filter((name) => !name || !installed.length || installed.includes(name));
  const names = [...new Set([...usual, ...installed])];
  const picked = names.includes(lobby.game) ? lobby.game : names[0];
  const game = lobby.games.find((each) => each.game === picked);
  const disabled = Boolean(picked && !game);
  /** @param {Record<string, string>} fields */
  const create = (fields) => {
    const [command, bots] = creation(game, fields);
    lobby.notice = problemWith(command.options ?? {});
    if (lobby.notice) lobby.draw();
    else lobby.enter(command, bots);
  };
  return form(
    "panel",
    create,
    nameField(lobby),
    h(
      "fieldset.tiles",
      null,
      h("legend", null, "Game"),
      names.map((name) => tile(lobby, name, name === picked)),
    ),
    !picked && packField(),
    hasTournaments(game) && formatFields(lobby),
    notice(lobby),
    lobby.refused === "not_allowed" && field("This dealer’s key", h("input", { name: "key", type: "password" })),
    h(
      "div.pair",
      null,
      picked && h("button.button.primary", { name: "with", value: "bots", disabled }, "Play against bots"),
      h("button.button", { class: { primary: !picked }, disabled }, "Play with friends"),
    ),
    h("details", null, h("summary", null, "Table options"), optionFields(game, lobby.tournament)),
  );
}

/** @param {Lobby} lobby @param {string} name @param {boolean} checked */
function tile(lobby, name, checked) {
  const game = lobby.games.find((each) => each.game === name);
  const [cards, line] = TILES.get(name) ?? ["- -", `Up to ${counted(game?.max_seats ?? 0, "seat")}`];
  const onchange = () => {
    lobby.game = name;
    browser.set("game", name);
    lobby.draw();
  };
  return h(
    "label.tile",
    { key: name, class: { checked } },
    h("input", { type: "radio", name: "game", checked, onchange }),
    decorativeCards(cards),
    h("span", null, h("b", null, TILES.has(name) ? titleOf({ game: name }) : game?.title), h("small", null, line)),
  );
}

/** @param {Lobby} lobby */
function joining(lobby) {
  const kept = savedSeats()
    .filter(({ ended }) => !ended)
    .slice(0, SEATS_LISTED);
  /** A pasted link works too. @param {Record<string, string>} fields */
  const join = ({ code }) => lobby.joinByCode(code.replace(/^.*\/t\/|#.*|[^a-z\d]/gi, "").slice(0, 32));
  /** @param {string} title @param {string} line @param {import("../dom.js").Child} action */
  const row = (title, line, action) =>
    h("li", null, h("span", null, h("b", null, title), h("small", null, line)), action);
  const mine = kept.map(({ table, token, title, name }) =>
    row(title, `${spaced(table)}, as ${name}`, h("a.button", { href: `/t/${table}#${token}` }, "Return")),
  );
  const open = lobby.tables.map(({ table, host, free, ...kind }) =>
    row(
      titleOf(kind),
      `${counted(free ?? 0, "free seat")}${host ? `, with ${host}` : ""}`,
      button(free ? "Join" : "Watch", () => lobby.joinByCode(table, !free)),
    ),
  );
  const code = h("input", { name: "code", required: true, autocapitalize: "characters", spellcheck: "false" });
  return h(
    "section.panel",
    { "aria-label": "Join a table" },
    form("inline", join, field("Have a table code?", code), h("button.button", null, "Join by code")),
    mine.length > 0 && [h("h2", null, "Your tables"), h("ul.rows", null, mine)],
    open.length > 0 && [h("h2", null, "Open tables"), h("ul.rows", null, open)],
  );
}
