// Keys for the action bar's buttons in any game. Each button gets the first letter of its label that is still free, or
// its digit if that is all the label.

/** @import {TableController} from "./table_controller.js" */
import { isOn } from "./turn_alerts.js";

/** A letter that follows another this soon is typing or a bounce, and not a second action. */
const TYPING_MS = 350;

const FIELD = "input:not([type=range], [type=checkbox]), textarea, select";

/** Give out the keys, while the viewer has something to play. @param {TableController} controller @param {Element} page */
export function markShortcuts(controller, page) {
  const { view, legal, seat } = controller;
  const active = isOn("shortcuts") && (view.game ? legal.length > 0 : seat !== null);
  const taken = new Set();
  for (const button of page.querySelectorAll(".controls > button")) {
    const letters = active ? (button.textContent?.toUpperCase().match(/[A-Z]|^\d$/g) ?? []) : [];
    const key = letters.find((letter) => !taken.has(letter));
    taken.add(key);
    if (key) button.setAttribute("aria-keyshortcuts", key);
    else button.removeAttribute("aria-keyshortcuts");
  }
}

/** @param {TableController} controller @param {AbortSignal} signal */
export function watchShortcuts(controller, signal) {
  let lastLetterAt = -TYPING_MS;
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const { key, target, timeStamp } = event;
    const elsewhere = controller.dialog || (target instanceof Element && target.matches(FIELD));
    if (elsewhere || !isOn("shortcuts") || event.defaultPrevented || event.repeat) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const field = /^\d$/.test(key) && find('.amount-picker [type="number"]');
    if (field instanceof HTMLInputElement) {
      // The digit then lands in the field, in place of what was there.
      field.focus();
      field.select();
    } else if (/^[a-z\d]$/i.test(key)) {
      if (timeStamp - lastLetterAt > TYPING_MS) find(`.controls > [aria-keyshortcuts="${key.toUpperCase()}"]`)?.click();
      lastLetterAt = timeStamp;
    } else if (/^Arrow(Left|Right)$/.test(key) && !(target instanceof HTMLInputElement)) {
      find('.hand [tabindex="0"]')?.focus();
    }
  };
  addEventListener("keydown", onKeyDown, { signal });
}

/** @param {string} selector @returns {HTMLElement | null} */
function find(selector) {
  return document.querySelector(selector);
}
