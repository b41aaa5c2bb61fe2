// Advance actions: a check, fold or call chosen before the viewer's turn. Any change of the bet cancels it.

/** @import {TableController} from "/web/kit.js" */
import { button, figure } from "/web/kit.js";
import { game } from "./state.js";

/** A finger that was on its way to an advance action needs this long to see that the price has changed. */
const REACTION_MS = 600;

/** The chosen action, and the bet that it answers. @type {WeakMap<TableController, {action: string, bet: string}>} */
const choices = new WeakMap();
/** What the advance actions on the screen answer. @type {WeakMap<TableController, string>} */
const offers = new WeakMap();
/** Where the price changed under the advance actions a moment ago. @type {WeakSet<TableController>} */
export const reacting = new WeakSet();

/** What a call would cost the viewer, and a text that changes whenever the bet does. @param {TableController} controller */
function facing(controller) {
  const { bets, street } = game(controller);
  const { state, options } = controller.view;
  const high = Math.max(...bets, street === "preflop" ? options.big_blind : 0);
  const cost = Math.min(high - bets[controller.place], state?.chips[controller.place] ?? 0);
  return { cost, bet: `${state?.hand} ${street} ${high}` };
}

/** Whether the viewer will have another turn on this street, as things stand. @param {TableController} controller */
function hasTurnToCome(controller) {
  const { place, view } = controller;
  const { street, players, folded, all_in: allIn, actions, result, collected } = game(controller);
  if (result || collected || street === "showdown" || !players.includes(place) || folded[place] || allIn[place])
    return false;
  if (view.state?.to_act === place) return false;
  const acted = actions.some(
    ([when, seat, action]) => when === street && seat === place && !/ante|blind|straddle/.test(action),
  );
  return facing(controller).cost > 0 || !acted;
}

/** @param {TableController} controller @param {number} cost */
export function callLabel(controller, cost) {
  return `Call ${figure(cost)}${cost === controller.view.state?.chips[controller.place] ? ", all in" : ""}`;
}

/** @param {TableController} controller */
export function advanceButtons(controller) {
  if (!hasTurnToCome(controller)) return null;
  const { cost, bet } = facing(controller);
  const chosen = choices.get(controller);
  /** @param {string} action @param {string} label */
  const toggle = (action, label) => {
    const pressed = chosen?.action === action && chosen.bet === bet;
    const choose = () => (pressed ? choices.delete(controller) : choices.set(controller, { action, bet }));
    const props = { class: { advance: true }, "aria-pressed": pressed, "aria-label": `${label}, in advance` };
    return button(label, choose, { ...props, "aria-disabled": reacting.has(controller) });
  };
  return cost ? [toggle("fold", "Fold"), toggle("call", callLabel(controller, cost))] : toggle("check", "Check");
}

/** Play the chosen action if its turn has come, or forget it if the bet has changed. @param {TableController} controller */
export function followAdvance(controller) {
  const { cost, bet } = facing(controller);
  const [chosen, offered] = [choices.get(controller), offers.get(controller)];
  if (hasTurnToCome(controller)) offers.set(controller, bet);
  else offers.delete(controller);
  if (offered && offered !== bet && cost) {
    reacting.add(controller);
    setTimeout(() => reacting.delete(controller) && controller.draw(), REACTION_MS);
    controller.draw();
  }
  if (!chosen || (chosen.bet === bet && !controller.legal.length)) return;
  choices.delete(controller);
  const legal = controller.legal.find(({ action }) => action === chosen.action);
  if (chosen.bet === bet && legal && (legal.min ?? 0) <= cost) controller.act(chosen.action);
}
