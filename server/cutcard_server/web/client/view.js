// A table as one viewer sees it, and how events fold into it.

import { REFEREE, SHEET_HANDS } from "./protocol.js";

/** @import { GameState, TableEvent, View } from "./protocol.js" */

/** Return the state with the fields that the dealer left out. @param {GameState} state @returns {GameState} */
function withDefaults(state) {
  const lists = ["ready", "waiting_for", "needs_rebuy", "replaceable", "stand_ins", "leaving", "choosing", "winners"];
  lists.push("groups", "declined", "readers", "holding");
  const game = { needed: 0, called_s: 0, over: false, paused: false, last_hand: false, next_options: {} };
  const level = { left_ms: null, running: false, hands_left: null, next_options: null, rebuys_open: false };
  const tournament = state.tournament ? Object.assign({ ...level, standings: [] }, state.tournament) : null;
  return Object.assign(game, Object.fromEntries(lists.map((name) => [name, []])), state, { tournament });
}

/**
 * Return a deep copy of the view, in which a note or pile may safely be called `constructor` or `__proto__`.
 * @param {View} view
 */
export function copyOf(view) {
  // The sheet can be long, and `fold` never changes it in place.
  /** @type {View} */
  const copy = { ...JSON.parse(JSON.stringify({ ...view, sheet: null })), sheet: view.sheet };
  copy.piles = Object.assign(Object.create(null), copy.piles);
  copy.shown = Object.assign(Object.create(null), copy.shown);
  copy.notes = Object.assign(Object.create(null), copy.notes);
  copy.access ??= "open";
  copy.asking ??= [];
  copy.call ??= null;
  copy.sheet ??= [];
  copy.state &&= withDefaults(copy.state);
  return copy;
}

/** @param {View} view @param {number | null} place */
export function personAt(view, place) {
  return view.people.find((person) => person.place === place);
}

/** The people who hold seats, without the referee and the watchers. @param {View} view */
export function seatedPeople({ people, seats }) {
  return people.filter(({ place }) => place < seats);
}

/** @param {View} view */
export function allSeats({ seats }) {
  return [...Array(seats).keys()];
}

/** Whether the seat was dealt into a hand that is still being played. @param {View["state"]} state @param {number} seat */
export function isInHand(state, seat) {
  return Boolean(state && state.to_act !== null && state.playing.includes(seat));
}

/** Where whoever had this place is after a `reseated`. @param {{type: string, seats?: number[]}} event @param {number} place */
export function placeAfter({ seats }, place) {
  return seats?.[place] ?? place;
}

/** Whether people may change seats now. @param {View} view */
export function seatsAreOpen({ state, fresh, call }) {
  return !call && (state ? Boolean(state.seats_open) : fresh);
}

/** @param {View} view */
export function emptySeatCount(view) {
  return view.seats - seatedPeople(view).length;
}

/** @param {View} view */
export function isForChips({ options }) {
  return options.chips > 0;
}

/** Whether a bot plays a person's cards. In a game for chips, none does. @param {View} view @param {number} seat */
export function hasStandIn(view, seat) {
  return !isForChips(view) && Boolean(view.state?.stand_ins.includes(seat));
}

/** Whether this is a tournament that takes no more players. @param {GameState | null} state */
export function isClosedTournament(state) {
  return Boolean(state?.tournament && !state.tournament.rebuys_open);
}

/**
 * Remove and return the items at `positions`, by default the top `count`.
 * @template T @param {T[]} pile @param {number[] | undefined} positions @param {number} count
 */
export function lift(pile, positions, count) {
  if (!positions) return pile.splice(0, count);
  const lifted = positions.map((position) => pile[position]);
  for (const position of [...positions].sort((a, b) => b - a)) pile.splice(position, 1);
  return lifted;
}

/**
 * Insert the items so that they end up at `positions`, by default on top.
 * @template T @param {T[]} pile @param {number[] | undefined} positions @param {T[]} items
 */
export function lay(pile, positions, items) {
  const places = items.map((item, index) => ({ item, position: positions ? positions[index] : index }));
  for (const { item, position } of places.sort((a, b) => a.position - b.position)) pile.splice(position, 0, item);
}

/** Bring the view up to date with the next event. @param {View} view @param {TableEvent} event */
export function fold(view, event) {
  for (const step of event.steps ?? []) {
    lift(view.piles[step.from], step.take, step.cards.length);
    view.piles[step.to] ??= [];
    lay(view.piles[step.to], step.put, step.cards);
  }
  for (const name of event.removed ?? []) delete view.piles[name];
  for (const [hand, count] of Object.entries(event.shown ?? {})) {
    if (count) view.shown[hand] = count;
    else delete view.shown[hand];
  }

  switch (event.type) {
    case "shuffled":
    case "dealt":
    case "moved":
    case "stacked":
      if (event.type === "shuffled") [view.root, view.call] = [event.next_root ?? null, null];
      view.fresh = false;
      view.undo_waiting = [];
      break;
    case "cuts_called":
      view.call = event.call;
      break;
    case "gathered":
      view.round = event.round;
      view.fresh = true;
      view.undo_waiting = [];
      break;
    case "undone":
    case "undo_declined":
      view.undo_waiting = [];
      break;
    case "restored":
      [view.root, view.call] = [event.root ?? null, null];
      view.undo_waiting = [];
      break;
    case "undo_asked":
      view.undo_waiting = [...event.waiting];
      break;
    case "joined":
    case "left":
      view.people = view.people.filter((person) => person.place !== event.place);
      view.asking = view.asking.filter((place) => place !== event.place);
      if (event.type === "joined") {
        if (event.asking) view.asking.push(event.place);
        view.people.push({ place: event.place, name: event.name, present: true, bot: event.bot ?? false });
        view.people.sort((a, b) => a.place - b.place);
      }
      if (event.place < REFEREE) view.undo_waiting = [];
      break;
    case "reseated":
      view.people = view.people.map((person) => ({ ...person, place: placeAfter(event, person.place) }));
      view.people.sort((a, b) => a.place - b.place);
      view.host = view.host === null ? null : placeAfter(event, view.host);
      view.sheet = [];
      break;
    case "renamed":
      view.people = view.people.map((each) => (each.place === event.place ? { ...each, name: event.name } : each));
      break;
    case "scored":
      view.sheet = event.line ? [...view.sheet, event.line].slice(-SHEET_HANDS) : [];
      break;
    case "went_away":
    case "returned": {
      const person = personAt(view, event.place);
      if (person) person.present = event.type === "returned";
      break;
    }
    case "state_changed":
      view.state = withDefaults(event.state);
      break;
    case "options_changed":
      view.options = event.options;
      break;
    case "access_changed":
      view.access = event.access;
      break;
    case "unlisted":
      view.listed = false;
      break;
    case "admitted":
      view.asking = view.asking.filter((place) => place !== event.place);
      break;
    case "host_changed":
      view.host = event.host ?? null;
      break;
    case "button_moved":
      view.button = event.button;
      break;
    case "noted":
      if (event.value === null) delete view.notes[event.key];
      else view.notes[event.key] = event.value;
      break;
  }
}
