// Tells a player in a game for chips what the host has changed, until they answer or play on the new terms.

/** @import {View} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { isForChips } from "../client/view.js";
import { h } from "../dom.js";
import { saveTermsSeen, termsSeen } from "../storage.js";
import { button } from "../widgets.js";
import { changesOf } from "./option_words.js";

/** The options of the next hand. A tournament's blinds change by its schedule, and not by its host. @param {View} view */
function termsOf({ options, state }) {
  const terms = { ...options, ...state?.next_options };
  return state?.tournament ? { clock_s: terms.clock_s, time_bank_s: terms.time_bank_s } : terms;
}

export class TermsNotice {
  /** The browser keeps these, so that a change is also told to a player who was away. */
  #seen;
  #controller;

  /** @param {TableController} controller */
  constructor(controller) {
    this.#controller = controller;
    this.#seen = (controller.seat !== null && termsSeen(controller.token)) || termsOf(controller.view);
    if (controller.seat !== null) saveTermsSeen(controller.token, this.#seen);
  }

  /** Note that the viewer knows of these options. @param {Record<string, any>} options */
  markSeen(options) {
    this.#seen = { ...this.#seen, ...options };
    saveTermsSeen(this.#controller.token, this.#seen);
  }

  /** To act in a hand is to accept its options. */
  played() {
    const { view } = this.#controller;
    if (!Object.keys(view.state?.next_options ?? {}).length) this.markSeen(termsOf(view));
  }

  draw() {
    const controller = this.#controller;
    const { view, seat, layout } = controller;
    if (seat === null || !view.state || view.state.over || !isForChips(view)) return null;
    const terms = termsOf(view);
    const changes = changesOf(view.game, this.#seen, terms, layout.optionWords);
    if (!changes) return null;
    const out = view.state.sitting_out.includes(seat);
    /** @param {string} label @param {boolean} playing */
    const answer = (label, playing) => {
      const send = async () => (await controller.send({ type: "sit", out: !playing })) && this.markSeen(terms);
      return button(label, send, { class: { primary: playing } });
    };
    return h(
      "section.table-notice.terms.row",
      { key: changes, "aria-label": "New terms" },
      h("p", { role: "alert" }, "The host has changed the game: ", h("b", changes), "."),
      answer("Sit out", false),
      answer(out ? "Deal me in" : "Play on", true),
    );
  }
}
