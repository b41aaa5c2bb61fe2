// Turns events into sentences for the log.

/** @import {Card, Person, Step, View} from "../client/protocol.js" */
/** @import {TableEvent} from "../types.js" */
import { REFEREE } from "../client/protocol.js";
import { isForChips, seatedPeople } from "../client/view.js";
import { layoutIfLoaded } from "../layouts/layouts.js";
import { sidesOf } from "../lobby/seat_choice.js";
import { counted, listed } from "../words.js";
import { does, nameOf, pileName } from "./naming.js";
import { ACCESS, changesOf } from "./option_words.js";

/** @typedef {string | {cards: string[]}} Phrase */

/** @param {Card[]} codes @returns {Phrase[]} */
function faces(codes) {
  const cards = codes.flatMap((code) => code ?? []);
  const hidden = codes.length - cards.length;
  if (!cards.length) return [hidden === 1 ? "a card" : counted(hidden, "card")];
  return [{ cards }, hidden ? ` and ${hidden} more` : ""];
}

/** The cards of a step that the viewer saw before or after they moved. @param {Step} step */
function seenIn({ cards, was }) {
  return cards.map((code, at) => code ?? was?.[at] ?? null);
}

/**
 * @param {TableEvent} event @param {View} before @param {View} after @param {number} viewer
 * @param {Person[]} leavers those who are still called by name, though they have left their seats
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
    case "reseated":
      return [`The seats are ${event.drawn ? "drawn" : "changed"}: ${seatingInWords(after, name)}`];
    case "renamed":
      return [`${does(nameOf(before.people, viewer, event.place), "are")} now called ${event.name}`];
    case "went_away":
      return [`${by("are")} away`];
    case "returned":
      return event.place === viewer ? [] : [`${by("are")} back`];
    case "host_changed":
      return typeof event.host === "number" ? [`${does(name(event.host), "are")} the host now`] : [];
    case "access_changed":
      return [ACCESS[event.access] ?? "The host changes who may come in"];
    case "unlisted":
      return ["The dealer’s operator takes the table off the list"];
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
      return after.game ? dealtInGame(event, after.game, viewer, name) : dealt(event, viewer, name);
    case "moved":
      return after.game ? worded(event, viewer, name) : moved(event, before, by, name);
    case "noted":
      return [
        (event.value ?? null) === null
          ? `${by("remove")} the note ${event.key}`
          : `${by("note")} ${event.key}: ${event.value}`,
      ];
    case "acted":
      return worded(event, viewer, name);
    case "announced":
      return [announced(event, here, viewer, leavers)];
    default:
      return [];
  }
}

/**
 * The rule that is drawn under a hand, whether it was played out or called off.
 * @param {View} before @param {View} after @returns {Phrase[]} none unless a hand has just ended
 */
export function endOfHand({ state: old }, { state }) {
  const ended = old && state?.to_act === null && (old.to_act !== null || state.hand > old.hand);
  return ended ? [`End of hand ${state.hand}`] : [];
}

/** Such as "you and bo against cy and dee". @param {View} view @param {(place: number) => string} name */
function seatingInWords(view, name) {
  const seated = seatedPeople(view).map(({ place }) => place);
  const sides = sidesOf(view).map((side) => listed(side.filter((seat) => seated.includes(seat)).map(name)));
  return sides.filter(Boolean).join(" against ") || seated.map(name).join(", ");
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
  // When seats have changed, the turn is counted on, and the lists differ only in the seats' numbers.
  if (!old || !state || (state.seats_open && old.seats_open && old.turn !== state.turn)) return [];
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
 * The dealer's words for an event, with the names and the cards put in.
 * @param {TableEvent} event @param {number} viewer @param {(place: number) => string} name @returns {Phrase[]}
 */
function worded({ words, steps = [], cards = steps.flatMap(seenIn) }, viewer, name) {
  if (!words) return [];
  const shown = cards.some(Boolean) ? cards.filter(Boolean) : cards;
  /** @type {string} */
  const line = words.seats?.includes(viewer) ? words.you : words.text;
  return line.split(/\{(\d\d?|cards)\}/).flatMap((part, at) => {
    if (at % 2 === 0) return part;
    return part === "cards" ? faces(shown) : name(Number(part));
  });
}

/**
 * A game's layout may have a name of its own for the pile that is dealt to.
 * @param {TableEvent} event @param {string} game @param {number} viewer @param {(place: number) => string} name
 */
function dealtInGame(event, game, viewer, name) {
  const [pile, other] = new Set(event.steps?.map(({ to }) => to));
  const whom = pile && !other && layoutIfLoaded(game)?.pileName?.(pile, name);
  if (!whom) return worded(event, viewer, name);
  return [`${does(whom, "get")} `, ...faces(event.steps?.flatMap(seenIn) ?? [])];
}

/** @param {TableEvent} event @param {number} viewer @param {(place: number) => string} name @returns {Phrase[]} */
function dealt({ steps = [], by }, viewer, name) {
  const deals = does(name(by), "deal");
  const piles = [...new Set(steps.map(({ to }) => to))];
  const cards = steps.flatMap((step) => step.cards);
  if (piles[0] === "muck") return [];
  const whom = listed(
    piles.map((pile) => (pile.startsWith("hand:") ? name(Number(pile.slice(5))) : pileName(pile, name))),
  );
  if (piles.length === 1 && by === REFEREE && viewer !== REFEREE) return [`${does(whom, "get")} `, ...faces(cards)];
  if (piles.length === 1) return [`${deals} `, ...faces(cards), ` to ${whom}`];
  const each = cards.length / piles.length;
  return [
    `${deals} ${Number.isInteger(each) ? `${counted(each, "card")} each` : counted(cards.length, "card")} to ${whom}`,
  ];
}

/**
 * @param {TableEvent} event @param {View} before @param {(verb: string) => string} by
 * @param {(place: number) => string} name @returns {Phrase[]}
 */
function moved(event, before, by, name) {
  const [step] = event.steps ?? [];
  if (!step) return [];
  const { from, to } = step;
  const hand = `hand:${event.by}`;
  const cards = faces(seenIn(step));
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
