// The action bar under the table. It holds the prompt, the viewer's hand and the buttons.

/** @import {Child} from "../dom.js" */
/** @import {TableController} from "./table_controller.js" */
import { h } from "../dom.js";
import { commandButton } from "./command_button.js";
import { hand } from "./hand.js";
import { hintLine, outOfTurnButtons } from "./hints.js";
import { statusOf } from "./waiting.js";

/** @type {WeakMap<TableController, {hand: number, words: Child}>} */
const results = new WeakMap();

/** @param {TableController} controller */
export function actionBar(controller) {
  const { layout, secondsLeft } = controller;
  const { state } = controller.view;
  const [prompt, controls] = nextStep(controller);
  const mine = controller.legal.length > 0;
  const counting = (mine || Boolean(state?.called_s)) && secondsLeft !== null;
  return h(
    "section.action-bar.one-column",
    { "aria-label": "Your place", class: { mine } },
    h(
      "div.prompt.row.centred",
      { tabindex: -1 },
      state?.paused && state.hand > 0 && !state.winners.length && h("span.badge", "Paused"),
      state?.leaving.includes(controller.place) && h("span.badge", "Removed"),
      state?.last_hand && h("span.badge", "Last hand"),
      h("p", { role: "status" }, prompt),
      counting && h("span.seconds", { role: "timer" }, clockInWords(Math.ceil(secondsLeft), state?.bank_s ?? 0)),
      mine && state?.paused && controller.hosting && commandButton(controller, "Resume", { type: "start" }),
    ),
    controller.seat !== null &&
      h("div.hand.centred", { "data-drop": controller.hand }, (layout.hand ?? hand)(controller)),
    controller.seat !== null && hintLine(controller),
    h("div.controls.row.wrapping", { role: "group", "aria-disabled": controller.pending.any }, controls),
  );
}

/** @param {TableController} controller @returns {Child[]} the words and the buttons */
function nextStep(controller) {
  const { layout, view } = controller;
  const { state } = view;
  if (controller.seat === null) return watching(controller);
  if (controller.dealing) return ["Dealing…"];
  if (!state || controller.legal.length) return [layout.prompt(controller), layout.controls(controller)];
  const { words, buttons } = statusOf(controller, state);
  const result = lastResult(controller);
  const others = (layout.outOfTurn ?? outOfTurnButtons)(controller);
  if (result) return [result, [aside(words), buttons, others]];
  return [words, [buttons, layout.whileWaiting?.(controller), others]];
}

/** @param {number} seconds all that is left @param {number} bank the part of the turn's time that is the time bank's */
function clockInWords(seconds, bank) {
  if (!bank) return `${seconds} s`;
  return seconds > bank ? `${seconds - bank} s + ${bank}` : `Time bank ${seconds} s`;
}

/** @param {TableController} controller @returns {Child[]} */
function watching(controller) {
  const { view } = controller;
  const status = view.state && !controller.dealing ? statusOf(controller, view.state) : null;
  const [words, seating] = controller.seatRequest.step(lastResult(controller));
  return [words, [status && aside(status.words), seating, (controller.hosting || view.state?.over) && status?.buttons]];
}

/** @param {string} words */
function aside(words) {
  return h("p.aside", { "aria-live": "polite" }, words);
}

/**
 * The last hand's result, until the next hand begins. It is worded once, because its winner may leave and another
 * player take the seat.
 * @param {TableController} controller
 */
function lastResult(controller) {
  const { state } = controller.view;
  if (!state?.winnings || controller.dealing) return null;
  if (results.get(controller)?.hand !== state.hand || !results.get(controller)?.words) {
    results.set(controller, { hand: state.hand, words: controller.layout.result?.(controller) });
  }
  return results.get(controller)?.words;
}
