// The viewer's commands that the dealer has not answered yet.

/** @import {Command} from "../client/protocol.js" */

/** After this long without an answer, the page says that it is waiting. */
const SLOW_MS = 700;

export class PendingCommands {
  /** Each command as JSON, and whether its answer is slow to come. @type {Map<string, boolean>} */
  #commands = new Map();
  #draw;

  /** @param {() => void} draw */
  constructor(draw) {
    this.#draw = draw;
  }

  get any() {
    return this.#commands.size > 0;
  }

  get slow() {
    return [...this.#commands.values()].includes(true);
  }

  /** @param {Command} command */
  has(command) {
    return this.#commands.has(JSON.stringify(command));
  }

  /** @template T @param {Command} command @param {Promise<T>} reply @returns {Promise<T>} */
  add(command, reply) {
    const key = JSON.stringify(command);
    this.#commands.set(key, false);
    const timer = setTimeout(() => {
      this.#commands.set(key, true);
      this.#draw();
    }, SLOW_MS);
    return reply.finally(() => {
      clearTimeout(timer);
      this.#commands.delete(key);
    });
  }
}
