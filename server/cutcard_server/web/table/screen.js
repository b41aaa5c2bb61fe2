// Puts the table's screen together.

import { fairnessDialog, statusOf } from "../dialogs/fairness.js";
import { showLedgerAtTheEnd } from "../dialogs/ledger.js";
import { inviteDialog } from "../dialogs/links.js";
import { menuDialog } from "../dialogs/menu.js";
/** @import {TableController} from "./table_controller.js" */
import { fitCentre } from "../display/fit.js";
import { h } from "../dom.js";
import { noteStrip } from "../free/felt.js";
import { brand, button, icon, iconButton } from "../widgets.js";
import { spaced, titleOf } from "../words.js";
import { actionBar } from "./action_bar.js";
import { admissionNotice, askers } from "./admission_notice.js";
import { cautionsOf } from "./cautions.js";
import { isCompact } from "./seat_positions.js";
import { seats } from "./seats.js";
import { markShortcuts } from "./shortcuts.js";
import { lineText, showLog, sidePanel } from "./side_panel.js";
import { alertOnTurn, isOn } from "./turn_alerts.js";

const FEW_SEATS = 4;
const MANY_SEATS = 7;

let backdropPressed = false;

/** @param {TableController} controller */
export function screen(controller) {
  const { layout, view } = controller;
  const latest = controller.log.lines.findLast(({ kind }) => kind !== "rule");
  const { verdict } = controller.log;
  const failure = `The shuffle of round ${verdict?.round} failed its check. Do not trust this dealer.`;
  const cautions = cautionsOf(view).join(" ");
  const classes = {
    compact: isCompact(controller.area),
    few: view.seats <= FEW_SEATS,
    crowded: view.seats >= MANY_SEATS,
    house: layout.house,
  };
  return [
    h(
      "div.table-screen",
      { class: { offline: !controller.online }, "data-game": view.game ?? "free" },
      topBar(controller),
      h(
        "main.table",
        h(
          "div.notices",
          verdict?.status === "failed" && h("p.check-failed", { role: "alert" }, failure),
          cautions && h("p.cautions", { role: "note" }, cautions),
          !controller.dialog && questions(controller),
          noteStrip(controller),
        ),
        h(
          "p.latest-line.clipped",
          { "aria-live": "polite", class: { [latest?.speaker ? "gold" : "muted"]: true } },
          latest && lineText(latest),
        ),
        h(
          "div.table-area",
          { class: classes },
          h("div.felt", { "data-drop": "table" }),
          h("div.centre.row.centred", { "data-drop": "table" }, layout.centre(controller)),
          seats(controller),
          layout.corners?.(controller),
        ),
        actionBar(controller),
      ),
      sidePanel(controller),
    ),
    controller.dialog ? dialogElement(controller, controller.dialog(controller)) : toast(controller),
  ];
}

/** What waits for the viewer's answer, above the table or above the open dialog. @param {TableController} controller */
function questions(controller) {
  return [controller.terms.draw(), admissionNotice(controller)];
}

/** @param {TableController} controller */
function toast({ refusal, online, blocked, pending }) {
  if (refusal) return h("p.toast.refusal.boxed", { role: "alert" }, refusal);
  if (blocked) return h("p.toast.refusal.boxed", { role: "alert" }, "The dealer's operator has blocked your address.");
  if (!online) return h("p.toast.boxed", { role: "status" }, "Reconnecting… Your seat and cards are kept.");
  return pending.slow && h("p.toast.boxed", { role: "status" }, "Waiting for the dealer to answer…");
}

/** @param {TableController} controller */
function topBar(controller) {
  const { verdict, unread } = controller.log;
  const status = verdict && statusOf(verdict);
  const label = status?.short ?? "Shuffle check";
  return h(
    "header.top-bar.row",
    brand(),
    h("h1.clipped", titleOf(controller.view), h("small", spaced(controller.table))),
    button([icon(status?.icon ?? "shield"), h("span.wide", label)], () => controller.open(fairnessDialog), {
      "aria-label": label,
      "data-status": verdict?.status,
      class: { verdict: true },
    }),
    button([icon("invite"), h("span.wide", "Invite")], () => controller.open(inviteDialog), {
      "aria-label": "Invite",
    }),
    iconButton("chat", "Log and chat", () => showLog(controller, !controller.logOpen), {
      "aria-expanded": controller.logOpen,
      class: { narrow: true, unread },
    }),
    iconButton("menu", "Menu", () => controller.open(menuDialog)),
  );
}

/**
 * @param {TableController} controller
 * @param {ReturnType<import("./table_controller.js").Dialog>} dialog
 */
function dialogElement(controller, { title, body, onDismiss }) {
  const close = () => {
    controller.open(null);
    return onDismiss?.();
  };
  /** @param {Event} event Its target is the dialog itself only when the backdrop was pressed. */
  const onpointerdown = (event) => (backdropPressed = event.target === event.currentTarget);
  /** Closing any sooner would let a finger's click land on the table. @param {Event} event */
  const onclick = (event) => (backdropPressed && event.target === event.currentTarget ? close() : undefined);
  return h(
    "dialog.dialog.boxed",
    { "aria-label": title, onclose: close, onpointerdown, onclick },
    questions(controller),
    h("div.stack", { key: title }, h("header.apart", h("h2", title), iconButton("close", "Close", close)), body),
    toast(controller),
  );
}

/** @type {Element | null} */
let opener = null;

/**
 * Do what `render` cannot: open the dialog, restore the focus, set the page's title and show the final ledger.
 * @param {TableController} controller @param {HTMLElement} page
 */
export function afterRender(controller, page) {
  fitCentre(page);
  const dialog = page.querySelector("dialog");
  if (dialog && !dialog.open) {
    opener = document.activeElement;
    dialog.showModal();
  }
  if (document.activeElement === document.body) {
    // The focused button has been removed. Move the focus nearby, so that a keyboard user need not start again from the
    // top.
    const target =
      dialog?.querySelector("button") ??
      (opener?.isConnected && opener !== document.body ? opener : page.querySelector(".prompt"));
    /** @type {HTMLElement | null} */ (target)?.focus({ preventScroll: true });
  }
  if (!dialog) opener = null;
  const asking = askers(controller).length ? "Someone asks for a seat · " : "";
  const call = controller.legal.length > 0 && isOn("title") ? "Your turn · " : asking;
  const title = `${call}${titleOf(controller.view)} · cutcard`;
  if (document.title !== title) document.title = title;
  showLedgerAtTheEnd(controller);
  controller.layout.afterDraw?.(controller); // This may play the turn, which then needs no alert.
  alertOnTurn(controller);
  markShortcuts(controller, page);
}
