// Starts the page, and switches between the start page, the join page and the table.

import { Client } from "./client/client.js";
import { Lobby, MOVED } from "./lobby/lobby.js";
import { browser, forgetSeat, markMoved, movedFromTab, tokenOfTab } from "./storage.js";
import { TableController } from "./table/table_controller.js";
import { guardTaps } from "./taps.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  kicked: "The host has removed you from the table.",
  taken_over: MOVED,
  gone: "Your seat at this table is gone.",
};
const DECLINED = "The host has not let you take a seat.";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const client = new Client();
const lobby = new Lobby(page, client);
/** @type {TableController | null} */
let controller = null;

/** @param {string} name @param {(detail: any) => void} listener */
function on(name, listener) {
  client.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

on("view", () => {
  if (controller) {
    if (controller.token === client.session?.token) controller.refresh();
    else controller = controller.handOver();
    return;
  }
  lobby.hide();
  controller = new TableController(page, client, lobby.inviting);
  const path = `/t/${controller.table}`;
  if (location.pathname.toUpperCase() !== path.toUpperCase()) history.pushState(null, "", path);
});
on("event", (event) => controller?.showEvent(event));
on("verdict", (verdict) => controller?.showVerdict(verdict));
on("connection", (online) => {
  lobby.connection(online);
  controller?.connection(online);
});
on("ended", (cause) => {
  if (!controller) return;
  const { table, token, seatRequest } = controller;
  controller.close();
  controller = null;
  if (cause === "taken_over") markMoved(table, seatRequest.name);
  else forgetSeat(table, token, cause === "gone" ? undefined : cause);
  if (cause === "left") {
    history.replaceState(null, "", "/");
    lobby.show(null);
  } else lobby.show(table, cause === "kicked" && seatRequest.asking ? DECLINED : ENDINGS[cause]);
});

guardTaps();
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.documentElement.classList.toggle("four-colour", browser.get("fourColour", false));

const table = location.pathname.match(/^\/t\/([\w-]+)/)?.[1].toUpperCase() ?? null;
const linkToken = location.hash.slice(1);
// Remove the token from the address bar, because addresses get shared and anyone with the token can take the seat.
if (location.hash) history.replaceState(null, "", location.pathname);
if (!table) lobby.show(null);
else if (linkToken) lobby.moveHere(table, linkToken);
else if (movedFromTab(table)) lobby.show(table, MOVED);
else if (tokenOfTab(table)) lobby.resume(table, tokenOfTab(table));
else lobby.show(table);
