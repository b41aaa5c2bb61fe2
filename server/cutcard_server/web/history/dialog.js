// The dialog in which the viewer steps through earlier hands, and downloads the record.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Download} from "../types.js" */
/** @import {Step} from "./hands.js" */
import { card, fan } from "../cards/card.js";
import { PastReader } from "../client/past.js";
import { h } from "../dom.js";
import { withLeaver } from "../table/leavers.js";
import { nameOf, pileName } from "../table/naming.js";
import { lineText } from "../table/side_panel.js";
import { showWaiting } from "../taps.js";
import { button, iconButton, select, typed } from "../widgets.js";
import { capital, figure, refusalOf, signed } from "../words.js";
import { RECORD, saveRecord } from "./downloads.js";
import { handOf, stepsOfHand } from "./hands.js";

const HANDS_LISTED = 2000;
const CARDS_IN_A_ROW = 20;

/** @type {Record<string, number>} */
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** The menu's button, once there is something to look back on. @param {TableController} controller */
export function historyButton(controller) {
  const title = controller.view.game ? "Earlier hands" : "Earlier rounds";
  const open = () => {
    const history = new History(controller);
    controller.open(() => ({ title, body: history.body() }));
    /** @type {HTMLElement | null} */ (document.querySelector(".history input"))?.focus();
  };
  return handOf(controller.view) > 0 && button(title, open);
}

class History {
  #hand = 0;
  /** It is null while the hand is being fetched. @type {Step[] | null} */
  #steps = null;
  #at = 0;
  #remark = "";
  #controller;

  /** @param {TableController} controller */
  constructor(controller) {
    this.#controller = controller;
    const { view } = controller;
    const inPlay = view.state ? !view.state.winnings : view.fresh;
    this.#load(Math.max(1, handOf(view) - (inPlay ? 1 : 0)));
  }

  body() {
    const { view, layout } = this.#controller;
    const [steps, at, latest] = [this.#steps ?? [], this.#at, handOf(view)];
    /** @type {[number, string][]} */
    const hands = Array.from({ length: Math.min(latest, HANDS_LISTED) }, (_, back) => [
      latest - back,
      `${view.game ? "Hand" : "Round"} ${latest - back}`,
    ]);
    const onchange = (/** @type {Event} */ event) => this.#load(Number(typed(event)));
    /** @param {"left" | "right"} side @param {string} label @param {number} by */
    const stepper = (side, label, by) =>
      iconButton(side, label, () => this.#go(at + by), { "data-repeatable": true, "aria-disabled": !steps[at + by] });
    const oninput = (/** @type {Event} */ event) => this.#go(Number(typed(event)));
    const place = `Step ${at + 1} of ${steps.length}`;
    return h(
      "div.history",
      { onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKeyDown(event) },
      h(
        "div.history-hand",
        null,
        select({ "aria-label": "Which", value: this.#hand, onchange }, hands),
        steps.length > 0 && h("small", null, place),
      ),
      h("div.history-step", null, this.#step()),
      h(
        "div.history-controls",
        null,
        stepper("left", "Previous step", -1),
        h("input", {
          type: "range",
          "aria-label": "Step",
          "aria-valuetext": place,
          min: 0,
          max: Math.max(0, steps.length - 1),
          value: at,
          oninput,
        }),
        stepper("right", "Next step", 1),
      ),
      h(
        "div.history-downloads",
        null,
        [RECORD, ...(layout.downloads ?? [])].map((format) => button(format.label, () => this.#save(format))),
        h("small", { role: "status" }, this.#remark),
      ),
    );
  }

  #step() {
    if (!this.#steps) return h("p", { role: "status" }, "Fetching it…");
    const step = this.#steps[this.#at];
    if (!step) return h("p", { role: "status" }, "The dealer has nothing to show of this one.");
    const lines = step.lines.map((phrases) => h("p", null, lineText({ phrases })));
    return [
      h("div.history-lines", { tabindex: 0, role: "status" }, h("div", null, lines)),
      h("dl", { tabindex: 0 }, rowsOf(step, this.#controller)),
    ];
  }

  /** @param {number} hand */
  async #load(hand) {
    const controller = this.#controller;
    [this.#hand, this.#steps, this.#at, this.#remark] = [hand, null, 0, ""];
    controller.draw();
    const steps = await PastReader.use(controller.table, (reader) => stepsOfHand(reader, controller, hand)).catch(
      (error) => this.#failed(error) ?? [],
    );
    if (this.#hand === hand) this.#steps = steps;
    controller.draw();
  }

  /** @param {number} at */
  #go(at) {
    this.#at = Math.max(0, Math.min(at, (this.#steps?.length ?? 0) - 1));
    this.#controller.draw();
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    if (!(event.key in STEP_KEYS) || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    this.#go(this.#at + STEP_KEYS[event.key]);
  }

  /** @param {Download} format */
  async #save(format) {
    try {
      this.#remark = await showWaiting(saveRecord(this.#controller, format));
    } catch (error) {
      this.#failed(error);
    }
    this.#controller.draw();
  }

  /** @param {unknown} error @returns {undefined} */
  #failed(error) {
    const lost = /** @type {{code?: string}} */ (error).code === "disconnected";
    this.#remark = lost ? "The dealer did not answer. Try again in a moment." : refusalOf(error);
  }
}

/**
 * A row for each common pile with cards to see, and then for each seat that takes part.
 * @param {Step} step @param {TableController} controller
 */
function rowsOf({ view, viewer, leavers }, { layout }) {
  /** @param {number} place */
  const name = (place) => nameOf(withLeaver(view.people, leavers, place), viewer, place);
  /** @param {string} pile */
  const cardsOf = (pile) => {
    const codes = view.piles[pile].filter((code) => code || pile.startsWith("hand:"));
    // A game adds cards to the end of a pile, whereas players at a free table add them to its front.
    const latest = view.game ? codes.slice(-CARDS_IN_A_ROW) : codes.slice(0, CARDS_IN_A_ROW).reverse();
    const drawn = pile.startsWith("hand:") ? codes : latest;
    return (
      drawn.length > 0 &&
      fan(
        drawn.map((code) => card(code)),
        { role: "group", "aria-label": pileName(pile, name) },
      )
    );
  };
  /** @param {string} label @param {import("../dom.js").Child} note @param {string[]} piles */
  const row = (label, note, piles) =>
    h("div", null, h("dt", null, h("bdi", null, label), h("small", null, note)), h("dd", null, piles.map(cardsOf)));
  const piles = Object.keys(view.piles);
  const common = piles.filter((pile) => !pile.includes(":") && view.piles[pile].some(Boolean));
  const { state } = view;
  const seats = state?.playing ?? view.people.map(({ place }) => place).filter((place) => place < view.seats);
  /** @param {number} seat */
  const note = (seat) => {
    if (!state || !view.options.chips) return "";
    return state.winnings ? signed(state.winnings[seat]) : figure(state.chips[seat]);
  };
  const summary = layout.summary?.(view);
  return [
    summary && h("div", null, h("dt", null, summary), h("dd")),
    common.map((pile) => row(capital(pileName(pile, name).replace(/^the /, "")), null, [pile])),
    seats.map((seat) =>
      row(
        name(seat) === "you" ? "You" : name(seat),
        note(seat),
        piles.filter((pile) => pile.endsWith(`:${seat}`)),
      ),
    ),
  ];
}
