// Which piles lie on a free table, what they are called, and who laid their cards.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Card} from "../client/protocol.js" */
import { pileName, pileWords } from "../table/naming.js";
import { kindOf } from "../table/recent_moves.js";
import { capital } from "../words.js";
import { presetOf } from "./presets.js";

/** The seat that a pile belongs to, or null. @param {string} name */
export function ownerOf(name) {
  return name.includes(":") ? Number(name.split(":")[1]) : null;
}

/** A seat's piles that have cards in them, except its hand. @param {TableController} controller @param {number} seat */
export function pilesOf(controller, seat) {
  return Object.keys(controller.view.piles).filter(
    (name) => name.endsWith(`:${seat}`) && !name.startsWith("hand:") && controller.pile(name).length,
  );
}

/** The piles that are shown while they are empty. @param {TableController} controller */
export function standingPiles({ view }) {
  return presetOf(view)?.piles(view) ?? ["deck", "discard", "table"];
}

/** The piles in the middle: all but the hands, and the seats' own piles that lie face down. @param {TableController} controller */
export function feltPiles(controller) {
  const filled = Object.entries(controller.view.piles).filter(
    ([name, codes]) => kindOf(name) !== "hand" && (ownerOf(name) === null ? codes.length : codes.some(Boolean)),
  );
  const names = [...new Set([...standingPiles(controller), ...filled.map(([name]) => name)])];
  /** The deck is first, then the other common piles, each seat's piles, and the table. @param {string} name */
  const position = (name) => (name === "deck" ? -2 : name === "table" ? controller.view.seats : (ownerOf(name) ?? -1));
  return names.sort((a, b) => position(a) - position(b));
}

/** Such as "Discard" or "bo’s crib". @param {TableController} controller @param {string} name */
export function pileLabel(controller, name) {
  if (ownerOf(name) === null) return capital(pileWords(name));
  return pileName(name, (place) => controller.name(place)).replace(/^your /, "Your ");
}

/**
 * A pile's cards from the bottom up, in groups that were laid together. `by` is the seat that a group came from.
 * @param {TableController} controller @param {string} name
 */
export function playsIn(controller, name) {
  const codes = controller.pile(name);
  const origins = controller.moves.origins(name, codes.length);
  /** @type {{seq?: number, by: number | null, cards: {code: Card, at: number}[]}[]} */
  const plays = [];
  for (let at = codes.length - 1; at >= 0; at--) {
    const { seq, from = "" } = origins[at] ?? {};
    if (!plays.length || plays[plays.length - 1].seq !== seq) plays.push({ seq, by: ownerOf(from), cards: [] });
    plays[plays.length - 1].cards.push({ code: codes[at], at });
  }
  return plays;
}
