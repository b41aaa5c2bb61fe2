// The dialog in which the viewer steps through earlier hands, and downloads the record.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Download} from "../types.js" */
/** @import {Step} from "./hands.js" */
import { PastReader } from "../client/past.js";
import { h } from "../dom.js";
import { aboutOf } from "../layouts/catalog.js";
import { lineText } from "../table/side_panel.js";
import { showWaiting } from "../taps.js";
import { button, iconButton, select, typed } from "../widgets.js";
import { refusalOf } from "../words.js";
import { RECORD, saveRecord } from "./downloads.js";
import { handOf, stepsOfHand } from "./hands.js";
import { rowsOf } from "./rows.js";

const HANDS_LISTED = 2000;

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
    const inPlay = view.state ? view.state.to_act !== null : view.fresh;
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
    const range = { min: 0, max: Math.max(0, steps.length - 1), value: at, oninput };
    const own = layout.downloads?.filter(({ format }) => !format || aboutOf(view.game).formats.includes(format));
    const formats = [RECORD, ...(own ?? [])];
    const place = `Step ${at + 1} of ${steps.length}`;
    return h(
      "div.history.one-column",
      { onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKeyDown(event) },
      h(
        "div.history-hand.apart",
        select({ "aria-label": "Which", value: this.#hand, onchange }, hands),
        steps.length > 0 && h("small", place),
      ),
      h("div.history-step", this.#step()),
      h(
        "div.history-controls.apart",
        stepper("left", "Previous step", -1),
        h("input", { type: "range", "aria-label": "Step", "aria-valuetext": place, ...range }),
        stepper("right", "Next step", 1),
      ),
      h(
        "div.history-downloads.wrapping",
        formats.map((format) => button(format.label, () => this.#save(format))),
        h("small", { role: "status" }, this.#remark),
        !this.#remark && formats.map(({ note }) => note && h("small.note", note)),
      ),
    );
  }

  #step() {
    if (!this.#steps) return h("p", { role: "status" }, "Fetching it…");
    const step = this.#steps[this.#at];
    if (!step) return h("p", { role: "status" }, "The dealer has nothing to show of this one.");
    const lines = step.lines.map((phrases) => h("p", lineText({ phrases })));
    return [
      h("div.history-lines", { tabindex: 0, role: "status" }, h("div", lines)),
      h("div.history-rows", { tabindex: 0 }, rowsOf(step, this.#controller)),
    ];
  }

  /** @param {number} hand */
  async #load(hand) {
    const controller = this.#controller;
    [this.#hand, this.#steps, this.#at, this.#remark] = [hand, null, 0, ""];
    const steps = await PastReader.use(controller, (reader) => stepsOfHand(reader, controller, hand)).catch(
      (error) => this.#failed(error) ?? [],
    );
    if (this.#hand === hand) this.#steps = steps;
    controller.draw();
  }

  /** @param {number} at */
  #go(at) {
    this.#at = Math.max(0, Math.min(at, (this.#steps?.length ?? 0) - 1));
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
  }

  /** @param {unknown} error @returns {undefined} */
  #failed(error) {
    const lost = /** @type {{code?: string}} */ (error).code === "disconnected";
    this.#remark = lost ? "The dealer did not answer. Try again in a moment." : refusalOf(error);
  }
}
