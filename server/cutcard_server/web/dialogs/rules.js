// A game's rules, and the options in force at a table.

/** @import {Dialog} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { aboutOf } from "../layouts/catalog.js";
import { valueInWords } from "../table/option_words.js";
import { definitions } from "../widgets.js";

/** @param {string | null} game */
export function rulesText(game) {
  const { rules } = aboutOf(game);
  return (rules.length ? rules : ["This game does not say what its rules are."]).map((text) => h("p", text));
}

/** @type {Dialog} */
export function rulesDialog({ view: { game, options } }) {
  const rows = Object.entries(aboutOf(game).options)
    .filter(([name]) => name !== "chips" || options.chips)
    .map(([name, text]) => [text.label, valueInWords(options[name], text)]);
  if (options.strong_bots) rows.push(["Bots", "Strong"]);
  rows.push(["Time for a turn", options.clock_s ? `${options.clock_s} seconds` : "No limit"]);
  if (options.clock_s && options.time_bank_s) rows.push(["Time bank", `${options.time_bank_s} seconds`]);
  return {
    title: "Rules",
    body: [
      h("div.rules", { tabindex: 0 }, rulesText(game)),
      h("h3", "At this table"),
      definitions(rows, ".table-options"),
    ],
  };
}
