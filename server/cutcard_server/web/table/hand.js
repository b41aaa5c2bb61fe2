// The viewer's own cards, to be picked by tap, drag or keyboard.

/** @import {HandCard} from "./hand_selection.js" */
/** @import {TableController} from "./table_controller.js" */
import { card, fan } from "../cards/card.js";
import { spoken } from "../cards/names.js";
import { h } from "../dom.js";
import { otherSuitOf } from "../layouts/catalog.js";
import { cardsIn, takesAtLeast, takesCards, takesOneCard } from "../layouts/picks.js";

/**
 * How much of each card must stay visible, and the width kept for the last card. A hand that needs more takes another
 * row.
 */
const LEAST_VISIBLE_PX = 21;
const LAST_CARD_PX = 84;

/** @type {Record<string, number>} */
const DIRECTIONS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {TableController} controller */
export function hand(controller) {
  const { selection } = controller;
  const asked = askingForCards(controller);
  const offered = new Set(asked.flatMap(cardsIn));
  const winning = controller.layout.winningCards?.(controller);
  /** @param {HandCard} held */
  const usable = (held) => !controller.view.game || offered.has(held.code);
  /** @param {HandCard} held */
  const dim = (held) =>
    winning ? !winning.includes(held.code) : asked.length > 0 && !(usable(held) && mayJoin(controller, held));
  const tabStop = selection.cards.find((held) => held.key === selection.focused) ?? selection.cards.find(usable);
  /** The keys of the cards that the viewer has chosen in a turn that others are still taking. */
  const chosen = (controller.view.state?.chosen?.cards ?? []).map(
    (code, at, all) => code + all.slice(0, at + 1).filter((each) => each === code).length,
  );
  const groups = selection.cards.map(
    ({ code }) => controller.view.state?.groups.findIndex((each) => each.includes(code)) ?? -1,
  );
  const cards = selection.cards.map((held, at) =>
    card(held.code, {
      countsAs: otherSuitOf(controller.view, held.code),
      key: held.key,
      "data-key": held.key,
      "data-at": held.at,
      "data-repeatable": true,
      "data-drag": controller.hand,
      "aria-label": [
        spoken(held.code),
        otherSuitOf(controller.view, held.code) && "trump",
        groups[at] >= 0 && `in group ${groups[at] + 1}`,
        held.shown && "shown",
        chosen.includes(held.key) && "chosen",
      ]
        .filter(Boolean)
        .join(", "),
      "data-group": groups[at] >= 0 && String(groups[at] % 3),
      "aria-pressed": selection.picked.has(held.key),
      "aria-disabled": !usable(held),
      tabindex: held === (tabStop ?? selection.cards[0]) ? 0 : -1,
      class: {
        arrived: selection.arrived.includes(held.key),
        chosen: chosen.includes(held.key),
        shown: held.shown && !winning,
        dim: chosen.length ? !chosen.includes(held.key) : dim(held),
      },
      onclick: () => usable(held) && pick(controller, held),
      onkeydown: (/** @type {KeyboardEvent} */ event) => onKeyDown(controller, held, event),
    }),
  );
  const fitting = Math.max(13, Math.floor((controller.area.width - LAST_CARD_PX) / LEAST_VISIBLE_PX) + 1);
  const spaced = cards.flatMap((each, at) => (at > 0 && groups[at] !== groups[at - 1] ? [h("span"), each] : [each]));
  const drawn = spaced.length <= fitting ? spaced : cards;
  const perRow = Math.ceil(drawn.length / Math.ceil(drawn.length / fitting)) || 1;
  const props = { perRow, role: "toolbar", "aria-label": "Your hand", "data-pile": controller.hand };
  return fan(drawn, { ...props, class: { rows: perRow < drawn.length } });
}

/** The actions for which cards are picked now. Out of turn, only sets are. @param {TableController} controller */
function askingForCards({ legal, hints }) {
  return legal.length ? legal.filter(takesCards) : hints.legal.filter(({ sets }) => sets);
}

/**
 * Where the game offers sets, whether this card goes with those that are picked. Where it takes only single cards, any
 * may take the place of the picked one.
 * @param {TableController} controller @param {HandCard} held
 */
function mayJoin(controller, { key, code }) {
  const [asked, { picked, pickedCodes }] = [askingForCards(controller), controller.selection];
  if (picked.has(key) || !asked.some(({ sets }) => sets) || asked.every(takesOneCard)) return true;
  return asked.some((legal) => takesAtLeast(legal, [...pickedCodes, code]));
}

/**
 * Pick a card or put it back. If the game asks for a single card, a second tap plays it, or asks how. A card that does
 * not go with those that are picked takes their place.
 * @param {TableController} controller @param {HandCard} held
 */
function pick(controller, held) {
  const { picked } = controller.selection;
  const fitting = askingForCards(controller).filter((each) => cardsIn(each).includes(held.code));
  const single = fitting.length > 0 && fitting.every(takesOneCard);
  controller.selection.focused = held.key;
  if (picked.has(held.key)) {
    if (single) controller.layout.drop?.(controller, controller.hand, "table");
    if (!controller.dialog) picked.delete(held.key);
  } else {
    if (single || !mayJoin(controller, held)) picked.clear();
    picked.add(held.key);
  }
}

/**
 * The arrow keys move the focus along the hand. With Shift they move the card itself.
 * @param {TableController} controller @param {HandCard} held @param {KeyboardEvent} event
 */
function onKeyDown(controller, held, event) {
  const { selection } = controller;
  const direction = DIRECTIONS[event.key];
  if (event.key === "Escape") selection.picked.clear();
  else if (!direction) return;
  else if (event.shiftKey) selection.shift(held.key, direction);
  event.preventDefault();
  const at = selection.cards.findIndex(({ key }) => key === held.key);
  selection.focused = ((direction && !event.shiftKey && selection.cards[at + direction]) || held).key;
  controller.draw();
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${selection.focused}"]`))?.focus();
}
