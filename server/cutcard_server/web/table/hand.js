// The viewer's own cards, to be picked by tap, drag or keyboard.

/** @import {Held} from "./hand_selection.js" */
/** @import {Room} from "./table_controller.js" */
import { card, fan } from "../cards/card.js";
import { spoken } from "../cards/names.js";

/** The least of a card that stays uncovered, and the room for the last one. Past that, the hand takes another row. */
const SLIVER_PX = 21;
const LAST_CARD_PX = 84;

/** @type {Record<string, number>} */
const WAYS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {Room} room */
export function hand(room) {
  const { holding, legal } = room;
  const asked = legal.filter((each) => each.cards);
  const lit = room.layout.winningCards?.(room);
  /** @param {Held} held */
  const usable = (held) => !room.view.game || asked.some((each) => each.cards?.includes(held.code));
  const stop = holding.cards.find((held) => held.key === holding.focused) ?? holding.cards.find(usable);
  const cards = holding.cards.map((held) =>
    card(held.code, {
      key: held.key,
      "data-key": held.key,
      "data-at": held.at,
      "data-drag": room.hand,
      "aria-label": spoken(held.code) + (held.shown ? ", shown" : ""),
      "aria-pressed": holding.picked.has(held.key),
      "aria-disabled": !usable(held),
      tabindex: held === (stop ?? holding.cards[0]) ? 0 : -1,
      class: { shown: held.shown && !lit, dim: lit ? !lit.includes(held.code) : asked.length > 0 && !usable(held) },
      onclick: () => usable(held) && pick(room, held),
      onkeydown: (/** @type {KeyboardEvent} */ event) => steer(room, held, event),
    }),
  );
  const fitting = Math.max(13, Math.floor((room.stage.width - LAST_CARD_PX) / SLIVER_PX) + 1);
  const perRow = Math.ceil(cards.length / Math.ceil(cards.length / fitting)) || 1;
  const props = { perRow, role: "toolbar", "aria-label": "Your hand", "data-pile": room.hand };
  return fan(cards, { ...props, class: { rows: perRow < cards.length } });
}

/** Where a game wants one card, a second tap on it plays it. @param {Room} room @param {Held} held */
function pick(room, held) {
  const { picked } = room.holding;
  const fitting = room.legal.filter((each) => each.cards?.includes(held.code));
  const single = fitting.length > 0 && fitting.every((each) => (each.count ?? 1) === 1);
  room.holding.focused = held.key;
  if (picked.has(held.key)) {
    if (single && fitting.length === 1) room.layout.drop?.(room, room.hand, "table");
    picked.delete(held.key);
  } else {
    if (single) picked.clear();
    picked.add(held.key);
  }
  room.draw();
}

/** Arrows move along the hand, and with Shift carry the card. @param {Room} room @param {Held} held @param {KeyboardEvent} event */
function steer(room, held, event) {
  const { holding } = room;
  const way = WAYS[event.key];
  if (event.key === "Escape") holding.picked.clear();
  else if (!way) return;
  else if (event.shiftKey) holding.nudge(held.key, way);
  event.preventDefault();
  const at = holding.cards.findIndex(({ key }) => key === held.key);
  holding.focused = ((way && !event.shiftKey && holding.cards[at + way]) || held).key;
  room.draw();
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${holding.focused}"]`))?.focus();
}
