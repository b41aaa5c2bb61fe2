// Dragging with a mouse or a finger: from the hand or a pile, to a pile, a seat or a place in the hand.

/** @import {Room} from "./table_controller.js" */
import { ghostOf } from "./card_animation.js";

/** A press that moves less than this is a tap. */
const TAP_PX = 8;

/** @param {Room} room @param {AbortSignal} signal ends the watch */
export function watchDrags(room, signal) {
  /** @param {PointerEvent} press */
  const begin = (press) => {
    const source = press.target instanceof Element && press.target.closest("[data-drag]");
    if (source instanceof HTMLElement && press.isPrimary && !press.button) follow(room, source, press);
  };
  addEventListener("pointerdown", begin, { signal });
}

/** @param {PointerEvent} event */
function targetUnder({ clientX, clientY }) {
  return /** @type {HTMLElement | null} */ (
    document.elementFromPoint(clientX, clientY)?.closest("[data-drop]") ?? null
  );
}

/** @param {Room} room @param {HTMLElement} source @param {PointerEvent} press */
function follow(room, source, press) {
  const { drag: from = "", key } = source.dataset;
  const dragging = new AbortController();
  const { signal } = dragging;
  /** @type {HTMLElement | null} */
  let ghost = null;
  /** @type {HTMLElement | null} */
  let over = null;

  /** @param {PointerEvent} event */
  const move = (event) => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (!ghost && Math.hypot(x, y) < TAP_PX) return;
    if (!ghost) {
      const model = source.querySelector('[data-at="0"]') ?? source;
      const box = model.getBoundingClientRect();
      ghost = ghostOf(model, box.width, box);
      ghost.classList.add("held");
      if (key && !room.holding.picked.has(key)) room.holding.picked = new Set([key]);
      if (key && room.holding.picked.size > 1) ghost.dataset.count = String(room.holding.picked.size);
      room.draw();
    }
    ghost.style.translate = `${x}px ${y}px`;
    over?.removeAttribute("data-over");
    over = targetUnder(event);
    over?.setAttribute("data-over", "");
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    dragging.abort();
    if (!ghost) return;
    ghost.remove();
    over?.removeAttribute("data-over");
    swallowClick();
    const to = event.type === "pointerup" ? targetUnder(event)?.dataset.drop : undefined;
    if (key && to === from) {
      const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".hand [data-key]")]);
      const next = cards.find((card) => {
        const box = card.getBoundingClientRect();
        return box.left > event.clientX && box.bottom > event.clientY;
      });
      room.holding.putBefore(next?.dataset.key);
      room.holding.picked.clear();
    } else if (to && to !== from) room.layout.drop?.(room, from, to);
    room.draw();
  };

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** A drag that ends where it began is followed by a click, which is no tap. */
function swallowClick() {
  /** @param {Event} click */
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, true);
  setTimeout(() => removeEventListener("click", swallow, true));
}
