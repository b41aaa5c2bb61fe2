// A copy of the dealer's turn clock, as in `cutcard_client.turn_clock`. Events carry no time, so it starts when the
// page learns of the turn.

import { personAt } from "./view.js";

/** @import { View, Welcome } from "./protocol.js" */

/** The time for this turn in seconds, or 0 if it has no limit. @param {View} view */
export function turnSeconds({ state, options }) {
  const [usual, called] = [(options.clock_s ?? 0) + (state?.bank_s ?? 0), state?.called_s ?? 0];
  return Math.min(usual, called) || usual || called;
}

export class TurnClock {
  /** @type {number | null} */
  #turn = null;
  #deadline = Infinity;
  #called = false;
  #askDealer;

  /** @param {() => void} askDealer Only the dealer knows what is left of a turn once a called clock is lifted. */
  constructor(askDealer) {
    this.#askDealer = askDealer;
  }

  /**
   * @param {View} view @param {Welcome} [welcome] the reply that brought this view, which has the time left
   * @returns {number | null} the `performance.now()` at which the clock runs out, or null while it does not run
   */
  update(view, welcome) {
    const [turn, called] = [timedTurn(view), view.state?.called_s];
    /** @param {number} seconds */
    const after = (seconds) => performance.now() + (welcome?.due_ms ?? seconds * 1000 + (view.state?.reading_ms ?? 0));
    if (turn !== this.#turn || welcome) this.#deadline = after(turnSeconds(view));
    else if (called) this.#deadline = Math.min(this.#deadline, after(called));
    else if (this.#called && turn !== null) this.#askDealer();
    [this.#turn, this.#called] = [turn, Boolean(called)];
    return turn === null ? null : this.#deadline;
  }
}

/** The turn, if a person's clock runs in it. @param {View} view */
function timedTurn(view) {
  const { state } = view;
  if (!state || state.paused || !turnSeconds(view)) return null;
  const person = personAt(view, state.to_act);
  const playedByABot = person?.bot || (person && state.stand_ins.includes(person.place) && !state.called_s);
  return person && !playedByABot ? state.turn : null;
}
