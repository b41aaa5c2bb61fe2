// What people and piles are called in a sentence.

/** @import {Person} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { REFEREE } from "../client/protocol.js";

const PILE_NAME_CHARS = 32;

/**
 * The people among whom a place is named: those who are here, and its leaver if it is empty.
 * @param {Person[]} people @param {Person[]} leavers @param {number} place
 */
function withLeaver(people, leavers, place) {
  if (people.some((person) => person.place === place)) return people;
  return [...people, ...leavers.filter((leaver) => leaver.place === place)];
}

/** @param {Person[]} here @param {number} viewer @param {number} place @param {Person[]} [leavers] */
export function nameOf(here, viewer, place, leavers = []) {
  if (place === viewer) return "you";
  const people = withLeaver(here, leavers, place);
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

/**
 * A pile's name without its seat, as words. A name that the dealer would not take, such as "1st meld", is sent with
 * `pile_` before it.
 * @param {string} pile
 */
export function pileWords(pile) {
  return pile
    .split(":")[0]
    .replace(/^pile_(?=.)/, "")
    .replace(/[_-]/g, " ");
}

/** The pile that a typed name stands for, or "" if nothing of the name can be kept. @param {string} words */
export function pileFromWords(words) {
  const plain = words
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
  const name = plain.match(/[a-z\d]+/g)?.join("_") ?? "";
  return (/^\d|^(hand|deck|muck)$/.test(name) ? `pile_${name}` : name).slice(0, PILE_NAME_CHARS);
}

/** @param {string} pile @param {(place: number) => string} name */
export function pileName(pile, name) {
  const [, seat] = pile.split(":");
  if (seat === undefined) return `the ${pileWords(pile)}`;
  const owner = name(Number(seat));
  return `${owner === "you" ? "your" : `${owner}’s`} ${pileWords(pile)}`;
}
