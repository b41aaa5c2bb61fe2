// Buttons that send a command.

/** @import {Child, Props} from "../dom.js" */
/** @import {Command} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { button } from "../widgets.js";

/**
 * Send commands one after another, until one is refused.
 * @param {TableController} controller @param {Command[]} commands @returns {Promise<boolean>} whether all were accepted
 */
export async function sendAll(controller, commands) {
  for (const command of commands) if (!(await controller.send(command))) return false;
  return true;
}

/**
 * Send a command from the open dialog, and close it on success.
 * @param {TableController} controller @param {Command} command
 */
export async function sendAndClose(controller, command) {
  const { dialog } = controller;
  if ((await controller.send(command)) && controller.dialog === dialog) controller.open(null);
}

/**
 * @param {TableController} controller @param {Child} label @param {Command} command
 * @param {{main?: boolean, closes?: boolean} & Props} [how] With `closes`, the open dialog closes on success.
 */
export function commandButton(controller, label, command, { main, closes, ...props } = {}) {
  const send = () => (closes ? sendAndClose(controller, command) : controller.send(command));
  return button(label, send, { class: { primary: main }, ...props });
}
