// Buying more chips.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { commandButton, sendAndClose } from "../table/command_button.js";
import { buyInRange } from "../table/option_words.js";
import { button, chipsInput, field, form } from "../widgets.js";
import { figure } from "../words.js";

/** Whether the viewer could buy more chips. @param {TableController} controller */
export function mayRebuy({ seat, view: { state, options } }) {
  if (seat === null || !state || state.over || options.top_up || state.leaving.includes(seat)) return false;
  return state.tournament ? state.needs_rebuy.includes(seat) : state.chips[seat] < buyInRange(options)[1];
}

/** It asks for an amount if there is a choice. @param {TableController} controller @param {boolean} [main] */
export function rebuyButton(controller, main = true) {
  const [least, most] = buyInRange(controller.view.options);
  if (least < most) return button("Rebuy…", () => controller.open(rebuyDialog), { class: { primary: main } });
  return commandButton(controller, `Rebuy to ${figure(most)}`, { type: "rebuy" }, { main, closes: true });
}

/** @type {Dialog} */
function rebuyDialog(controller) {
  const { options, state } = controller.view;
  const [least, most] = buyInRange(options);
  const chips = state?.chips[controller.place] ?? 0;
  const value = chips < options.chips ? options.chips : most;
  const amount = chipsInput({ name: "amount", required: true, min: least, max: most, value });
  return {
    title: "Rebuy",
    body: form(
      "stack",
      (fields) => sendAndClose(controller, { type: "rebuy", amount: Number(fields.amount) }),
      h("p", `You have ${figure(chips)}. What you add goes on the ledger.`),
      field(`Bring my chips up to (${figure(least)} to ${figure(most)})`, amount),
      h("button.button.primary", "Rebuy"),
    ),
  };
}
