// Sends the viewer's chat. A line is kept in the tab until the dealer has answered, so that a reload does not lose it.

/** @import {TableEvent} from "../types.js" */
/** @import {TableController} from "./table_controller.js" */
import { tab } from "../storage.js";
import { refusalOf } from "../words.js";

/** @param {string} table @returns {string[]} */
export function unsentChat(table) {
  return tab.get(`unsent.${table}`, []);
}

/** @param {string} table */
export function dropUnsentChat(table) {
  tab.set(`unsent.${table}`, null);
}

/** @param {string} table @param {string} text */
function forget(table, text) {
  const lines = unsentChat(table);
  if (lines.includes(text)) lines.splice(lines.indexOf(text), 1);
  tab.set(`unsent.${table}`, lines.length ? lines : null);
}

/** @param {TableController} controller @param {string} text @returns {Promise<boolean>} whether it was accepted */
export async function say(controller, text) {
  const { table } = controller;
  tab.set(`unsent.${table}`, [...unsentChat(table), text]);
  try {
    await controller.request({ type: "say", text });
    return true;
  } catch (error) {
    controller.refuse(refusalOf(error));
    return false;
  } finally {
    forget(table, text);
  }
}

/**
 * Send again the lines from before a reload, except those that had reached the dealer.
 * @param {TableController} controller @param {string[]} lines @param {TableEvent[]} missed the events since then
 */
export function sayAgain(controller, lines, missed) {
  const arrived = missed.filter(({ type, by }) => type === "said" && by === controller.place).map(({ text }) => text);
  for (const text of lines) {
    forget(controller.table, text);
    if (!arrived.includes(text)) say(controller, text);
  }
}
