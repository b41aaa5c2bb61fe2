// Makes one tap one action, for every control on the page. A click never reaches its control if
//
// - it is the second half of a double tap, whatever has come to lie under the finger by then;
// - the control appeared, or took the place of another, too late for the tap to have been aimed at it;
// - the control is waiting for the dealer, or it or an element around it has `aria-disabled="true"`.
//
// A control that is meant to be tapped twice in quick succession, such as a card, has `data-repeatable`.

/** @import {Point} from "./button_history.js" */
import { isTooNew, watchButtons } from "./button_history.js";
import { tab } from "./storage.js";

/** The longest gap between the two taps of a double tap, and the furthest that they lie apart. */
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 40;
/** For this long after a tap, a button that appears under it counts as having replaced the one that was tapped. */
const RECENT_TAP_MS = 2000;

const CONTROL = "button, a, label, summary, input, select, textarea";
const REPEATABLE = "[data-repeatable], input:not([type=checkbox]), select, textarea";
const UNAVAILABLE = '[aria-busy="true"], [aria-disabled="true"]';

/** The press whose click has not come yet. @type {{event: PointerEvent, control: Element | null} | null} */
let press = null;
/**
 * The latest tap that reached a control. The tab keeps it, because that tap may load another page.
 * @type {Point & {time: number, repeatable: boolean} | null}
 */
let lastTap = tab.get("lastTap", null);
/** Where and when the mouse last came to a new spot. @type {PointerEvent | null} */
let mouseArrival = null;
/** The control whose click is being handled. @type {Element | null} */
let activated = null;

export function guardTaps() {
  const capture = { capture: true };
  watchButtons();
  addEventListener("pagehide", () => tab.set("lastTap", lastTap));
  addEventListener("pointermove", onPointerMove, capture);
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

/** @param {PointerEvent} event */
function onPointerMove(event) {
  if (event.pointerType === "mouse" && !(mouseArrival && areNear(event, mouseArrival))) mouseArrival = event;
}

/** @param {Point} one @param {Point} other */
function areNear(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) < DOUBLE_TAP_PX;
}

/** The event's time on a clock that goes on across page loads. @param {Event} event */
function timeOf(event) {
  return performance.timeOrigin + event.timeStamp;
}

/** @param {Element | null} control */
function isLateTap(control) {
  if (!press) return false;
  if (press.control && !press.control.isConnected) return true;
  const { event } = press;
  return isTooNew(control, event, {
    near: (point) => areNear(event, point),
    tappedHere: lastTap !== null && areNear(event, lastTap) && timeOf(event) - lastTap.time < RECENT_TAP_MS,
    // A mouse that travels to a button was aimed at it. A finger cannot be seen on its way.
    aimedAt: event.pointerType === "mouse" ? (mouseArrival?.timeStamp ?? 0) : 0,
  });
}

/** @param {MouseEvent} event */
function isSecondTap(event) {
  if (!press || !lastTap || timeOf(press.event) - lastTap.time > DOUBLE_TAP_MS) return false;
  if (lastTap.repeatable && controlOf(event)?.matches(REPEATABLE)) return false;
  // The system counts a mouse's clicks. Not every browser counts a finger's.
  if (press.event.pointerType === "mouse") return event.detail > 1;
  return areNear(event, lastTap);
}

/** @param {MouseEvent} click */
function onClick(click) {
  const control = controlOf(click);
  if (isSecondTap(click) || isLateTap(control) || control?.closest(UNAVAILABLE)) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else if (control) {
    const { clientX, clientY } = click;
    if (press) lastTap = { clientX, clientY, time: timeOf(click), repeatable: control.matches(REPEATABLE) };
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
