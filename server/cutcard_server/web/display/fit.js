// Shrinks what lies in the middle of the table until it fits there.

/** The sizes to try, as shares of the usual one. What does not fit at the last of them scrolls. */
const SCALES = [1, 0.88, 0.76, 0.66, 0.58, 0.5];
/** A hand's result covers the seats sooner than be drawn smaller than this. */
const LEAST_FOR_A_RESULT = 0.76;
/** The widths in pixels to try for the cards of a free table. */
const CARD_WIDTHS = [88, 72, 58, 48, 40, 34, 29, 24];

/** What each element held, and the room that it had, when it was last fitted. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/**
 * Whether the element must be fitted, because it is new or was last fitted with another key. The key is remembered.
 * @param {Element} element @param {string} key stands for the element's content and room
 */
function needsFitting(element, key) {
  if (fitted.get(element) === key) return false;
  fitted.set(element, key);
  return true;
}

/** @param {HTMLElement} page */
export function fitCentre(page) {
  const element = page.querySelector("[data-fit], .free-piles");
  if (element instanceof HTMLElement) (element.dataset.fit ? fitDisplay : fitPiles)(element);
}

/**
 * A display's `data-fit` must change whenever its content or room does, because measuring is too slow to do at every
 * tick of a clock.
 * @param {HTMLElement} display
 */
function fitDisplay(display) {
  if (!needsFitting(display, display.dataset.fit ?? "")) return;
  const scale = () => SCALES.find((scale) => fitsWith(display, "--scale", `${scale}`, 1)) ?? 0;
  display.removeAttribute("data-covering");
  if (scale() < LEAST_FOR_A_RESULT && display.matches(".between-hands")) {
    display.setAttribute("data-covering", "");
    scale();
  }
}

/** If even the smallest cards do not fit, the piles scroll. @param {HTMLElement} piles */
function fitPiles(piles) {
  const widths = CARD_WIDTHS.filter((width) => width <= (piles.closest(".compact") ? 58 : Infinity));
  // The room is measured, because the styles make it depend on the seats and their tags as well as on the table's size.
  const room = [piles.parentElement?.clientWidth, piles.parentElement?.clientHeight];
  const runs = [...piles.querySelectorAll(".run")].map((run) => run.childElementCount);
  if (!needsFitting(piles, JSON.stringify([widths, room, runs, piles.textContent]))) return;
  const { scrollTop } = piles;
  piles.toggleAttribute("data-scrolls", !widths.some((width) => fitsWith(piles, "--card", `${width}px`, 0)));
  piles.scrollTop = scrollTop;
}

/** @param {HTMLElement} element @param {string} name @param {string} value @param {number} slack in pixels */
function fitsWith(element, name, value, slack) {
  element.style.setProperty(name, value);
  return element.scrollHeight <= element.clientHeight + slack && element.scrollWidth <= element.clientWidth + slack;
}
