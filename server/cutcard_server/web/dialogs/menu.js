// The menu: who is here, preferences, and leaving.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
/** @import {Person} from "../client/protocol.js" */
import { REFEREE } from "../client/protocol.js";
import { h } from "../dom.js";
import { browser } from "../storage.js";
import { button, checkbox, primary } from "../widgets.js";
import { figure } from "../words.js";
import { moveSeatDialog } from "./links.js";

/** @type {Dialog} */
export function menuDialog(controller) {
  const { seat, view } = controller;
  const { state, options } = view;
  const { classList } = document.documentElement;
  const onchange = () => browser.set("fourColour", classList.toggle("four-colour"));
  const out = seat !== null && Boolean(state?.sitting_out?.includes(seat));
  const short = seat !== null && state && state.chips[seat] < options.chips;
  return {
    title: "This table",
    body: [
      checkbox("Four-colour cards", { checked: classList.contains("four-colour"), onchange }),
      state &&
        seat !== null &&
        checkbox("Sit out from the next hand", {
          checked: out,
          onchange: () => controller.send({ type: "sit", out: !out }),
        }),
      short &&
        button(`Rebuy to ${figure(options.chips)}`, () =>
          controller.send({ type: "rebuy" }).then((taken) => taken && controller.open(null)),
        ),
      button("Move to another device", () => controller.open(moveSeatDialog)),
      button("Leave the table", () => controller.open(leaveDialog)),
      h("h3", null, "Who is here"),
      h(
        "ul.rows",
        null,
        view.people.map((person) => row(controller, person)),
      ),
    ],
  };
}

/** @param {TableController} controller @param {Person} person */
function row(controller, { place, name, present, bot }) {
  const { view } = controller;
  const seated = place < view.seats;
  const roles = [
    place === controller.place && "you",
    seated ? `seat ${place + 1}` : place === REFEREE ? "referee" : "watching",
    place === view.host && "host",
    bot ? "bot" : !present && "away",
  ];
  const kick = () => controller.send({ type: "kick", [seated ? "seat" : "watcher"]: place });
  return h(
    "li",
    { key: place },
    h("span", null, h("b", null, h("bdi", null, name)), h("small", null, roles.filter(Boolean).join(" · "))),
    controller.hosting && place !== controller.place && button("Remove", kick, { "aria-label": `Remove ${name}` }),
  );
}

/** @type {Dialog} */
function leaveDialog(controller) {
  return {
    title: "Leave the table?",
    body: [
      h("p", null, "You give up your place and your cards. To keep them for later, just close this tab."),
      h(
        "div.pair",
        null,
        button("Stay", () => controller.open(null)),
        primary("Leave", () => controller.send({ type: "leave" })),
      ),
    ],
  };
}
