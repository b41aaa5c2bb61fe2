// What people and piles are called in a sentence.

/** @import {Person} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { REFEREE } from "../client/protocol.js";

/** @param {Person[]} people @param {number} viewer @param {number} place */
export function nameOf(people, viewer, place) {
  if (place === viewer) return "you";
  const position = place < REFEREE ? `seat ${place + 1}` : place === REFEREE ? "the dealer" : "a watcher";
  const name = people.find((person) => person.place === place)?.name;
  if (name === undefined) return position;
  // Names are free text. A name that matches another player's, or "you", gets its position added. A name outside ASCII
  // is wrapped in Unicode isolates, so that right-to-left text cannot reorder the sentence.
  const alike = ["you", ...people.map((person) => person.name)].filter(
    (each) => each.toLowerCase() === name.toLowerCase(),
  );
  const isolated = /^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`;
  return alike.length > 1 ? `${isolated} (${position})` : isolated;
}

/** @param {TableController} controller */
export function hostName(controller) {
  const { host } = controller.view;
  return host === null ? "a host" : controller.name(host);
}

/** "You win" or "ada wins". @param {string} name as `nameOf` gives it @param {string} verb */
export function does(name, verb) {
  if (name === "you") return `You ${verb}`;
  const who = name.replace(/^the /, "The ");
  return `${who} ${verb === "are" ? "is" : verb + (/(s|sh|ch|x)$/.test(verb) ? "es" : "s")}`;
}

/** @param {string} pile @param {(place: number) => string} name */
export function pileName(pile, name) {
  const [kind, seat] = pile.split(":");
  if (seat === undefined) return `the ${kind}`;
  const owner = name(Number(seat));
  return `${owner === "you" ? "your" : `${owner}’s`} ${kind}`;
}
