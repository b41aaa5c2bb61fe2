// The host's form for the options that may change during a game.

/** @import {Dialog} from "../table/table_controller.js" */
import { isForChips } from "../client/view.js";
import { h } from "../dom.js";
import {
  botSettings,
  buyInSettings,
  clockSettings,
  gameSettings,
  problemWith,
  settingFields,
  valuesOf,
  withLabels,
} from "../lobby/option_fields.js";
import { sendAndClose } from "../table/command_button.js";
import { form } from "../widgets.js";
import { counted } from "../words.js";

/** @type {Dialog} */
export function gameSettingsDialog(controller) {
  const { state } = controller.view;
  const game = controller.view.game ?? "";
  const options = { ...controller.view.options, ...state?.next_options };
  const adjustable = gameSettings(game, options).filter((setting) => setting.adjustable);
  const chips = adjustable.filter(({ name }) => name === "chips").map((each) => ({ ...each, label: "Usual buy-in" }));
  const stakes = [
    ...adjustable.filter(({ name }) => name !== "chips"),
    ...chips,
    ...(chips.length ? buyInSettings(options, "The usual") : []),
  ];
  const settings = [...(state?.tournament ? [] : stakes), ...botSettings(game, options), ...clockSettings(options)];
  /** @param {Record<string, string>} fields */
  const save = async (fields) => {
    const values = valuesOf(settings, fields);
    const changes = settings
      .filter(({ name, value }) => values[name] !== value)
      .map(({ name }) => [name, values[name]]);
    const problem = state?.tournament ? "" : problemWith(game, settings, { ...options, ...values });
    if (problem) return controller.refuse(problem);
    if (!changes.length) return controller.open(null);
    const wanted = Object.fromEntries(changes);
    controller.terms.markSeen(wanted);
    await sendAndClose(controller, { type: "configure", options: wanted });
    if (!controller.refusal) return;
    controller.terms.markSeen(Object.fromEntries(changes.map(([name]) => [name, options[name]])));
    controller.refuse(withLabels(controller.refusal, settings));
  };
  return {
    title: "Game settings",
    body: form(
      "stack",
      save,
      h("div.fields", settingFields(settings)),
      state?.tournament && h("small", "A tournament’s blinds and buy-in cannot be changed."),
      h(
        "small",
        "Changes apply from the next hand.",
        isForChips(controller.view) &&
          ` The other players get ${counted(controller.limits.notice_s, "second")} to see new stakes or a new clock.`,
      ),
      h("button.button.primary", "Save"),
    ),
  };
}
