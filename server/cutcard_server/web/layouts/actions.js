// Controls made from a game's legal actions.

/** @import {Child, Props} from "../dom.js" */
/** @import {TableController} from "../table/table_controller.js" */
/** @import {Legal} from "../client/protocol.js" */
import { h } from "../dom.js";
import { button, chipsInput, typed } from "../widgets.js";
import { figure, labelOf } from "../words.js";
import { cardsIn, takes, takesCards } from "./picks.js";

/** @param {Legal} legal */
export function isRange({ min, max }) {
  return (min ?? 0) < (max ?? 0);
}

/** The legal amount nearest to the one wanted. @param {Legal} legal @param {number | null} wanted */
export function nearest({ min = 0, max = min, step = 1 }, wanted) {
  const steps = Math.round(((wanted ?? min) - min) / step);
  return min + step * Math.max(0, Math.min(Math.floor((max - min) / step), steps));
}

/**
 * Buttons for common amounts, a slider and a number field. Each of them sets `controller.amount`.
 *
 * @param {TableController} controller
 * @param {Legal} legal
 * @param {[string, number][]} sizes
 * @param {number} [usual] the amount shown until one is chosen
 */
export function amountPicker(controller, legal, sizes, usual) {
  if (!isRange(legal)) return null;
  const { min, max, step = 1 } = legal;
  const amount = nearest(legal, controller.amount ?? usual ?? null);
  /** @param {number} wanted */
  const choose = (wanted) => (controller.amount = wanted);
  const oninput = (/** @type {Event} */ event) => typed(event) && choose(Number(typed(event)));
  const bounds = { min, max, step, oninput };
  const onchange = () => choose(amount);
  /** Enter takes the action. An amount that is not legal is first corrected. @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    if (Number(typed(event)) !== amount) choose(amount);
    else if (!takesCards(legal) && !legal.choices) controller.act(legal.action, { amount });
  };
  return h(
    "div.amount-picker.row",
    { key: legal.action },
    sizes.map(([label, size]) =>
      button(label, () => choose(nearest(legal, size)), {
        "aria-pressed": nearest(legal, size) === amount && size >= (min ?? 0),
      }),
    ),
    h("input", { type: "range", "aria-label": "Amount, by slider", ...bounds, value: amount }),
    // The field keeps what was typed even if it is not a legal amount, because "1" may be the start of "150".
    chipsInput({ "aria-label": "Amount", ...bounds, value: controller.amount ?? amount, onchange, onkeydown }),
  );
}

/** Whether the action can take a card of the hand. @param {TableController} controller @param {Legal} legal */
export function takesFromHand(controller, legal) {
  const held = controller.pile(controller.hand);
  return cardsIn(legal).some((code) => held.includes(code));
}

/** Whether the picked cards are what the action needs. @param {TableController} controller @param {Legal} legal */
export function fits(controller, legal) {
  return !takesCards(legal) || takes(legal, controller.selection.pickedCodes);
}

/**
 * The button that takes an action, with the amount and the cards now chosen.
 * @param {TableController} controller @param {Legal} legal
 * @param {{label?: Child, main?: boolean, choice?: string, amount?: number, cards?: string[]} & Props} [how]
 */
export function actionButton(controller, legal, { label, main, choice, amount, cards, ...props } = {}) {
  if ((legal.max ?? null) !== null) amount ??= nearest(legal, controller.amount);
  const words = [labelOf(legal.action), amount !== undefined && figure(amount), choice].filter(Boolean).join(" ");
  const picked = () => (takesCards(legal) ? controller.selection.pickedCodes : undefined);
  const act = () => controller.act(legal.action, { amount, choice, cards: cards ?? picked() });
  const key = `${legal.action} ${choice} ${cards}`;
  const disabled = !cards && !fits(controller, legal);
  return button(label ?? words, act, { key, class: { primary: main }, disabled, ...props });
}

/** An amount on the felt, beside a chip. @param {number} amount @param {Child} [words] */
export function chips(amount, words) {
  const colour = amount >= 100 ? "#33343c" : amount >= 25 ? "#2b74d0" : "#cc3340";
  return h("span.tag", h("span.chip", { vars: { "chip-colour": colour } }), words, figure(amount));
}

/** @param {Child} words @param {string} [tone] `good` or `bad` */
export function tag(words, tone = "") {
  return h("span.tag", { class: { [tone]: tone } }, words);
}
