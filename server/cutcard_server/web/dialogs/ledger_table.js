// Draws a ledger: who is up and who is down, the payments that square it, and a tournament's standings.

/** @import {LedgerRow, Ok, Payment, View} from "../client/protocol.js" */
/** @import {Ledger} from "../table/ledger_source.js" */
import { h } from "../dom.js";
import { download } from "../download.js";
import { standings } from "../table/tournament.js";
import { showWaiting } from "../taps.js";
import { button } from "../widgets.js";
import { figure, signed } from "../words.js";

/** @param {View} view */
export function ledgerTitle({ state }) {
  return state?.tournament ? "Standings and ledger" : "Ledger";
}

/** @param {View} view */
export function standingsOf({ state }) {
  const ranked = state?.tournament?.standings.length && state.tournament;
  return [
    state?.over && h("p", "The game is over."),
    ranked ? [h("h3", state.over ? "Final standings" : "Out so far"), standings(ranked)] : null,
  ];
}

/**
 * @param {View} view @param {Ledger} ledger @param {string | undefined} viewer its name
 * @param {(name: string) => unknown} save gets the name of a file
 */
export function ledgerOf({ state }, { players, payments }, viewer, save) {
  return [
    playerTable(players, viewer),
    state?.to_act !== null && h("small", "The hand being played is not counted yet."),
    !state?.tournament && [
      h("h3", "To settle up"),
      paymentList(payments),
      players.some(({ bot, net }) => bot && net) &&
        h("small", "House bots neither pay nor are paid, so what they have won or lost is left out."),
    ],
    h(
      "div.row.wrapping",
      button("Download CSV", () => save("ledger")),
      payments.length > 0 && button("Download payments", () => save("payments")),
    ),
  ];
}

/** @param {string} table @param {string} name @param {Promise<Ok>} reply to a command with `csv` */
export async function saveLedgerFile(table, name, reply) {
  const text = (await showWaiting(reply)).files?.[name];
  if (text) download(`cutcard-${table}-${name}.csv`, [text], "text/csv;charset=utf-8");
}

/** @param {LedgerRow[]} players @param {string | undefined} viewer */
function playerTable(players, viewer) {
  const headings = ["Player", "Bought in", "Chips", "Net"].map((words) => h("th", { scope: "col" }, words));
  const rows = players.map(({ player, name, bought_in: boughtIn, chips, net, seat, bot }) => {
    const note = name === viewer ? "you" : seat === null ? "left" : bot && "bot";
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
