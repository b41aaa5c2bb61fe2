// Poker's public state, as the page reads it.

/** @import {TableController} from "/web/kit.js" */

/** @typedef {{amount: number, seats: number[], name?: string, hand?: string, kicker?: string}} WonPot */
/**
 * @typedef {object} Public
 * @property {string | null} street
 * @property {number[]} players
 * @property {number[]} [waiting_for_big_blind]
 * @property {number} pot
 * @property {{amount: number}[]} pots
 * @property {number[]} bets
 * @property {boolean} [collected] The page's own note that this street's betting is over, until the next state.
 * @property {boolean[]} folded
 * @property {boolean[]} all_in
 * @property {[string, number, string, number][]} actions
 * @property {{won: number[], pots: WonPot[], hands: {seat: number, name: string, best: string[]}[]} | null} result
 */

/** @param {TableController} controller */
export function game(controller) {
  return /** @type {Public} */ (controller.view.state?.public);
}

/**
 * The last hand's result while that hand's cards are still on the table, and otherwise null.
 * @param {TableController} controller
 */
export function resultOf(controller) {
  const { result } = game(controller);
  // The next hand's cards arrive before its state, so the state may hold an old result. A finished hand always has a
  // burned or folded card, which is in the muck unless it has been shown. Without one, a new hand has begun.
  return controller.pile("muck").length || Object.values(controller.view.shown).some(Boolean) ? result : null;
}
