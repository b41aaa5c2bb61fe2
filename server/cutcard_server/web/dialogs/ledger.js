// The ledger's dialog, which opens by itself when the game is over.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { isForChips } from "../client/view.js";
import { h } from "../dom.js";
import { LedgerSource } from "../table/ledger_source.js";
import { button } from "../widgets.js";
import { refusalOf } from "../words.js";
import { ledgerOf, ledgerTitle, saveLedgerFile, standingsOf } from "./ledger_table.js";

/** The last hand stays in view for the pause between hands, up to this long, before the ledger covers it. */
const LAST_HAND_SHOWN_S = 4;

/** @type {WeakMap<TableController, "waiting" | "due" | "shown">} */
const endings = new WeakMap();

/** @returns {Dialog} */
export function ledgerDialog() {
  const source = new LedgerSource();
  return (controller) => {
    const { state } = controller.view;
    const ledger = source.read(controller);
    if (state?.over) endings.set(controller, "shown");
    /** @param {string} name */
    const save = (name) =>
      saveLedgerFile(controller.table, name, controller.request({ type: "ledger", csv: true })).catch((error) =>
        controller.refuse(refusalOf(error)),
      );
    return {
      title: ledgerTitle(controller.view),
      body: [
        standingsOf(controller.view),
        source.failure && [
          h("p.notice", { role: "alert" }, source.failure),
          button("Try again", () => source.fetch(controller)),
        ],
        !ledger && !source.failure && h("p", { role: "status" }, "Fetching the ledger…"),
        ledger && ledgerOf(controller.view, ledger, controller.person(controller.place)?.name, save),
      ],
    };
  };
}

/**
 * Open the ledger once when the game is over, as soon as no other dialog is open.
 * @param {TableController} controller
 */
export function showLedgerAtTheEnd(controller) {
  const { state, options } = controller.view;
  if (!state?.over || !state.hand || !isForChips(controller.view)) return;
  if (!endings.has(controller)) {
    endings.set(controller, "waiting");
    const due = () => {
      if (endings.get(controller) === "waiting") endings.set(controller, "due");
      controller.draw();
    };
    setTimeout(due, 1000 * Math.min(options.pause_s, LAST_HAND_SHOWN_S));
  }
  if (endings.get(controller) === "due" && !controller.dialog) controller.open(ledgerDialog());
}
