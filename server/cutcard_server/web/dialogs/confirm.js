// Asks before a command that cannot be undone.

/** @import {Child} from "../dom.js" */
/** @import {Command} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { sendAll } from "../table/command_button.js";
import { showWaiting } from "../taps.js";
import { button } from "../widgets.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} words What will happen.
 * @property {[string, ...Command[]][]} answers The label and the commands of each way to agree.
 * @property {string} [cancel]
 * @property {() => boolean} [applies] Whether the question still makes sense. Once it does not, it cannot be agreed to.
 */

/** @param {TableController} controller @param {Question} question */
export function confirm(controller, { title, words, answers, cancel = "Cancel", applies = () => true }) {
  /** @type {"asking" | "connecting" | "sent"} */
  let stage = "asking";
  let outdated = false;

  /**
   * A command cannot be called back once it is sent, even over a dead connection. So it is sent only after the dealer
   * has answered a `look`, and only if the question is still open by then.
   * @param {Command[]} commands
   */
  const agree = async (commands) => {
    stage = "connecting";
    await controller.pending.add({ type: "look" }, controller.request({ type: "look" })).catch(() => {});
    if (controller.dialog === dialog && !outdated) {
      stage = "sent";
      if ((await sendAll(controller, commands)) && controller.dialog === dialog) controller.open(null);
    }
    stage = "asking";
  };

  const dialog = () => {
    outdated ||= !applies();
    const buttons = answers.map(([label, ...commands], index) =>
      button(label, () => stage === "asking" && showWaiting(agree(commands)), {
        class: { primary: index === 0 },
        disabled: outdated,
      }),
    );
    const cancelling = button(cancel, () => controller.open(null), { disabled: stage === "sent" });
    return { title, body: [h("p", words), h("div.pair", cancelling, buttons)] };
  };
  controller.open(dialog);
}
