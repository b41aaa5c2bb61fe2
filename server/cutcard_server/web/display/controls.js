// The buttons for any game's legal actions, in the game's own words.

/** @import {Child, Tag} from "../dom.js" */
/** @import {Legal} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
import { cardInText } from "../cards/card.js";
import { h } from "../dom.js";
import { actionButton, amountPicker, fits, isRange, nearest, takesFromHand } from "../layouts/actions.js";
import { aboutOf, textFor } from "../layouts/catalog.js";
import { actionNames, formsMeant, spanning } from "../layouts/forms.js";
import { cardsIn, setsBeyond, takesCards } from "../layouts/picks.js";
import { capital, figure, labelOf } from "../words.js";
import { gameText, withSuitMark } from "./text.js";

/** A range with more amounts than this gets a slider instead of a button for each. */
const MOST_AMOUNT_BUTTONS = 14;
/** Beside a slider are buttons for the least amount, and for so many steps more. */
const COMMON_STEPS = [0, 1, 5];

/** @param {TableController} controller */
export function controls(controller) {
  const ranges = controller.legal.filter((legal) => isRange(legal) && !fewAmounts(controller, legal));
  const range = ranges.length > 0 && spanning(ranges.filter(({ action }) => action === ranges[0].action));
  return [range && amountPicker(controller, range, commonAmounts(range)), allButtons(controller, controller.legal)];
}

/**
 * Play the picked cards. If they fit more than one action, or the action needs a choice, ask which is meant.
 * @param {TableController} controller
 */
export function playPicked(controller) {
  const fitting = controller.legal.filter((legal) => takesCards(legal) && fits(controller, legal) && !isRange(legal));
  const cards = controller.selection.pickedCodes;
  const outcomes = new Set(fitting.map(({ action, min }) => `${action} ${min}`));
  if (outcomes.size === 1 && !fitting.some(({ choices }) => choices)) controller.act(fitting[0].action, { cards });
  else if (fitting.length) {
    controller.ask(() => ({
      title: "What will you do?",
      body: [h("p", "With ", cards.map(cardInText)), h("div.pair", allButtons(controller, fitting))],
      onDismiss: () => controller.selection.picked.clear(),
    }));
  }
}

/**
 * Every amount of a form that needs nothing else, if its action has few in all.
 * @param {TableController} controller @param {Legal} legal
 */
function fewAmounts(controller, legal) {
  /** @param {Legal} form */
  const size = ({ min = 0, max = 0, step = 1 }) => Math.floor((max - min) / step) + 1;
  const ranges = controller.legal.filter((form) => form.action === legal.action && isRange(form));
  const total = ranges.reduce((sum, form) => sum + size(form), 0);
  if (!isRange(legal) || takesCards(legal) || legal.choices || total > MOST_AMOUNT_BUTTONS) return null;
  const { min = 0, step = 1 } = legal;
  return Array.from({ length: size(legal) }, (_, steps) => min + steps * step);
}

/** @param {Legal} legal @returns {[string, number][]} */
function commonAmounts(legal) {
  const { min = 0, step = 1 } = legal;
  const amounts = new Set(COMMON_STEPS.map((steps) => nearest(legal, min + steps * step)));
  return [...amounts].map((amount) => [figure(amount), amount]);
}

/** A button that two forms of an action have is drawn once. @param {TableController} controller @param {Legal[]} legal */
function allButtons(controller, legal) {
  const forms = actionNames(legal).flatMap((action) => formsMeant(controller, action, legal));
  const all = forms.flatMap((form) => buttons(controller, form));
  return all.filter(({ props: { key } }, at) => !key || all.findIndex(({ props }) => props.key === key) === at);
}

/** @param {TableController} controller @param {Legal} legal @returns {Tag[]} */
function buttons(controller, legal) {
  const text = textFor(aboutOf(controller.view.game).actions, legal.action);
  const name = text?.button || labelOf(legal.action);
  const amounts = fewAmounts(controller, legal);
  if (amounts) return amounts.map((amount) => numberButton(controller, legal, name, { amount }));
  const plain = !takesCards(legal) && (legal.max ?? null) === null;
  if (plain && legal.choices?.every((choice) => /^\d\d?$/.test(choice))) {
    return legal.choices.map((choice) => numberButton(controller, legal, name, { choice }));
  }

  const { selection } = controller;
  const held = controller.pile(controller.hand);
  const elsewhere = legal.sets
    ? setsBeyond(legal, held, selection.pickedCodes)
    : cardsIn(legal).flatMap((code) => (held.includes(code) ? [] : [[code]]));
  const fromHand = takesFromHand(controller, legal);
  const isOnlyForm = controller.legal.every((other) => other === legal || other.action !== legal.action);
  const amount = (legal.max ?? null) !== null && figure(nearest(legal, controller.amount));
  const picked = fromHand && isOnlyForm && (legal.count ?? 1) > 1 && `(${selection.picked.size} of ${legal.count})`;
  const leads = fromHand && legal.action === controller.legal.find(takesCards)?.action;
  return (legal.choices ?? [undefined]).flatMap((choice, at, all) => {
    // A game that describes an action, but gives it no button, wants its choices to stand alone.
    const words = [choice && text && !text.button ? "" : name, amount, picked].filter(Boolean).join(" ");
    const shown = choice && withSuitMark(choice, gameText(controller, words ? choice : capital(choice)));
    const label = [words, words && shown && " ", shown];
    const main = !choice && Boolean(amount || actionNames(controller.legal).length === 1 || leads);
    const fixed = !isOnlyForm && amount && !isRange(legal) && { key: [legal.action, amount, choice].join(" ").trim() };
    return [
      all.length === 4 && at === 2 && h("span.break"),
      (fromHand || !takesCards(legal)) && actionButton(controller, legal, { choice, label, main, ...fixed }),
      ...elsewhere.map((cards) =>
        actionButton(controller, legal, { choice, cards, label: [label, " ", cards.map(cardInText)] }),
      ),
    ].filter((each) => each !== false);
  });
}

/**
 * @param {TableController} controller @param {Legal} legal @param {string} name the action's
 * @param {{amount?: number, choice?: string}} number
 */
function numberButton(controller, legal, name, number) {
  const label = number.choice ?? figure(number.amount ?? 0);
  const whole = `${name} ${label}`;
  // A bare number is clear only if no other action takes an argument.
  const bare = controller.legal.every(
    (other) => other.action === legal.action || !(takesCards(other) || other.choices || isRange(other)),
  );
  const props = { key: `${legal.action} ${label}`, "aria-label": whole, class: { number: bare } };
  return actionButton(controller, legal, { ...number, label: bare ? label : whole, ...props });
}
