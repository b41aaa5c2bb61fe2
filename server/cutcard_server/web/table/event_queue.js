// Shows events one after another. For example, the dealer sends a trick's last card and the taking of the trick
// together, and the player needs time to see each.

/** @import {View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */

/** Animations run twice as fast when this many moves are waiting, three times as fast at twice as many, and so on. */
const MOVES_PER_SPEEDUP = 8;
/** When more events than this are waiting, they are all shown at once without animation. */
const EVENTS_WAITING = 80;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class EventQueue {
  /** @type {[TableEvent, View][]} */
  #waiting = [];
  #timer = 0;
  #show;
  #draw;

  /**
   * @param {(event: TableEvent, after: View, speed: number) => number} show returns the ms to wait
   *
   * @param {() => void} draw
   */
  constructor(show, draw) {
    this.#show = show;
    this.#draw = draw;
  }

  /** @param {TableEvent} event @param {View} after */
  add(event, after) {
    this.#waiting.push([event, after]);
    if (document.hidden || this.#waiting.length > EVENTS_WAITING) this.flush();
    else this.#timer ||= window.setTimeout(() => this.#next());
  }

  /** Show every waiting event at once. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    for (const [event, after] of this.#waiting.splice(0)) this.#show(event, after, 0);
    this.#draw();
  }

  #next() {
    this.#timer = 0;
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      const moves = this.#waiting.filter(([event]) => event.steps?.length).length;
      const wait = this.#show(...next, reducedMotion.matches ? 0 : 1 + moves / MOVES_PER_SPEEDUP);
      if (wait) {
        this.#timer = window.setTimeout(() => this.#next(), wait);
        return;
      }
    }
    this.#draw();
  }
}
