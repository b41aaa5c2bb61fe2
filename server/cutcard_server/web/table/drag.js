// Dragging with a mouse or a finger: from the hand or a pile, to a pile, a seat or a place in the hand.

/** @import {TableController} from "./table_controller.js" */
import { floatingCard } from "./card_animation.js";

/** A press that moves less than this is a tap. */
const TAP_PX = 8;

/** @param {TableController} controller @param {AbortSignal} signal removes the listener */
export function watchDrags(controller, signal) {
  /** @param {PointerEvent} press */
  const begin = (press) => {
    const source = press.target instanceof Element && press.target.closest("[data-drag]");
    if (source instanceof HTMLElement && press.isPrimary && !press.button) follow(controller, source, press);
  };
  addEventListener("pointerdown", begin, { signal });
}

/** @param {PointerEvent} event */
function targetUnder({ clientX, clientY }) {
  return /** @type {HTMLElement | null} */ (
    document.elementFromPoint(clientX, clientY)?.closest("[data-drop]") ?? null
  );
}

/** @param {TableController} controller @param {HTMLElement} source @param {PointerEvent} press */
function follow(controller, source, press) {
  const { drag: from = "", key } = source.dataset;
  const dragging = new AbortController();
  const { signal } = dragging;
  /** @type {HTMLElement | null} */
  let floating = null;
  /** @type {HTMLElement | null} */
  let over = null;

  /** @param {PointerEvent} event */
  const move = (event) => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (!floating && Math.hypot(x, y) < TAP_PX) return;
    if (!floating) {
      const model = source.querySelector('[data-at="0"]') ?? source;
      const box = model.getBoundingClientRect();
      floating = floatingCard(model, box.width, box);
      floating.classList.add("held");
      if (key && !controller.selection.picked.has(key)) controller.selection.picked = new Set([key]);
      if (key && controller.selection.picked.size > 1)
        floating.dataset.count = String(controller.selection.picked.size);
      controller.draw();
    }
    floating.style.translate = `${x}px ${y}px`;
    over?.removeAttribute("data-over");
    over = targetUnder(event);
    over?.setAttribute("data-over", "");
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    dragging.abort();
    if (!floating) return;
    floating.remove();
    over?.removeAttribute("data-over");
    swallowClick();
    const to = event.type === "pointerup" ? targetUnder(event)?.dataset.drop : undefined;
    if (key && to === from) {
      controller.selection.putBefore(cardAfter(event)?.dataset.key);
      controller.selection.picked.clear();
    } else if (to && to !== from) controller.layout.drop?.(controller, from, to);
    controller.draw();
  };

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/**
 * The card of the hand before which cards that are dropped here belong. Each row of cards covers the lower part of the
 * row above, so a point is in the last row that begins above it.
 * @param {PointerEvent} event
 */
function cardAfter({ clientX, clientY }) {
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".hand [data-key]")]);
  const row = (cards.findLast((card) => card.getBoundingClientRect().top <= clientY) ?? cards[0])?.offsetTop;
  return cards.find(
    (card) => card.offsetTop > row || (card.offsetTop === row && card.getBoundingClientRect().left > clientX),
  );
}

/** The browser fires a click after a drag that ends where it began. That click must not count as a tap. */
function swallowClick() {
  /** @param {Event} click */
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, true);
  setTimeout(() => removeEventListener("click", swallow, true));
}
