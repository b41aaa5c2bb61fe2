// The ledger: who is up and who is down, the payments that square it, and a tournament's standings.

/** @import {LedgerRow, Payment} from "../client/protocol.js" */
/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { isForChips } from "../client/view.js";
import { h } from "../dom.js";
import { LedgerSource } from "../table/ledger_source.js";
import { standings } from "../table/tournament.js";
import { button } from "../widgets.js";
import { figure, signed } from "../words.js";
import { downloadLedger } from "./ledger_csv.js";

/** The last hand stays in view for the pause between hands, up to this long, before the ledger covers it. */
const LAST_HAND_SHOWN_S = 4;

/** @type {WeakMap<TableController, "waiting" | "due" | "shown">} */
const endings = new WeakMap();

/** @param {TableController} controller */
export function ledgerTitle({ view }) {
  return view.state?.tournament ? "Standings and ledger" : "Ledger";
}

/** @returns {Dialog} */
export function ledgerDialog() {
  const source = new LedgerSource();
  return (controller) => {
    const { state } = controller.view;
    const ledger = source.read(controller);
    const ranked = state?.tournament?.standings.length && state.tournament;
    if (state?.over) endings.set(controller, "shown");
    return {
      title: ledgerTitle(controller),
      body: [
        state?.over && h("p", "The game is over."),
        ranked ? [h("h3", state.over ? "Final standings" : "Out so far"), standings(ranked)] : null,
        source.failure && [
          h("p.notice", { role: "alert" }, source.failure),
          button("Try again", () => source.fetch(controller)),
        ],
        !ledger && !source.failure && h("p", { role: "status" }, "Fetching the ledger…"),
        ledger && [
          playerTable(controller, ledger.players),
          state?.to_act !== null && h("small", "The hand being played is not counted yet."),
          !state?.tournament && [
            h("h3", "To settle up"),
            paymentList(ledger.payments),
            ledger.players.some(({ bot, net }) => bot && net) &&
              h("small", "House bots neither pay nor are paid, so what they have won or lost is left out."),
          ],
          button("Download CSV", () => downloadLedger(controller.table, ledger.players)),
        ],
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

/** @param {TableController} controller @param {LedgerRow[]} players */
function playerTable(controller, players) {
  const headings = ["Player", "Bought in", "Chips", "Net"].map((words) => h("th", { scope: "col" }, words));
  const rows = players.map(({ player, name, bought_in: boughtIn, chips, net, seat, bot }) => {
    const note = seat === null ? "left" : seat === controller.seat ? "you" : bot && "bot";
    return h(
      "tr",
      { key: player },
      h("th", { scope: "row" }, h("bdi", name), note && h("small", ` ${note}`)),
      h("td", figure(boughtIn)),
      h("td", figure(chips)),
      h("td", { class: { good: net > 0, bad: net < 0 } }, signed(net)),
    );
  });
  return h("table.ledger", h("thead", h("tr", headings)), h("tbody", rows));
}

/** @param {Payment[]} payments */
function paymentList(payments) {
  if (!payments.length) return h("p", "Nobody owes anything.");
  /** @param {string | null} name @param {string} house */
  const party = (name, house) => (name === null ? house : h("b", h("bdi", name)));
  const rows = payments.map(({ payer, payee, amount }) =>
    h("li", h("p", party(payer, "The house"), " pays ", party(payee, "the house"), " "), figure(amount)),
  );
  return h("ul.payments", { "aria-label": "Payments" }, rows);
}
