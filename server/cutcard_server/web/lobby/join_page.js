// The page that an invite link opens. It asks for a name and offers a seat.

/** @import {Lobby} from "./lobby.js" */
import { h } from "../dom.js";
import { savedSeats } from "../storage.js";
import { brand, button, form } from "../widgets.js";
import { spaced } from "../words.js";
import { decorativeCards, nameField, notice } from "./widgets.js";

/** @param {Lobby} lobby @param {string} table */
export function joinPage(lobby, table) {
  if (lobby.resuming) return h("main.lobby.join-page", null, brand(), h("h1", null, "Finding your seat…"));
  const kept = savedSeats().filter((seat) => seat.table === table);
  const full = lobby.refused === "table_full";
  const gone = lobby.refused === "no_such_table";
  const choices = [
    kept.map(({ name, token }) =>
      button(`Return as ${name}`, () => lobby.resume(table, token), { class: { primary: true } }),
    ),
    nameField(lobby),
    h(
      "button.button",
      { class: { primary: !kept.length && !full } },
      kept.length ? "Take another seat" : "Take a seat",
    ),
    button("Just watch", () => lobby.enter({ type: "join", table, watch: true }), { class: { primary: full } }),
  ];
  return h(
    "main.lobby.join-page",
    null,
    brand(),
    decorativeCards("Js Qh Kc Ad"),
    h("h1", null, gone ? "No table here" : kept.length ? "Welcome back" : "Come and play cards"),
    h("p.lead", null, "Table ", h("b.code", null, spaced(table)), lobby.about && [h("br", null), lobby.about]),
    form("panel", () => lobby.enter({ type: "join", table }), notice(lobby), !gone && choices),
    h("a", { href: "/" }, "Start a table of your own"),
  );
}
