// Fetches the ledger for one opening of a dialog, and again whenever it may have changed.

/** @import {LedgerRow, Payment} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { isInHand } from "../client/view.js";
import { refusalOf } from "../words.js";

/** @typedef {{players: LedgerRow[], payments: Payment[]}} Ledger */

export class LedgerSource {
  /** Why the last fetch failed, if it did. */
  failure = "";
  /** @type {Ledger | null} */
  #ledger = null;
  #version = "";

  /** The latest ledger, or null until one has come. @param {TableController} controller */
  read(controller) {
    const version = versionOf(controller);
    if (version !== this.#version && controller.online) {
      this.#version = version;
      this.fetch(controller);
    }
    return this.#ledger;
  }

  /** @param {TableController} controller */
  async fetch(controller) {
    try {
      const { players = [], payments = [] } = await controller.request({ type: "ledger" });
      this.#ledger = { players, payments };
      this.failure = "";
    } catch (error) {
      this.failure = refusalOf(error);
    }
    controller.draw();
  }
}

/**
 * Text that changes when the ledger may have. Bets do not change it until their hand ends.
 * @param {TableController} controller
 */
function versionOf({ view: { state, people, access } }) {
  const stacks = state?.chips.map((chips, seat) => (isInHand(state, seat) ? null : chips));
  return JSON.stringify([state?.hand, stacks, access, people.map(({ name }) => name)]);
}
