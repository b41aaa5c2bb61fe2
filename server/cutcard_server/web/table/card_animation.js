// Animates an event's cards across the table one by one, in the order of its steps.

/** @import {View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { copyOf, lay, lift } from "../client/view.js";

/** @typedef {{from: string, to: string, start: DOMRect | undefined}} CardAnimation */

const ANIMATION_MS = 320;
const GAP_MS = 120;
const LONGEST_DEAL_MS = 2200;
const LONGEST_MOVE_MS = 160;
const MOST_ANIMATIONS = 64;

/**
 * Find a card's element. `exact` is the card itself, if it is drawn. `near` falls back to its pile, its seat or the
 * centre.
 * @param {string} pile @param {number} at
 */
function find(pile, at) {
  const selector = `[data-pile="${CSS.escape(pile)}"]`;
  const exact = document.querySelector(`${selector} [data-at="${at}"]`);
  const owner = `[data-seat="${CSS.escape(pile.split(":")[1] ?? "")}"]`;
  let near = exact;
  for (const fallback of [`${selector} .card`, selector, owner, ".centre"]) near ??= document.querySelector(fallback);
  return { exact, near };
}

/**
 * Work out where each moved card starts and ends. The steps are replayed with markers for the cards, because a later
 * step can shift the cards that an earlier step placed.
 * @param {TableEvent} event @param {View} before
 */
function plan(event, before) {
  /** @type {Record<string, unknown[]>} */
  const piles = copyOf(before).piles;
  /** @type {CardAnimation[]} */
  const animations = [];
  for (const { from, to, cards, take, put } of event.steps ?? []) {
    lift(piles[from] ?? [], take, cards.length);
    const arrivals = cards.map((_, index) => {
      if (from === to || animations.length >= MOST_ANIMATIONS) return null;
      animations.push({ from, to, start: find(from, take?.[index] ?? index).near?.getBoundingClientRect() });
      return animations[animations.length - 1];
    });
    piles[to] ??= [];
    lay(piles[to], put, arrivals);
  }
  return animations.map((animation) => ({ ...animation, at: piles[animation.to].indexOf(animation) }));
}

/**
 * @param {TableEvent} event @param {View} before @param {number} speed
 * @param {() => void} draw draws the table as it is after the event @returns {number} the animation's length in ms
 */
export function animateCards(event, before, speed, draw) {
  const animations = plan(event, before);
  draw();
  if (!animations.length) return 0;
  const whole = event.type === "dealt" ? LONGEST_DEAL_MS : LONGEST_MOVE_MS;
  const gap = Math.min(GAP_MS, whole / animations.length) / speed;
  const duration = ANIMATION_MS / speed;
  const destinations = animations.map(({ to, at }) => {
    const { exact, near } = find(to, at);
    return { exact, end: near?.getBoundingClientRect() };
  });
  animations.forEach(({ start, to }, index) => {
    const { exact, end } = destinations[index];
    if (!start || !end) return;
    const width = exact ? end.width : Math.min(start.width, start.height / 1.4, 48);
    const floating = floatingCard(exact, width, end);
    floating.dataset.to = to;
    const scale = Math.min(start.width, start.height / 1.4, 64) / width;
    const [x, y] = [middle(start)[0] - middle(end)[0], middle(start)[1] - middle(end)[1]];
    const path = [
      { transform: `translate(${x}px, ${y}px) scale(${scale}) rotate(-10deg)`, opacity: 1 },
      { transform: "none", opacity: exact ? 1 : 0.3 },
    ];
    const animation = floating.animate(path, { duration, delay: index * gap, easing: "cubic-bezier(.2, .7, .3, 1)" });
    animation.onfinish = animation.oncancel = () => floating.remove();
    exact?.animate({ opacity: [0, 0] }, index * gap + duration);
  });
  return duration + gap * (animations.length - 1);
}

/** @param {DOMRect} box */
function middle(box) {
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/**
 * Create a card that floats above the page, centred on `box`. It copies the face of `model`, or shows a back if there
 * is none.
 * @param {Element | null} model @param {number} width @param {DOMRect} box
 */
export function floatingCard(model, width, box) {
  const floating = document.createElement("span");
  const face = model?.querySelector(".face");
  floating.className = face ? "card" : "card back";
  if (face) floating.append(face.cloneNode(true));
  const [x, y] = middle(box);
  floating.style.setProperty("--card", `${width}px`);
  floating.style.left = `${x - width / 2}px`;
  floating.style.top = `${y - width * 0.7}px`;
  document.getElementById("floating-cards")?.append(floating);
  return floating;
}
