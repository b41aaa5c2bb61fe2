// Shrinks what lies in the middle of the table until it fits there.

/** The sizes to try, as shares of the usual one. What does not fit at the last of them scrolls. */
const SCALES = [1, 0.88, 0.76, 0.66, 0.58, 0.5];
/** A hand's result covers the seats sooner than be drawn smaller than this. */
const LEAST_FOR_A_RESULT = 0.76;

/** What each element held, and the room that it had, when it was last fitted. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/**
 * Whether the element must be fitted, because it is new or was last fitted with another key. The key is remembered.
 * @param {Element} element @param {string} key stands for the element's content and room
 */
export function needsFitting(element, key) {
  if (fitted.get(element) === key) return false;
  fitted.set(element, key);
  return true;
}

/**
 * Set `--scale` on the element that has `data-fit`. That attribute must change whenever the element's content or room
 * does, because measuring is too slow to do at every tick of a clock.
 * @param {HTMLElement} page
 */
export function fitCentre(page) {
  const element = page.querySelector("[data-fit]");
  if (!(element instanceof HTMLElement) || !needsFitting(element, element.dataset.fit ?? "")) return;
  element.removeAttribute("data-covering");
  if (shrink(element) < LEAST_FOR_A_RESULT && element.matches(".between-hands")) {
    element.setAttribute("data-covering", "");
    shrink(element);
  }
}

/** @param {HTMLElement} element @returns {number} the largest scale at which it fits, or 0 */
function shrink(element) {
  for (const scale of SCALES) {
    element.style.setProperty("--scale", String(scale));
    if (element.scrollHeight <= element.clientHeight + 1 && element.scrollWidth <= element.clientWidth + 1)
      return scale;
  }
  return 0;
}
