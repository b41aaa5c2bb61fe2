// The field in which a player chooses a buy-in within the host's range.

import { buyInRange } from "../table/option_words.js";
import { chipsInput, field } from "../widgets.js";
import { figure } from "../words.js";

/**
 * The host's range, or null if everyone starts with the same chips.
 * @param {Record<string, any> | undefined} options a table's
 */
export function buyInChoice(options) {
  if (!options?.chips || options.top_up) return null;
  const [least, most] = buyInRange(options);
  return least < most ? { least, most, usual: options.chips } : null;
}

/** @param {Record<string, any> | undefined} options @param {boolean} current Whether they are the latest ones. */
export function buyInField(options, current = true) {
  const range = buyInChoice(options);
  if (!range) return null;
  const { least, most, usual } = range;
  const limits = current ? { min: least, max: most } : { min: 1 };
  const input = chipsInput({ name: "buy_in", value: usual, ...limits });
  return field(`Buy in for ${figure(least)} to ${figure(most)}`, input);
}

/** @param {Record<string, string>} fields */
export function chosenBuyIn(fields) {
  return fields.buy_in ? Number(fields.buy_in) : undefined;
}
