// The list of who is at the table, and what the host can do about each of them.

/** @import {Person} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
/** @import {Question} from "./confirm.js" */
import { REFEREE } from "../client/protocol.js";
import { hasStandIn, isForChips } from "../client/view.js";
import { h } from "../dom.js";
import { standInButton } from "../table/waiting.js";
import { button } from "../widgets.js";
import { counted } from "../words.js";
import { confirm } from "./confirm.js";
import { banLocks } from "./kept_out.js";

/** @param {TableController} controller */
export function peopleList(controller) {
  const rows = controller.view.people.map((person) => row(controller, person));
  return h("ul.rows.people", rows);
}

/** @param {TableController} controller @param {Person} person */
function row(controller, person) {
  const { view } = controller;
  const { place, name, present, bot } = person;
  const unseated = place === REFEREE ? "referee" : view.asking.includes(place) ? "asks for a seat" : "watching";
  const leaving = view.state?.leaving.includes(place);
  const roles = [
    place === controller.place && "you",
    place < view.seats ? `seat ${place + 1}` : unseated,
    place === view.host && "host",
    bot ? "bot" : !present && "away",
    view.state?.sitting_out.includes(place) && "sitting out",
    hasStandIn(view, place) && "a bot stands in",
    leaving && "leaving",
  ];
  // Someone else may take the place while the question is open.
  const applies = () => controller.hosting && controller.person(place)?.name === name;
  /** @param {string} label @param {string} spoken @param {typeof removal} question */
  const asking = (label, spoken, question) =>
    button(label, () => confirm(controller, { ...question(controller, person), applies }), { "aria-label": spoken });
  return h(
    "li",
    { key: place },
    h("span", h("b", h("bdi", name)), h("small", roles.filter(Boolean).join(" · "))),
    controller.hosting &&
      place !== controller.place && [
        !bot && !view.referee && !leaving && asking("Make host", `Make host: ${name}`, handingOn),
        asking("Remove", `Remove ${name}`, removal),
        standInButton(controller, place),
      ],
  );
}

/** @param {TableController} controller @param {Person} person @returns {Question} */
function handingOn(controller, { place }) {
  return {
    title: `Make ${controller.name(place)} the host?`,
    words: "They will run the table in your place, and only they can hand the role back.",
    answers: [["Make host", { type: "host", place }]],
  };
}

/** @param {TableController} controller @param {Person} person @returns {Question} */
function removal(controller, { place, bot }) {
  const seated = place < controller.view.seats;
  const kick = { type: "kick", [seated ? "seat" : "watcher"]: place };
  /** @type {Question["answers"]} */
  const answers = [["Remove", kick]];
  if (!bot) answers.push(["Remove and keep out", { ...kick, ban: true }]);
  const open = controller.view.access !== "locked";
  const sentences = [
    seated ? whatASeatLoses(controller, Boolean(bot)) : "They stop watching.",
    !bot && (open ? "They can come back unless you keep them out." : "The table is locked, so they cannot come back."),
    !bot && banLocks(controller),
  ];
  return { title: `Remove ${controller.name(place)}?`, words: sentences.filter(Boolean).join(" "), answers };
}

/** A removal decides no pot and no rank. @param {TableController} controller @param {boolean} bot */
function whatASeatLoses({ view, limits }, bot) {
  const { state } = view;
  if (!state || !isForChips(view)) return "They lose their seat and their cards.";
  const clock = bot ? "" : `, with at most ${counted(limits.called_clock_s, "second")} for a turn`;
  if (state.tournament && state.hand > 0 && !state.over && !bot) {
    return `While they have chips they play on${clock}. They lose their seat once they are out of the tournament.`;
  }
  return `If they are in a hand, they play it out first${clock}. Their chips stay on the ledger.`;
}
