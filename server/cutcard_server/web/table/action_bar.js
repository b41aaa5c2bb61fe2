// Under the table: what to do next, the viewer's hand, and the buttons.

import { inviteSheet } from "../dialogs/links.js";
/** @import {Child} from "../dom.js" */
/** @import {GameState} from "../client/protocol.js" */
/** @import {Room} from "./table_controller.js" */
import { h } from "../dom.js";
import { button, primary } from "../widgets.js";
import { figure } from "../words.js";
import { hand } from "./hand.js";

/** @param {Room} room */
export function dock(room) {
  const { layout, secondsLeft } = room;
  const [prompt, controls] = nextStep(room);
  const mine = room.legal.length > 0;
  return h(
    "section.dock",
    { "aria-label": "Your place", class: { mine } },
    h(
      "div.prompt",
      { tabindex: -1 },
      h("p", { role: "status" }, prompt),
      mine && secondsLeft !== null && h("span.seconds", { role: "timer" }, `${Math.ceil(secondsLeft)} s`),
    ),
    room.seat !== null && h("div.hand", { "data-drop": room.hand }, (layout.hand ?? hand)(room)),
    h("div.controls", null, controls),
  );
}

/** @param {Room} room @returns {Child[]} the words and the buttons */
function nextStep(room) {
  const { layout, view } = room;
  const { state } = view;
  const vacant = view.people.filter(({ place }) => place < view.seats).length < view.seats;
  if (state?.stopped) return [`The game has stopped: ${state.stopped}.`];
  if (room.seat === null) {
    const sit = () => {
      room.wantsSeat = true;
      room.send({ type: "leave" });
    };
    const result = state?.winnings && layout.result?.(room);
    return [result || "You are watching.", vacant && !room.hosting && primary("Take a seat", sit)];
  }
  if (room.dealing) return ["Dealing…"];
  if (!state || room.legal.length) return [layout.prompt(room), layout.controls(room)];
  return waiting(room, state, room.seat, vacant);
}

/** @param {Room} room @param {GameState} state @param {number} seat @param {boolean} vacant @returns {Child[]} */
function waiting(room, state, seat, vacant) {
  const { turn, view } = room;
  const { chips, min_bet: stake = 1, hands } = view.options;
  const result = state.winnings && room.layout.result?.(room);
  if (state.sitting_out?.includes(seat) && (turn === null || !state.playing?.includes(seat))) {
    return ["You are sitting out.", primary("Deal me in", () => room.send({ type: "sit" }))];
  }
  if (chips && state.chips[seat] < stake && !view.options.top_up && (turn === null || !state.playing?.includes(seat))) {
    return [
      result || "You are out of chips.",
      primary(`Rebuy for ${figure(chips)}`, () => room.send({ type: "rebuy" })),
    ];
  }
  if (turn !== null) {
    const person = room.person(turn);
    if (person && !person.present && !person.bot) {
      const standIn = room.hosting && button("Let a bot take over", () => room.send({ type: "bot", seat: turn }));
      return [`Waiting for ${room.name(turn)}, who is away`, standIn];
    }
    if (!state.playing?.includes(seat)) return ["You will be dealt into the next hand."];
    return [turn === seat ? "" : `Waiting for ${room.name(turn)}…`];
  }
  if (hands && state.hand >= hands) return [result, h("p.aside", null, "That was the last hand.")];
  const ready = view.people.filter(
    ({ place, present, bot }) =>
      place < view.seats &&
      (present || bot) &&
      !state.sitting_out?.includes(place) &&
      (bot || !chips || state.chips[place] >= stake),
  );
  const fewest = view.game === "pinochle" ? 4 : view.game === "blackjack" ? 1 : 2;
  const missing = Math.max(fewest, state.hand ? 0 : view.options.players) - ready.length;
  if (missing <= 0) return [result || "Shuffling up…", result && h("p.aside", null, "The next hand is on its way.")];
  return [
    `Waiting for ${missing === 1 ? "one more player" : `${missing} more players`}`,
    vacant && [
      primary("Invite friends", () => room.open(inviteSheet)),
      room.hosting && button("Add a bot", () => room.send({ type: "bot" })),
    ],
  ];
}
