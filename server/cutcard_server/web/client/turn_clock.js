// A copy of the dealer's turn clock, as in `cutcard_client.turn_clock`. Events carry no time, so it starts when the
// page learns of the turn.

import { personAt } from "./view.js";

/** @import { View, Welcome } from "./protocol.js" */

/** The time for this turn in seconds, or 0 if it has no limit. @param {View} view */
export function turnSeconds({ state, options }) {
  const [usual, called] = [options.clock_s ?? 0, state?.called_s ?? 0];
  return Math.min(usual, called) || usual || called;
}

export class TurnClock {
  /** The `performance.now()` at which the clock runs out, or null while it does not run. @type {number | null} */
  dueAt = null;
  /** @type {number | null} */
  #turn = null;
  /** When the table's clock runs out, and when one that the host has called does. */
  #usual = Infinity;
  #called = Infinity;

  /** @param {View} view @param {Welcome} [welcome] the reply that brought this view, which has the time left */
  update(view, welcome) {
    const turn = timedTurn(view);
    /** @param {number} seconds */
    const after = (seconds) => performance.now() + (welcome?.due_ms ?? seconds * 1000 + (view.state?.reading_ms ?? 0));
    const [usual, called] = [view.options.clock_s, view.state?.called_s];
    if (turn !== this.#turn || welcome) [this.#usual, this.#called] = [usual ? after(usual) : Infinity, Infinity];
    this.#called = called ? Math.min(this.#called, after(called)) : Infinity;
    this.dueAt = turn === null ? null : Math.min(this.#usual, this.#called);
    this.#turn = turn;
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
