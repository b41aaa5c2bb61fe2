// The host's form for the options that may change during a game.

/** @import {Dialog} from "../table/table_controller.js" */
/** @import {Setting} from "../types.js" */
import { h } from "../dom.js";
import { problemWith } from "../lobby/options.js";
import { sendAndClose } from "../table/command_button.js";
import { field, form, select } from "../widgets.js";

const CLOCKS_S = [0, 15, 30, 60, 120];

/** @type {Setting[]} */
const BUY_IN = [
  { name: "chips", label: "Usual buy-in" },
  { name: "min_buy_in", label: "Smallest buy-in", zero: "The usual" },
  { name: "max_buy_in", label: "Largest buy-in", zero: "The usual" },
];

/** @param {number} current @returns {Setting} */
function clockSetting(current) {
  const clocks = [...new Set([...CLOCKS_S, current])].sort((a, b) => a - b);
  return {
    name: "clock_s",
    label: "Time for a turn",
    choices: clocks.map((seconds) => [seconds, seconds ? `${seconds} seconds` : "No limit"]),
  };
}

/** @param {Setting} setting @param {number | string} value */
function settingField({ name, label, choices, zero }, value) {
  if (choices) return field(label, select({ name, value }, choices));
  const blank = zero ? { placeholder: zero, value: value || "" } : { required: true, value };
  return field(label, h("input", { name, type: "number", inputmode: "numeric", min: 0, ...blank }));
}

/** @type {Dialog} */
export function gameSettingsDialog(controller) {
  const { state } = controller.view;
  const options = { ...controller.view.options, ...state?.next_options };
  const stakes = state?.tournament ? [] : [...(controller.layout.settings ?? []), ...(options.chips ? BUY_IN : [])];
  const settings = [...stakes, clockSetting(options.clock_s)];
  /** @param {Record<string, string>} fields */
  const save = (fields) => {
    const changes = settings
      .map(({ name }) => [name, typeof options[name] === "string" ? fields[name] : Number(fields[name])])
      .filter(([name, value]) => value !== (options[name] ?? 0));
    const changed = Object.fromEntries(changes);
    const problem = stakes.length ? problemWith({ ...options, ...changed }) : "";
    if (problem) controller.refuse(problem);
    else if (changes.length) sendAndClose(controller, { type: "configure", options: changed });
    else controller.open(null);
  };
  return {
    title: "Game settings",
    body: form(
      "stack",
      save,
      h(
        "div.fields",
        null,
        settings.map((setting) => settingField(setting, options[setting.name])),
      ),
      state?.tournament && h("small", null, "A tournament’s blinds and buy-in cannot be changed."),
      h("small", null, "Changes apply from the next hand."),
      h("button.button.primary", null, "Save"),
    ),
  };
}
