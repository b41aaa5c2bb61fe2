// The fields for a game's options, made from its `about`, and what is wrong with their values in a player's words.

/** @import {OptionText, OptionValue} from "../display/types.js" */
import { h } from "../dom.js";
import { aboutOf, listingOf } from "../layouts/catalog.js";
import { ownLayoutIfLoaded } from "../layouts/own_layouts.js";
import { checkbox, field, select } from "../widgets.js";
import { capital } from "../words.js";

/** An option, with its words and its present value. @typedef {OptionText & {name: string, value: OptionValue}} Setting */

const CLOCKS_S = [0, 15, 30, 60, 120];

/** @param {Record<string, any>} options @returns {Setting[]} */
export function clockSettings(options) {
  /** @param {string} name @param {string} label @param {string} none @returns {Setting} */
  const setting = (name, label, none) => {
    const lengths = [...new Set([...CLOCKS_S, options[name]])].sort((a, b) => a - b);
    /** @type {[number, string][]} */
    const choices = lengths.map((seconds) => [seconds, seconds ? `${seconds} seconds` : none]);
    return { name, label, choices, value: options[name] };
  };
  const help = "Extra time for each player, used when the time for a turn runs out. It needs such a time.";
  return [setting("clock_s", "Time for a turn", "No limit"), { ...setting("time_bank_s", "Time bank", "None"), help }];
}

/** None if the game has only quick bots. @param {string} game @param {Record<string, any>} options @returns {Setting[]} */
export function botSettings(game, options) {
  if (!("strong_bots" in (listingOf(game)?.options ?? {}))) return [];
  /** @type {[OptionValue, string][]} */
  const choices = [
    [false, "Quick"],
    [true, "Strong"],
  ];
  const help = "Strong bots think ahead. They see no more than you do.";
  return [{ name: "strong_bots", label: "Bots", choices, help, value: Boolean(options.strong_bots) }];
}

/** @param {Record<string, any>} options @param {string} zero what a blank field means @returns {Setting[]} */
export function buyInSettings(options, zero) {
  return [
    { name: "min_buy_in", label: "Smallest buy-in", zero, min: 0, value: options.min_buy_in ?? 0 },
    { name: "max_buy_in", label: "Largest buy-in", zero, min: 0, value: options.max_buy_in ?? 0 },
  ];
}

/** The game's own options that a field can hold. @param {string} game @param {Record<string, any>} options */
export function gameSettings(game, options) {
  return Object.entries(aboutOf(game).options)
    .map(([name, text]) => /** @type {Setting} */ ({ ...text, name, value: options[name] }))
    .filter(({ name, value }) => ["boolean", "number", "string"].includes(typeof value) && (name !== "chips" || value));
}

/** The fields, with the checkboxes last. @param {Setting[]} settings */
export function settingFields(settings) {
  /** @param {Setting} setting */
  const isCheckbox = ({ value, choices }) => typeof value === "boolean" && !choices;
  const boxes = settings.filter(isCheckbox).map(({ name, label, help, value }) => {
    const box = checkbox(label, { name: `.${name}`, checked: value });
    return h("div.whole-row", { key: name }, box, help && h("small", help));
  });
  const others = settings.filter((each) => !isCheckbox(each));
  const helps = others.map(({ label, help }) => help && h("small.whole-row", `${label}: ${help}`));
  return [others.map((each) => field(each.label, control(each))), helps, boxes];
}

/**
 * A number is typed as text. The browser would refuse a number field silently while its section is folded away.
 * @param {Setting} setting
 */
function control({ name, value, choices, zero, min }) {
  const props = { name: `.${name}` };
  if (choices) {
    /** @type {[string, string][]} */
    const offered = choices.map(([each, label]) => [String(each), label]);
    const other = choices.some(([each]) => each === value) ? [] : [String(value)];
    return select({ ...props, value: String(value) }, [...offered, ...other]);
  }
  if (typeof value !== "number") return h("input", { ...props, value });
  // A phone's number pad has no minus sign.
  const inputmode = (min ?? -1) >= 0 && "decimal";
  return h("input", { ...props, inputmode, placeholder: zero && capital(zero), value: zero && !value ? "" : value });
}

/** @param {Setting[]} settings @param {Record<string, string>} fields @returns {Record<string, any>} */
export function valuesOf(settings, fields) {
  return Object.fromEntries(
    settings.map((setting) => [setting.name, chosenValue(setting, fields[`.${setting.name}`])]),
  );
}

/** @param {Setting} setting @param {string | undefined} typed */
function chosenValue({ value, choices, zero }, typed) {
  if (choices) return choices.find(([each]) => String(each) === typed)?.[0] ?? value;
  if (typeof value === "boolean") return typed !== undefined;
  if (typeof value === "string") return typed ?? value;
  const digits = (typed ?? "").normalize("NFKC").trim().replace("−", "-");
  if (!digits) return zero ? 0 : value;
  return Number(/^-?[1-9]\d{0,2}([, ]\d{3})+$/.test(digits) ? digits.replace(/[, ]/g, "") : digits);
}

/**
 * A number that cannot be sent or a buy-in that does not fit, or "". The dealer words any other refusal.
 * @param {string} game @param {Setting[]} settings @param {Record<string, any>} options all of the table's
 */
export function problemWith(game, settings, options) {
  const typo = settings.find(({ name, value }) => typeof value === "number" && !Number.isFinite(options[name]));
  if (typo) return `“${typo.label}” must be a number.`;
  const { chips, min_buy_in: least, max_buy_in: most } = options;
  if (most && least > most) return "The smallest buy-in cannot be more than the largest.";
  if (least > chips) return "The smallest buy-in cannot be more than the usual one.";
  if (most && most < chips) return "The largest buy-in cannot be less than the usual one.";
  return ownLayoutIfLoaded(game)?.form?.problem?.(options) ?? "";
}

/** The dealer's refusal, with each option called by its field's label. @param {string} words @param {Setting[]} settings */
export function withLabels(words, settings) {
  /** @param {string} name */
  const labelled = (name) => {
    const label = settings.find((each) => each.name === name)?.label;
    return label ? `“${label}”` : name;
  };
  const sentence = words
    .replace(/^Option (\w+)(: it\b)?/, (_, name) => labelled(name))
    .replace(/^Options: /, "")
    .replace(/\b[a-z\d]+(_[a-z\d]+)+\b/g, labelled);
  return capital(sentence);
}
