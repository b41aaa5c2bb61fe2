// Turns events into sentences for the log.

/** @import {Card, Person, Step, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { REFEREE } from "../client/protocol.js";
import { counted, figure, listed } from "../words.js";
import { withLeaver } from "./leavers.js";
import { does, nameOf, pileName } from "./naming.js";
import { ACCESS, changesOf } from "./option_words.js";

/** @typedef {string | {cards: string[]}} Phrase */

/** The actions whose names can be used as verbs. The name of any other action is put in quotes. */
const VERBS = "fold check call bet raise show muck hit stand double split surrender insure decline pass bid draw".split(
  " ",
);

/** @param {Card[]} codes @returns {Phrase[]} */
function faces(codes) {
  const cards = codes.flatMap((code) => code ?? []);
  const hidden = codes.length - cards.length;
  if (!cards.length) return [hidden === 1 ? "a card" : counted(hidden, "card")];
  return [{ cards }, hidden ? ` and ${hidden} more` : ""];
}

/**
 * @param {TableEvent} event
 *
 * @param {View} before
 *
 * @param {View} after
 *
 * @param {number} viewer
 *
 * @param {Person[]} leavers those who are still called by name, though they have left their seats
 *
 * @returns {Phrase[]} none if it needs no words
 */
export function narrate(event, before, after, viewer, leavers) {
  const here = event.type === "left" ? before.people : after.people;
  /** @param {number} place */
  const name = (place) => nameOf(withLeaver(here, leavers, place), viewer, place);
  /** @param {string} verb */
  const by = (verb) => does(name(event.by ?? event.place), verb);
  switch (event.type) {
    case "joined":
      if (event.asking) return [`${by("ask")} for a seat`];
      return [event.place < after.seats ? `${by("sit")} down` : `${by("start")} watching`];
    case "left":
      if (event.kicked && before.asking.includes(event.place)) return [`The host declines ${name(event.place)}`];
      return [event.kicked ? `The host removes ${name(event.place)}` : by("leave")];
    case "went_away":
      return [`${by("are")} away`];
    case "returned":
      return event.place === viewer ? [] : [`${by("are")} back`];
    case "host_changed":
      return typeof event.host === "number" ? [`${does(name(event.host), "are")} the host now`] : [];
    case "access_changed":
      return [ACCESS[event.access] ?? "The host changes who may come in"];
    case "admitted":
      return [`The host admits ${name(event.place)}`];
    case "options_changed": {
      const changes = changesOf(before.options, after.options);
      return changes ? [`From now on: ${changes}`] : [];
    }
    case "state_changed":
      return stateChanges(before, after, name);
    case "button_moved":
      return [`The button goes to ${name(event.button)}`];
    case "shuffled":
      return [event.cause === "asked" ? by("shuffle") : "The deck is shuffled"];
    case "gathered":
      return after.game ? [] : [`${by("gather")} the cards`];
    case "stacked":
      return [`${by("stack")} ${counted(event.count, "card")} on the deck`];
    case "dealt":
      return dealt(event.steps ?? [], by("deal"), event.by === REFEREE && viewer !== REFEREE, name);
    case "moved":
      return after.game ? refereed(event.steps ?? [], name) : moved(event, before, by, name);
    case "noted":
      return [
        (event.value ?? null) === null
          ? `${by("remove")} the note ${event.key}`
          : `${by("note")} ${event.key}: ${event.value}`,
      ];
    case "undo_asked":
      return [`${by("want")} the last move undone; ${listed(event.waiting.map(name))} must agree`];
    case "undo_declined":
      return [`${by("decline")} the undo`];
    case "undone":
      return [`${by("take")} the last move back`];
    case "acted":
      return acted(event, by);
    case "announced":
      if (event.you && event.seat === viewer) return [event.you];
      // `text` is in the third person, so even the viewer is called by name.
      if (typeof event.seat !== "number") return [event.text];
      return [`${nameOf(withLeaver(here, leavers, event.seat), -1, event.seat)} ${event.text}`];
    default:
      return [];
  }
}

/**
 * Describe the changes to a game's state that the dealer does not announce.
 * @param {View} before @param {View} after @param {(place: number) => string} name @returns {Phrase[]}
 */
