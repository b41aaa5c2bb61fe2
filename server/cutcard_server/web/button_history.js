// Remembers which button or link lay where, to tell whether a tap was aimed at the one that it hit.

/** How long a button ignores taps after it has taken the place of another, and after it has appeared on its own. */
const REPLACED_MS = 600;
const APPEARED_MS = 300;
/** A button that is back in its place within this time, such as Hit after a card, is not new. */
const REMEMBERED_MS = 2000;

const BUTTON = ".button, a";

/** @typedef {{clientX: number, clientY: number}} Point */
/**
 * A button's time in one place under one label.
 * @typedef {object} Stay
 * @property {string} label
 * @property {DOMRect} box
 * @property {number} since
 * @property {number} until
 * @property {Point | "key" | null} cause The viewer's tap or key that brought the button, if one did.
 */

/** Oldest first. @type {Stay[]} */
let stays = [];
/** The input that the page is handling. @type {Stay["cause"]} */
let cause = null;

export function watchButtons() {
  new MutationObserver(record).observe(document.body, { childList: true, characterData: true, subtree: true });
  /** @param {Event} event */
  const onInput = (event) => {
    cause = event instanceof MouseEvent ? event : "key";
    setTimeout(() => (cause = null));
  };
  for (const type of ["click", "pointerup", "keydown", "input", "change"]) addEventListener(type, onInput, true);
}

/**
 * Whether the control came under this press too late for the viewer to have aimed at it. A button that the viewer
 * called up with a tap somewhere else, such as Play after a card, is expected and so is never too new.
 * @param {Element | null} control @param {PointerEvent} press
 * @param {{near: (point: Point) => boolean, tappedHere: boolean, aimedAt: number}} aim
 * `aimedAt` is the latest time at which the viewer is known to have chosen this spot.
 */
export function isTooNew(control, press, { near, tappedHere, aimedAt }) {
  if (!(control instanceof HTMLElement) || !control.matches(BUTTON)) return false;
  const [box, onScreen] = [boxOf(control), control.getBoundingClientRect()];
  // A browser moves a near miss onto the button, so the point is moved there too.
  const x = box.x + Math.max(1, Math.min(press.clientX - onScreen.x, box.width - 1));
  const y = box.y + Math.max(1, Math.min(press.clientY - onScreen.y, box.height - 1));
  const here = stays.filter(({ box }) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  const other = here.findLastIndex(({ label }) => label !== labelOf(control));
  const own = here.slice(other + 1);
  const wait = other >= 0 || tappedHere ? REPLACED_MS : APPEARED_MS;
  /** @param {Stay} stay */
  const known = ({ since, cause }) =>
    since < aimedAt || press.timeStamp - since >= wait || cause === "key" || (cause !== null && !near(cause));
  return own.length > 0 && !own.some(known);
}

function record() {
  const now = performance.now();
  const ended = new Set(stays.filter(({ until }) => until === Infinity));
  for (const button of (document.querySelector("dialog[open]") ?? document).querySelectorAll(BUTTON)) {
    if (!(button instanceof HTMLElement)) continue;
    const [label, box] = [labelOf(button), boxOf(button)];
    const stay = [...ended].find((each) => each.label === label && sameBox(each.box, box));
    if (stay) ended.delete(stay);
    else stays.push({ label, box, since: now, until: Infinity, cause });
  }
  for (const stay of ended) stay.until = now;
  stays = stays.filter(({ until }) => now - until < REMEMBERED_MS);
}

/** @param {Element} button */
function labelOf(button) {
  return button.textContent || (button.getAttribute("aria-label") ?? "");
}

/** Where the element is laid out. Scrolling and animations do not change this. @param {HTMLElement} element */
function boxOf(element) {
  const box = new DOMRect(0, 0, element.offsetWidth, element.offsetHeight);
  for (let each = /** @type {Element | null} */ (element); each instanceof HTMLElement; each = each.offsetParent) {
    box.x += each.offsetLeft;
    box.y += each.offsetTop;
  }
  return box;
}

/** @param {DOMRect} one @param {DOMRect} other */
function sameBox(one, other) {
  return one.x === other.x && one.y === other.y && one.width === other.width && one.height === other.height;
}
