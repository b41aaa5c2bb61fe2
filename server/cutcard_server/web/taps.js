// Makes one tap one action, for every control on the page. A click never reaches its control if
//
// - it is the second half of a double tap, whatever has come to lie under the finger by then;
// - the control took the place of another while the finger was down;
// - the control is waiting for the dealer, or it or an element around it has `aria-disabled="true"`.
//
// A control that is meant to be tapped twice in quick succession, such as a card, has `data-repeatable`.

/** The longest gap between the two taps of a double tap, and the furthest that they lie apart. */
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 40;

const CONTROL = "button, a, label, summary, input, select, textarea";
const REPEATABLE = "[data-repeatable], input:not([type=checkbox]), select, textarea";
const UNAVAILABLE = '[aria-busy="true"], [aria-disabled="true"]';

/** The press whose click has not come yet. @type {{event: PointerEvent, control: Element | null} | null} */
let press = null;
/** The latest tap that reached a control. @type {{click: MouseEvent, repeatable: boolean} | null} */
let lastTap = null;
/** The control whose click is being handled. @type {Element | null} */
let activated = null;

export function guardTaps() {
  const capture = { capture: true };
  addEventListener("pointerdown", onPointerDown, capture);
  addEventListener("pointercancel", () => (press = null), capture);
  // Without this, a second tap would still focus a field or open a list.
  addEventListener("mousedown", (event) => isSecondTap(event) && event.preventDefault(), capture);
  addEventListener("click", onClick, capture);
  addEventListener("keydown", onKeyDown, capture);
}

/**
 * Show the control that was just activated as waiting, and ignore it, until the work is done.
 * @template T @param {Promise<T>} work @returns {Promise<T>}
 */
export function showWaiting(work) {
  const control = activated;
  if (!control || control.hasAttribute("aria-busy")) return work;
  control.setAttribute("aria-busy", "true");
  return work.finally(() => control.removeAttribute("aria-busy"));
}

/** The control that the event is aimed at. A dialog's backdrop counts as one. @param {Event} event */
function controlOf({ target }) {
  if (target instanceof HTMLDialogElement) return target;
  return target instanceof Element ? target.closest(CONTROL) : null;
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  press = { event, control: controlOf(event) };
}

/** @param {MouseEvent} event */
function isSecondTap(event) {
  if (!press || !lastTap || press.event.timeStamp - lastTap.click.timeStamp > DOUBLE_TAP_MS) return false;
  if (lastTap.repeatable && controlOf(event)?.matches(REPEATABLE)) return false;
  // The system counts a mouse's clicks. Not every browser counts a finger's.
  if (press.event.pointerType === "mouse") return event.detail > 1;
  return Math.hypot(event.clientX - lastTap.click.clientX, event.clientY - lastTap.click.clientY) < DOUBLE_TAP_PX;
}

/** @param {MouseEvent} click */
function onClick(click) {
  const control = controlOf(click);
  const replaced = press?.control && !press.control.isConnected;
  if (isSecondTap(click) || replaced || control?.closest(UNAVAILABLE)) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else if (control) {
    if (press) lastTap = { click, repeatable: control.matches(REPEATABLE) };
    activated = control;
    setTimeout(() => (activated = null));
  }
  press = null;
}

/** Holding Enter down presses a button, or sends a form, only once. @param {KeyboardEvent} event */
function onKeyDown(event) {
  press = null;
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}
