// The chips while an action's cards are still moving. The dealer sends the new state only after those cards.

/** @import {GameState} from "/web/client/protocol.js" */
/** @import {TableEvent} from "/web/types.js" */
/** @import {Public} from "./state.js" */

/** @param {GameState} state @param {TableEvent} event */
export function updateInterim(state, event) {
  const shared = /** @type {Public} */ (state.public);
  if (shared.result || !shared.street) return;
  if (event.type === "acted") {
    const { by: seat, action, amount = 0 } = event;
    shared.actions.push([shared.street, seat, action, amount]);
    if (amount) addToBet(state, seat, action === "call" ? amount : amount - shared.bets[seat]);
  }
  for (const { from, to } of event.steps ?? []) {
    if (from.startsWith("hand:") && to === "muck") shared.folded[Number(from.split(":")[1])] = true;
    else collectBets(state); // Any other card moves only when the betting is over.
  }
}

/** @param {GameState} state @param {number} seat @param {number} amount */
function addToBet({ chips, public: shared }, seat, amount) {
  chips[seat] -= amount;
  shared.bets[seat] += amount;
  shared.pot += amount;
  shared.all_in[seat] = chips[seat] === 0;
}

/** @param {GameState} state */
function collectBets(state) {
  const shared = /** @type {Public} */ (state.public);
  const [highest, second] = shared.bets.toSorted((a, b) => b - a);
  if (highest > second) addToBet(state, shared.bets.indexOf(highest), second - highest);
  if (highest) shared.pots = []; // The next state says how the pot is divided now.
  shared.bets.fill(0);
  shared.collected = true;
}
