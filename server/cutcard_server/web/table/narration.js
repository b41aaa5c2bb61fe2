// Turns events into sentences for the log.

/** @import {Card, Person, Step, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { REFEREE } from "../client/protocol.js";
import { isForChips, seatedPeople } from "../client/view.js";
import { actionText } from "../layouts/catalog.js";
import { layoutIfLoaded } from "../layouts/layouts.js";
import { counted, figure, listed } from "../words.js";
import { does, nameOf, pileName } from "./naming.js";
import { ACCESS, changesOf } from "./option_words.js";

/** @typedef {string | {cards: string[]}} Phrase */

/** Where a game gives no words for an action, these names are used as verbs, and any other is put in quotes. */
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
  const name = (place) => nameOf(here, viewer, place, leavers);
  /** @param {string} verb */
  const by = (verb) => does(name(event.by ?? event.place), verb);
  switch (event.type) {
    case "joined":
      if (event.asking) return [`${by("ask")} for a seat`];
      if (event.place >= after.seats) return [`${by("start")} watching`];
      // A watcher who takes a seat holds both places for a moment, and is not a namesake to be told apart.
      return [`${does(nameOf(seatedPeople(after), viewer, event.place), "sit")} down`];
    case "left":
      if (event.kicked && before.asking.includes(event.place)) return [`The host declines ${name(event.place)}`];
      if (!event.kicked && hasTakenSeat(before, event.place)) return [];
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
    case "restored":
      return ["The dealer is restored from a backup, and replaces the orders that it had sealed"];
    case "options_changed": {
      const changes = changesOf(after.game, before.options, after.options, layoutIfLoaded(after.game)?.optionWords);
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
      return dealt(event, after, viewer, name);
    case "moved":
      return after.game ? refereed(event.steps ?? [], name) : moved(event, before, by, name);
    case "noted":
      return [
        (event.value ?? null) === null
          ? `${by("remove")} the note ${event.key}`
          : `${by("note")} ${event.key}: ${event.value}`,
      ];
    case "acted":
      return acted(event, after.game, name);
    case "announced":
      return [announced(event, here, viewer, leavers)];
    default:
      return [];
  }
}

/** Whether this is a watcher's place, and someone of the same name is seated. @param {View} view @param {number} place */
function hasTakenSeat({ people, seats }, place) {
  const watcher = people.find((person) => person.place === place && place > REFEREE);
  return people.some((person) => person.place < seats && person.name === watcher?.name);
}

/** @param {TableEvent} event @param {Person[]} people @param {number} viewer @param {Person[]} leavers @returns {string} */
export function announced({ text, seat, you }, people, viewer, leavers) {
  if (you && seat === viewer) return you;
  // `text` is in the third person, so even the viewer is called by name.
  return typeof seat === "number" ? `${nameOf(people, -1, seat, leavers)} ${text}` : text;
}

/**
 * Describe the changes to a game's state that the dealer does not announce.
 * @param {View} before @param {View} after @param {(place: number) => string} name @returns {Phrase[]}
 */
function stateChanges(before, after, name) {
  const [{ state: old }, { state, options, people, game }] = [before, after];
  const layout = layoutIfLoaded(game);
  if (!old || !state) return [];
  /** The occupied seats that are in `these` and not in `those`. @param {number[]} these @param {number[]} those */
  const only = (these, those) =>
    these.filter((seat) => !those.includes(seat) && people.some(({ place }) => place === seat)).map(name);
  const coming = changesOf(
    game,
    { ...options, ...old.next_options },
    { ...options, ...state.next_options },
    layout?.optionWords,
  );
  const sentences = [
    Object.keys(state.next_options).length > 0 && coming && `From the next hand: ${coming}`,
    ...only(state.sitting_out, [...old.sitting_out, ...state.replaceable]).map((who) => `${does(who, "sit")} out`),
    ...only(old.sitting_out, [...state.sitting_out, ...state.stand_ins]).map((who) => `${does(who, "sit")} in again`),
    ...only(isForChips(after) ? [] : old.stand_ins, state.stand_ins).map(
      (who) => `${does(who, "take")} over from the bot`,
    ),
    ...(layout?.stateChanges?.(before, after, name) ?? []),
    state.stopped && !old.stopped && `The game has stopped: ${state.stopped}`,
    state.over && !old.over && "The game is over",
  ].filter(Boolean);
  return sentences.length ? [sentences.join(". ")] : [];
}

