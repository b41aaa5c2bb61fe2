// Beside the table: notes, the log and chat.

/** @import {Tag} from "../dom.js" */
/** @import {Line} from "./log.js" */
/** @import {Room} from "./table_controller.js" */
import { cardInText } from "../cards/card.js";
import { notesSheet } from "../dialogs/notes.js";
import { h } from "../dom.js";
import { button, form, icon, iconButton } from "../widgets.js";

const CHAT_CHARS = 1000;
const CARDS_IN_A_LINE = 13;

/** A line never changes, and the same description is not compared again. @type {WeakMap<Line, Tag>} */
const drawnLines = new WeakMap();

/** @param {Line} line */
export function lineText({ phrases, speaker }) {
  return [
    speaker && h("b", null, `${speaker}: `),
    phrases.map((phrase) => {
      if (typeof phrase === "string") return phrase;
      const more = phrase.cards.length - CARDS_IN_A_LINE;
      return [phrase.cards.slice(0, CARDS_IN_A_LINE).map(cardInText), more > 0 && ` and ${more} more`];
    }),
  ];
}

/** @param {Room} room @param {boolean} open */
export function showLog(room, open) {
  room.logOpen = open;
  room.log.unread = false;
  room.draw();
  /** @type {HTMLElement | null} */ (document.querySelector(open ? ".side .square" : ".bar .narrow"))?.focus();
}

/** @param {Room} room */
export function side(room) {
  const lines = room.log.lines.map((line) => {
    if (!drawnLines.has(line)) drawnLines.set(line, h(`p.${line.kind}`, { key: line.id }, lineText(line)));
    return drawnLines.get(line);
  });
  /** @param {Record<string, string>} fields @param {HTMLFormElement} element */
  const say = ({ text }, element) => {
    element.reset();
    if (text.trim()) room.send({ type: "say", text });
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Escape") showLog(room, false);
  };
  return h(
    "aside.side",
    { class: { open: room.logOpen }, "aria-label": "Notes, log and chat", onkeydown },
    h(
      "header",
      null,
      h("h2", null, "Table talk"),
      iconButton("close", "Close", () => showLog(room, false)),
    ),
    room.layout.panel?.(room),
    !room.view.game && notes(room),
    // Reversed in CSS, which keeps the newest line in view unless the reader has scrolled up.
    h("div.log", { role: "log", "aria-label": "Log", tabindex: 0 }, h("div", null, lines)),
    form(
      "inline",
      say,
      h("input", { name: "text", "aria-label": "Chat", placeholder: "Say something", maxlength: CHAT_CHARS }),
      h("button.button.square", { "aria-label": "Send" }, icon("send")),
    ),
  );
}

/** @param {Room} room */
function notes(room) {
  const entries = Object.entries(room.view.notes);
  const writes = !room.view.referee && (room.seat !== null || room.hosting);
  if (!entries.length && !writes) return null;
  const rows = entries.map(([key, value]) => h("div", { key }, h("dt", null, key), h("dd", null, String(value))));
  return h(
    "section.sheaf",
    { "aria-label": "Notes", tabindex: 0 },
    rows.length > 0 && h("dl", null, rows),
    writes && button(rows.length ? "Edit notes" : "Note scores or trump", () => room.open(notesSheet)),
  );
}
