// Shows events one after another. For example, the dealer sends a trick's last card and the taking of the trick
// together, and the player needs time to see each. A player whose clock is running is kept waiting only for the
// time that the dealer has added to it.

/** @import {GameState, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { turnSeconds } from "../client/turn_clock.js";
import { layoutIfLoaded } from "../layouts/layouts.js";

/** Animations run twice as fast when this many moves are waiting, three times as fast at twice as many, and so on. */
const MOVES_PER_SPEEDUP = 8;
/** When more events than this are waiting, they are all shown at once without animation. */
const EVENTS_WAITING = 80;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** How long the table stays as it is after an announcement. @param {TableEvent} event @param {View} view */
function readingMs(event, { game, options }) {
  // A table whose bots do not wait is for programs, and its dealer gives no time for reading.
  if (!options.bot_s || (event.result && layoutIfLoaded(game)?.holdsResult)) return 0;
  return event.pause_ms ?? 0;
}

export class EventQueue {
  /** @type {[TableEvent, View][]} */
  #waiting = [];
  #timer = 0;
  /** The `performance.now()` at which the wait that is running ends. */
  #waitEndsAt = 0;
  /** While the viewer's clock runs, when the time that the dealer gave for reading is used up. */
  #deadline = Infinity;
  /** @type {number | undefined} */
  #clockedTurn;
  /** The last state, as the layout has updated it up to an event. @type {{seq: number, state: GameState} | null} */
  #interim = null;
  #show;
  #draw;

  /**
   * @param {(event: TableEvent, after: View, speed: number) => number} show returns the ms to wait
   * @param {() => void} draw
   */
  constructor(show, draw) {
    this.#show = show;
    this.#draw = draw;
  }

  /** @param {TableEvent} event @param {View} after */
  add(event, after) {
    this.#waiting.push([event, this.#withInterim(event, after)]);
    this.#updateDeadline(after);
    if (document.hidden || this.#waiting.length > EVENTS_WAITING) this.flush();
    else this.#wait(this.#timer ? this.#waitEndsAt - performance.now() : 0);
  }

  /** Show every waiting event at once. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    for (const [event, after] of this.#waiting.splice(0)) this.#show(event, after, 0);
    this.#draw();
  }

  /** @param {TableEvent} event @param {View} after @returns {View} */
  #withInterim(event, after) {
    const update = layoutIfLoaded(after.game)?.updateInterim;
    if (!update || !after.state || event.type === "state_changed") return after;
    const follows = this.#interim?.seq === event.seq - 1;
    const state = structuredClone((follows && this.#interim?.state) || after.state);
    update(state, event);
    this.#interim = { seq: event.seq, state };
    return { ...after, state };
  }

  /** @param {View} view the latest */
  #updateDeadline(view) {
    const { state } = view;
    const turn = turnSeconds(view) && state?.legal?.length ? state.turn : undefined;
    if (turn === this.#clockedTurn) return;
    this.#clockedTurn = turn;
    this.#deadline = turn === undefined ? Infinity : performance.now() + (state?.reading_ms ?? 0);
  }

  /** @param {number} ms */
  #wait(ms) {
    clearTimeout(this.#timer);
    this.#waitEndsAt = Math.min(performance.now() + ms, this.#deadline);
    this.#timer = window.setTimeout(() => this.#next(), this.#waitEndsAt - performance.now());
  }

  #next() {
    this.#timer = 0;
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      const moves = this.#waiting.filter(([event]) => event.steps?.length).length;
      const [event, after] = next;
      const animation = this.#show(event, after, reducedMotion.matches ? 0 : 1 + moves / MOVES_PER_SPEEDUP);
      const pause = readingMs(event, after);
      // A result is drawn even if the next hand follows at once, so that the layout can keep it.
      if (pause || event.state?.winnings) this.#draw();
      if (animation || pause) {
        this.#wait(animation + pause);
        return;
      }
    }
    this.#draw();
  }
}
