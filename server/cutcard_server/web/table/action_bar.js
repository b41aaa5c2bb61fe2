// The action bar under the table. It holds the prompt, the viewer's hand and the buttons.

import { inviteDialog } from "../dialogs/links.js";
/** @import {Child} from "../dom.js" */
/** @import {GameState} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { h } from "../dom.js";
import { button, primary } from "../widgets.js";
import { figure } from "../words.js";
import { hand } from "./hand.js";

/** @param {TableController} controller */
export function actionBar(controller) {
  const { layout, secondsLeft } = controller;
  const [prompt, controls] = nextStep(controller);
  const mine = controller.legal.length > 0;
  return h(
    "section.action-bar",
    { "aria-label": "Your place", class: { mine } },
    h(
      "div.prompt",
      { tabindex: -1 },
      h("p", { role: "status" }, prompt),
      mine && secondsLeft !== null && h("span.seconds", { role: "timer" }, `${Math.ceil(secondsLeft)} s`),
    ),
    controller.seat !== null && h("div.hand", { "data-drop": controller.hand }, (layout.hand ?? hand)(controller)),
    h("div.controls", null, controls),
  );
}

/** @param {TableController} controller @returns {Child[]} the words and the buttons */
function nextStep(controller) {
  const { layout, view } = controller;
  const { state } = view;
  const vacant = view.people.filter(({ place }) => place < view.seats).length < view.seats;
  if (state?.stopped) return [`The game has stopped: ${state.stopped}.`];
  if (controller.seat === null) {
    const sit = () => {
      controller.wantsSeat = true;
      controller.send({ type: "leave" });
    };
    const result = state?.winnings && layout.result?.(controller);
    return [result || "You are watching.", vacant && !controller.hosting && primary("Take a seat", sit)];
  }
  if (controller.dealing) return ["Dealing…"];
  if (!state || controller.legal.length) return [layout.prompt(controller), layout.controls(controller)];
  return waiting(controller, state, controller.seat, vacant);
}

/**
 * @param {TableController} controller
 *
 * @param {GameState} state
 *
 * @param {number} seat
 *
 * @param {boolean} vacant
 *
 * @returns {Child[]}
 */
function waiting(controller, state, seat, vacant) {
  const { turn, view } = controller;
  const { chips, top_up: topUp } = view.options;
  const inHand = turn !== null && state.playing?.includes(seat);
  const result = state.winnings && controller.layout.result?.(controller);
  if (state.sitting_out?.includes(seat) && !inHand) {
    return ["You are sitting out.", primary("Deal me in", () => controller.send({ type: "sit" }))];
  }
  const outOfChips = chips && !topUp && state.chips[seat] < state.stake && !state.ready.includes(seat);
  if (outOfChips && !inHand) {
    return [
      result || "You are out of chips.",
      primary(`Rebuy for ${figure(chips)}`, () => controller.send({ type: "rebuy" })),
    ];
  }
  if (turn !== null) {
    const person = controller.person(turn);
    if (person && !person.present && !person.bot) {
      const botButton =
        controller.hosting && button("Let a bot take over", () => controller.send({ type: "bot", seat: turn }));
      return [`Waiting for ${controller.name(turn)}, who is away`, botButton];
    }
    if (!state.playing?.includes(seat)) return ["You will be dealt into the next hand."];
    return [turn === seat ? "" : `Waiting for ${controller.name(turn)}…`];
  }
  if (state.over) return [result, h("p.aside", null, "That was the last hand.")];
  if (!state.needed) return [result || "Shuffling up…", result && h("p.aside", null, "The next hand is on its way.")];
  return [
    `Waiting for ${state.needed === 1 ? "one more player" : `${state.needed} more players`}`,
    vacant && [
      primary("Invite friends", () => controller.open(inviteDialog)),
      controller.hosting && button("Add a bot", () => controller.send({ type: "bot" })),
    ],
  ];
}