function stateChanges({ state: old }, { state, options, people }, name) {
  if (!old || !state) return [];
  /** The occupied seats that are in `these` and not in `those`. @param {number[]} these @param {number[]} those */
  const only = (these = [], those = []) =>
    these.filter((seat) => !those.includes(seat) && people.some(({ place }) => place === seat)).map(name);
  const coming = changesOf({ ...options, ...old.next_options }, { ...options, ...state.next_options });
  const sentences = [
    Object.keys(state.next_options).length > 0 && coming && `From the next hand: ${coming}`,
    ...only(state.sitting_out, [...old.sitting_out, ...state.replaceable]).map((who) => `${does(who, "sit")} out`),
    ...only(old.sitting_out, [...state.sitting_out, ...state.stand_ins]).map((who) => `${does(who, "sit")} in again`),
    ...only(old.stand_ins, state.stand_ins).map((who) => `${does(who, "take")} over from the bot`),
    ...only(state.public.waiting_for_big_blind, old.public.waiting_for_big_blind).map(
      (who) => `${does(who, "wait")} for the big blind`,
    ),
    state.over && !old.over && "The game is over",
  ].filter(Boolean);
  return sentences.length ? [sentences.join(". ")] : [];
}

/**
 * @param {Step[]} steps
 *
 * @param {string} deals
 *
 * @param {boolean} byReferee
 *
 * @param {(place: number) => string} name
 *
 * @returns {Phrase[]}
 */
function dealt(steps, deals, byReferee, name) {
  const piles = [...new Set(steps.map(({ to }) => to))];
  const cards = steps.flatMap((step) => step.cards);
  if (piles[0] === "muck") return [];
  const whom = listed(
    piles.map((pile) => {
      if (pile === "dealer") return "the dealer";
      return /^(hand|spot\d):/.test(pile) ? name(Number(pile.split(":")[1])) : pileName(pile, name);
    }),
  );
  if (piles.length === 1 && byReferee) return [`${does(whom, "get")} `, ...faces(cards)];
  if (piles.length === 1) return [`${deals} `, ...faces(cards), ` to ${whom}`];
  const each = cards.length / piles.length;
  return [
    `${deals} ${Number.isInteger(each) ? `${counted(each, "card")} each` : counted(cards.length, "card")} to ${whom}`,
  ];
}

/**
 * Describe a move in a game. Only cards that are played from a hand or passed to another hand are mentioned.
 * @param {Step[]} steps @param {(place: number) => string} name @returns {Phrase[]}
 */
function refereed([step], name) {
  if (!step?.from.startsWith("hand:") || step.to === "muck" || step.from === step.to) return [];
  const who = name(Number(step.from.slice(5)));
  if (!step.to.startsWith("hand:")) return [`${does(who, "play")} `, ...faces(step.cards)];
  return [`${does(who, "pass")} `, ...faces(step.was ?? step.cards), ` to ${name(Number(step.to.slice(5)))}`];
}

/**
 * @param {TableEvent} event
 *
 * @param {View} before
 *
 * @param {(verb: string) => string} by
 *
 * @param {(place: number) => string} name
 *
 * @returns {Phrase[]}
 */
function moved(event, before, by, name) {
  const [step] = event.steps ?? [];
  if (!step) return [];
  const { from, to } = step;
  const hand = `hand:${event.by}`;
  const cards = faces(step.cards.map((code, index) => code ?? step.was?.[index] ?? null));
  /** @param {string} verb */
  const says = (verb, rest = "") => [`${by(verb)} `, ...cards, (event.random ? " at random" : "") + rest];
  if (from === hand && to === hand) {
    const change = (event.shown?.[hand] ?? before.shown[hand] ?? 0) - (before.shown[hand] ?? 0);
    return says(change > 0 ? "show" : change < 0 ? "hide" : "rearrange");
  }
  if (from === "deck" && to === "deck") return [`${by("cut")} the deck at ${step.cards.length}`];
  if (from === to) return says("turn", ` in ${pileName(to, name)}`);
  if (to === hand) return from === "deck" ? says("draw") : says("take", ` from ${pileName(from, name)}`);
  if (to === "muck") return says(from === "deck" ? "burn" : "muck");
  if (from !== hand) return says("move", ` from ${pileName(from, name)} to ${pileName(to, name)}`);
  if (to.startsWith("hand:")) return says("pass", ` to ${name(Number(to.slice(5)))}`);
  const down = to === "deck" || step.cards.some(Boolean) ? "" : " face down";
  if (to === "discard") return says("discard", down);
  return says("play", (to === "table" ? "" : ` to ${pileName(to, name)}`) + down);
}

/** @param {TableEvent} event @param {(verb: string) => string} by @returns {Phrase[]} */
function acted({ action, amount, choice, auto }, by) {
  if (!action || ["play", "give"].includes(action)) return []; // The `moved` event describes these.
  if (action === "trump") return [`${by("name")} ${choice} as trump`];
  const what = VERBS.includes(action) ? by(action) : `${by("choose")} “${action}”`;
  const detail = [action === "raise" && "to", amount && figure(amount), choice, auto && "(by default)"];
  return [[what, ...detail].filter(Boolean).join(" ")];
}