/**
 * @param {TableEvent} event @param {View} after @param {number} viewer @param {(place: number) => string} name
 * @returns {Phrase[]}
 */
function dealt({ steps = [], by }, after, viewer, name) {
  const byReferee = by === REFEREE && viewer !== REFEREE;
  const deals = does(name(by), "deal");
  const piles = [...new Set(steps.map(({ to }) => to))];
  const cards = steps.flatMap((step) => step.cards);
  if (piles[0] === "muck") return [];
  // A display labels its piles, whose own names need not suit a sentence.
  if (after.state?.display && piles.length === 1 && !piles[0].includes(":") && cards.every(Boolean)) {
    return ["Turned up: ", ...faces(cards)];
  }
  const whom = listed(
    piles.map((pile) => {
      if (pile.startsWith("hand:")) return name(Number(pile.slice(5)));
      return layoutIfLoaded(after.game)?.pileName?.(pile, name) ?? pileName(pile, name);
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
 * Describe a move in a game. Only cards that leave a hand or come into one are mentioned, and none that are mucked.
 * @param {Step[]} steps @param {(place: number) => string} name @returns {Phrase[]}
 */
function refereed([step], name) {
  if (!step?.cards.length || step.to === "muck" || step.from === step.to) return [];
  const [giver, taker] = [step.from, step.to].map((pile) => pile.startsWith("hand:") && name(Number(pile.slice(5))));
  const cards = faces(step.cards.map((code, at) => code ?? step.was?.[at] ?? null));
  if (!giver) return taker ? [`${does(taker, "take")} `, ...cards, ` from ${pileName(step.from, name)}`] : [];
  if (taker) return [`${does(giver, "pass")} `, ...cards, ` to ${taker}`];
  if (step.to === "discard") return [`${does(giver, "discard")} `, ...cards];
  if (!step.cards.some(Boolean)) return [`${does(giver, "put")} `, ...cards, ` in ${pileName(step.to, name)}`];
  const ownPile = step.cards.length > 1 && step.to.endsWith(step.from.slice(4));
  return [ownPile ? `${does(giver, "lay")} down ` : `${does(giver, "play")} `, ...cards];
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
  if (to === hand && from === `pass:${event.by}`) return [`${by("pick")} up what was passed: `, ...cards];
  if (to === hand) return from === "deck" ? says("draw") : says("take", ` from ${pileName(from, name)}`);
  if (from === hand && to.startsWith("pass:")) return says("pass", ` face down to ${name(Number(to.slice(5)))}`);
  if (from === "table" && to === `tricks:${event.by}`) return [`${by("take")} the trick`];
  if (to === "muck") return says(from === "deck" ? "burn" : "muck");
  if (from !== hand) return says("move", ` from ${pileName(from, name)} to ${pileName(to, name)}`);
  if (to.startsWith("hand:")) return says("pass", ` to ${name(Number(to.slice(5)))}`);
  const down = to === "deck" || step.cards.some(Boolean) ? "" : " face down";
  if (to === "discard") return says("discard", down);
  return says("play", (to === "table" ? "" : ` to ${pileName(to, name)}`) + down);
}

/**
 * @param {TableEvent} event @param {string | null} game @param {(place: number) => string} name as `nameOf` gives it
 * @returns {Phrase[]}
 */
function acted({ by, action, amount, choice, auto }, game, name) {
  const who = name(by);
  const chosen = /** @type {string | undefined} */ (choice)?.replace(/\{(\d\d?)\}/g, (_, seat) => name(Number(seat)));
  const text = actionText(game, action);
  // Without a game's word for it, `play` and `give` are taken to move cards, which the `moved` event describes.
  if (!action || (text ? text.logged === false : ["play", "give"].includes(action))) return [];
  const own = who === "you" ? text?.you : text?.does && `${who} ${text.does}`;
  const what = own || (VERBS.includes(action) ? does(who, action) : `${does(who, "choose")} “${action}”`);
  return [
    [what, typeof amount === "number" && figure(amount), chosen, auto && "(by default)"].filter(Boolean).join(" "),
  ];
}
