// Asks before a command that cannot be undone.

/** @import {Child} from "../dom.js" */
/** @import {Command} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { commandButton, DOUBLE_TAP_MS } from "../table/command_button.js";
import { button } from "../widgets.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} words What will happen.
 * @property {[string, Command][]} answers The label and command of each way to agree.
 * @property {string} [cancel]
 * @property {() => boolean} [applies] Whether the question still makes sense. Once it does not, it cannot be agreed to.
 */

/** @param {TableController} controller @param {Question} question */
export function confirm(controller, { title, words, answers, cancel = "Cancel", applies = () => true }) {
  // The second half of the double tap that opened the question must not answer it.
  let [early, outdated] = [true, false];
  setTimeout(() => {
    early = false;
    controller.draw();
  }, DOUBLE_TAP_MS);
  controller.open(() => {
    outdated ||= !applies();
    const buttons = answers.map(([label, command], index) =>
      commandButton(controller, label, command, { main: index === 0, closes: true, disabled: early || outdated }),
    );
    return {
      title,
      body: [
        h("p", null, words),
        h(
          "div.pair",
          null,
          button(cancel, () => controller.open(null)),
          buttons,
        ),
      ],
    };
  });
}
