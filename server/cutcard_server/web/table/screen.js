// Puts the table's screen together.

import { fairnessSheet, statusOf } from "../dialogs/fairness.js";
import { inviteSheet } from "../dialogs/links.js";
import { menuSheet } from "../dialogs/menu.js";
/** @import {Room} from "./table_controller.js" */
import { h } from "../dom.js";
import { brand, button, icon, iconButton } from "../widgets.js";
import { spaced, titleOf } from "../words.js";
import { dock } from "./action_bar.js";
import { isCramped } from "./seat_positions.js";
import { seats } from "./seats.js";
import { lineText, showLog, side } from "./side_panel.js";

const FEW = 4;
const CROWD = 7;

/** @param {Room} room */
export function screen(room) {
  const { layout, view } = room;
  const latest = room.log.lines.findLast(({ kind }) => kind !== "rule");
  const refusal = room.refusal && h("p.toast.refusal", { role: "alert" }, room.refusal);
  const looks = {
    cramped: isCramped(room.stage),
    few: view.seats <= FEW,
    crowded: view.seats >= CROWD,
    house: layout.house,
  };
  return [
    h(
      "div.room",
      { class: { offline: !room.online }, "data-game": view.game ?? "free" },
      bar(room),
      h(
        "main.table",
        null,
        room.log.verdict?.status === "failed" &&
          h(
            "p.alarm",
            { role: "alert" },
            `The shuffle of round ${room.log.verdict.round} failed its check. Do not trust this dealer.`,
          ),
        h("p.ticker", { "aria-live": "polite", class: { chat: latest?.speaker } }, latest && lineText(latest)),
        h(
          "div.stage",
          { class: looks },
          h("div.felt", { "data-drop": "table" }),
          h("div.centre", { "data-drop": "table" }, layout.centre(room)),
          seats(room),
          layout.corners?.(room),
        ),
        dock(room),
      ),
      side(room),
    ),
    !room.online && h("p.toast", { role: "status" }, "Reconnecting… Your seat and cards are kept."),
    !room.sheet && refusal,
    room.sheet && dialog(room, room.sheet(room), refusal),
  ];
}

/** @param {Room} room */
function bar(room) {
  const { verdict, unread } = room.log;
  const status = verdict && statusOf(verdict);
  const label = status?.short ?? "Shuffle check";
  return h(
    "header.bar",
    null,
    brand(),
    h("h1", null, titleOf(room.view), h("small", null, room.view.practice && "Practice · ", spaced(room.table))),
    h(
      "button.button.verdict",
      { type: "button", "data-status": verdict?.status, "aria-label": label, onclick: () => room.open(fairnessSheet) },
      icon(status?.icon ?? "shield"),
      h("span.wide", null, label),
    ),
    button([icon("invite"), h("span.wide", null, "Invite")], () => room.open(inviteSheet), { "aria-label": "Invite" }),
    iconButton("chat", "Log and chat", () => showLog(room, !room.logOpen), {
      "aria-expanded": room.logOpen,
      class: { narrow: true, unread },
    }),
    iconButton("menu", "Menu", () => room.open(menuSheet)),
  );
}

/** @param {Room} room @param {ReturnType<import("./table_controller.js").Sheet>} sheet @param {import("../dom.js").Child} refusal */
function dialog(room, { title, body }, refusal) {
  const close = () => room.open(null);
  /** @param {Event} event a press on the dialog itself is one on its backdrop */
  const onpointerdown = (event) => {
    if (event.target === event.currentTarget) close();
  };
  return h(
    "dialog.sheet",
    { "aria-label": title, onclose: close, onpointerdown },
    h("div", { key: title }, h("header", null, h("h2", null, title), iconButton("close", "Close", close)), body),
    refusal,
  );
}

/** @type {Element | null} */
let opener = null;

/** What a description cannot say: the open dialog, the title, and where the focus goes. @param {Room} room @param {HTMLElement} page */
export function settle(room, page) {
  const sheet = page.querySelector("dialog");
  if (sheet && !sheet.open) {
    opener = document.activeElement;
    sheet.showModal();
  }
  if (document.activeElement === document.body) {
    // The button that was pressed is gone, and the keyboard should not have to start again from the top.
    const home =
      sheet?.querySelector("button") ??
      (opener?.isConnected && opener !== document.body ? opener : page.querySelector(".prompt"));
    /** @type {HTMLElement | null} */ (home)?.focus({ preventScroll: true });
  }
  if (!sheet) opener = null;
  const title = `${room.legal.length ? "Your turn · " : ""}${titleOf(room.view)} · cutcard`;
  if (document.title !== title) document.title = title;
}
