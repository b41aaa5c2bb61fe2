// The panel beside the table, which holds the notes, the log and the chat.

/** @import {Tag} from "../dom.js" */
/** @import {LogLine} from "./log.js" */
/** @import {TableController} from "./table_controller.js" */
import { cardInText } from "../cards/card.js";
import { notesDialog } from "../dialogs/notes.js";
import { h } from "../dom.js";
import { button, definitions, form, icon, iconButton } from "../widgets.js";
import { say } from "./chat.js";

const CHAT_CHARS = 1000;
const CARDS_IN_A_LINE = 13;

/**
 * A log line never changes, so its tag is cached. `render` skips a tag that it has already drawn.
 * @type {WeakMap<LogLine, Tag>}
 */
const drawnLines = new WeakMap();

/** @param {Pick<LogLine, "phrases" | "speaker">} line */
export function lineText({ phrases, speaker }) {
  return [
    speaker && h("b.gold", `${speaker}: `),
    phrases.map((phrase) => {
      if (typeof phrase === "string") return phrase;
      const more = phrase.cards.length - CARDS_IN_A_LINE;
      return [phrase.cards.slice(0, CARDS_IN_A_LINE).map(cardInText), more > 0 && ` and ${more} more`];
    }),
  ];
}

/** @param {TableController} controller @param {boolean} open */
export function showLog(controller, open) {
  controller.logOpen = open;
  controller.log.unread = false;
  controller.draw();
  /** @type {HTMLElement | null} */ (
    document.querySelector(open ? ".side-panel .square" : ".top-bar .narrow")
  )?.focus();
}

/** @param {TableController} controller */
export function sidePanel(controller) {
  const lines = controller.log.lines.map((line) => {
    if (!drawnLines.has(line)) drawnLines.set(line, h(`p.${line.kind}`, { key: line.id }, lineText(line)));
    return drawnLines.get(line);
  });
  /** @param {Record<string, string>} fields @param {HTMLFormElement} element */
  const send = async ({ text }, element) => {
    element.reset();
    if (!text.trim() || (await say(controller, text))) return;
    const box = /** @type {HTMLInputElement} */ (element.elements.namedItem("text"));
    box.value ||= text;
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Escape") showLog(controller, false);
  };
  return h(
    "aside.side-panel.boxed",
    { class: { open: controller.logOpen }, "aria-label": "Notes, log and chat", onkeydown },
    h(
      "header.apart",
      h("h2", "Table talk"),
      iconButton("close", "Close", () => showLog(controller, false)),
    ),
    controller.layout.panel?.(controller),
    !controller.view.game && notes(controller),
    // The CSS lays this out from the bottom, which keeps the newest line in view unless the reader has scrolled up.
    h("div.log", { role: "log", "aria-label": "Log", tabindex: 0 }, h("div", lines)),
    form(
      "inline",
      send,
      h("input", { name: "text", "aria-label": "Chat", placeholder: "Say something", maxlength: CHAT_CHARS }),
      h("button.button.square", { "aria-label": "Send" }, icon("send")),
    ),
  );
}

/** @param {TableController} controller */
function notes(controller) {
  const rows = Object.entries(controller.view.notes).map(([key, value]) => [key, String(value)]);
  const writes = !controller.view.referee && (controller.seat !== null || controller.hosting);
  if (!rows.length && !writes) return null;
  return h(
    "section.side-section",
    { "aria-label": "Notes", tabindex: 0 },
    definitions(rows),
    writes && button(rows.length ? "Edit notes" : "Note scores or trump", () => controller.open(notesDialog)),
  );
}
