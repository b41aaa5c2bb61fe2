// The ledger as a CSV file for a spreadsheet.

/** @import {LedgerRow} from "../client/protocol.js" */
import { download } from "../download.js";

/** Without this mark, Excel reads the file in the system's own encoding instead of UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/**
 * A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe keeps it text.
 * @param {string} text
 */
function textCell(text) {
  const safe = /^([\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
  return `"${safe.replaceAll('"', '""')}"`;
}

/** @param {LedgerRow[]} players */
export function ledgerCsv(players) {
  const rows = players.map(({ name, bought_in: boughtIn, chips, net }) =>
    [textCell(name), boughtIn, chips, net].join(),
  );
  return `${BYTE_ORDER_MARK}${["name,bought_in,chips,net", ...rows].join("\r\n")}\r\n`;
}

/** @param {string} table @param {LedgerRow[]} players */
export function downloadLedger(table, players) {
  download(`cutcard-${table}-ledger.csv`, [ledgerCsv(players)], "text/csv;charset=utf-8");
}
