// Buttons that send a command once, however quickly they are tapped again.

/** @import {Child, Props} from "../dom.js" */
/** @import {Command} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { button } from "../widgets.js";

/** The longest gap between the two taps of a double tap. */
export const DOUBLE_TAP_MS = 400;

/** @type {WeakSet<TableController>} */
const sending = new WeakSet();

/**
 * Send a command, unless one was sent just now. The result is held back for the length of a double tap, so that a
 * dialog which then closes cannot let the second tap through to the table.
 * @param {TableController} controller @param {Command} command @returns {Promise<boolean>} whether it was accepted
 */
export async function sendOnce(controller, command) {
  if (sending.has(controller)) return false;
  sending.add(controller);
  const doubleTap = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  const [accepted] = await Promise.all([controller.send(command), doubleTap]);
  sending.delete(controller);
  controller.draw();
  return accepted;
}

/**
 * Send a command from the open dialog, and close it on success.
 * @param {TableController} controller @param {Command} command
 */
export async function sendAndClose(controller, command) {
  const { dialog } = controller;
  if ((await sendOnce(controller, command)) && controller.dialog === dialog) controller.open(null);
}

/** @param {TableController} controller */
export function isSending(controller) {
  return sending.has(controller);
}

/**
 * @param {TableController} controller @param {Child} label @param {Command} command
 * @param {{main?: boolean, closes?: boolean} & Props} [how] With `closes`, the open dialog closes on success.
 */
export function commandButton(controller, label, command, { main, closes, ...props } = {}) {
  return button(label, () => (closes ? sendAndClose : sendOnce)(controller, command), {
    class: { primary: main },
    "aria-disabled": isSending(controller),
    ...props,
  });
}
