// Flies an event's cards across the table one by one, in the order of its steps.

/** @import {View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */

/** @typedef {{from: string, to: string, start: DOMRect | undefined}} Flight */

const FLIGHT_MS = 320;
const GAP_MS = 120;
const LONGEST_DEAL_MS = 2200;
const LONGEST_SWEEP_MS = 160;
const MOST_FLIGHTS = 64;

/** The card at that position if it is drawn, and else its pile. @param {string} pile @param {number} at */
function find(pile, at) {
  const selector = `[data-pile="${CSS.escape(pile)}"]`;
  const exact = document.querySelector(`${selector} [data-at="${at}"]`);
  const owner = `[data-seat="${CSS.escape(pile.split(":")[1] ?? "")}"]`;
  const near = [`${selector} .card`, selector, owner, ".centre"].map((each) => document.querySelector(each));
  return { exact, near: exact ?? near.find(Boolean) };
}

/**
 * Folds the steps over piles of markers, since a later step moves the cards of an earlier one along.
 * @param {TableEvent} event @param {View} before
 */
function plan(event, before) {
  /** @type {Map<string, (Flight | null)[]>} */
  const piles = new Map(Object.entries(before.piles).map(([name, cards]) => [name, cards.map(() => null)]));
  /** @type {Flight[]} */
  const flights = [];
  for (const { from, to, cards, take, put } of event.steps ?? []) {
    const taken = take ?? cards.map((_, index) => index);
    const left = (piles.get(from) ?? []).filter((_, at) => !taken.includes(at));
    piles.set(from, left);
    const target = piles.get(to) ?? [];
    const arrivals = taken.map((at, index) => {
      const flies = from !== to && flights.length < MOST_FLIGHTS;
      const flight = flies ? { from, to, start: find(from, at).near?.getBoundingClientRect() } : null;
      if (flight) flights.push(flight);
      return { flight, at: put?.[index] ?? index };
    });
    for (const { flight, at } of arrivals.sort((a, b) => a.at - b.at)) target.splice(at, 0, flight);
    piles.set(to, target);
  }
  return flights.map((flight) => ({ ...flight, at: piles.get(flight.to)?.indexOf(flight) ?? -1 }));
}

/**
 * @param {TableEvent} event @param {View} before @param {number} speed
 * @param {() => void} draw puts the table on show as it is after the event @returns {number} the ms that it takes
 */
export function fly(event, before, speed, draw) {
  const flights = plan(event, before);
  draw();
  if (!flights.length) return 0;
  const whole = event.type === "dealt" ? LONGEST_DEAL_MS : LONGEST_SWEEP_MS;
  const gap = Math.min(GAP_MS, whole / flights.length) / speed;
  const duration = FLIGHT_MS / speed;
  const landings = flights.map(({ to, at }) => {
    const { exact, near } = find(to, at);
    return { exact, end: near?.getBoundingClientRect() };
  });
  flights.forEach(({ start, to }, index) => {
    const { exact, end } = landings[index];
    if (!start || !end) return;
    const width = exact ? end.width : Math.min(start.width, start.height / 1.4, 48);
    const ghost = ghostOf(exact, width, end);
    ghost.dataset.to = to;
    const scale = Math.min(start.width, start.height / 1.4, 64) / width;
    const [x, y] = [middle(start)[0] - middle(end)[0], middle(start)[1] - middle(end)[1]];
    const path = [
      { transform: `translate(${x}px, ${y}px) scale(${scale}) rotate(-10deg)`, opacity: 1 },
      { transform: "none", opacity: exact ? 1 : 0.3 },
    ];
    const flight = ghost.animate(path, { duration, delay: index * gap, easing: "cubic-bezier(.2, .7, .3, 1)" });
    flight.onfinish = flight.oncancel = () => ghost.remove();
    exact?.animate({ opacity: [0, 0] }, index * gap + duration);
  });
  return duration + gap * (flights.length - 1);
}

/** @param {DOMRect} box */
function middle(box) {
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** A picture of a card, or without one of a back, in the air over a box. @param {Element | null} model @param {number} width @param {DOMRect} box */
export function ghostOf(model, width, box) {
  const ghost = document.createElement("span");
  const face = model?.querySelector(".face");
  ghost.className = face ? "card" : "card back";
  if (face) ghost.append(face.cloneNode(true));
  const [x, y] = middle(box);
  ghost.style.setProperty("--card", `${width}px`);
  ghost.style.left = `${x - width / 2}px`;
  ghost.style.top = `${y - width * 0.7}px`;
  document.getElementById("air")?.append(ghost);
  return ghost;
}
