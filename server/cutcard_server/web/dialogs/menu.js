// The menu: who is here, preferences, and leaving.

/** @import {Room, Sheet} from "../table/table_controller.js" */
/** @import {Person} from "../client/protocol.js" */
import { h } from "../dom.js";
import { browser } from "../storage.js";
import { button, checkbox, primary } from "../widgets.js";
import { figure } from "../words.js";
import { moveSeatSheet } from "./links.js";

/** @type {Sheet} */
export function menuSheet(room) {
  const { seat, view } = room;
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
        checkbox("Sit out from the next hand", { checked: out, onchange: () => room.send({ type: "sit", out: !out }) }),
      short &&
        button(`Rebuy to ${figure(options.chips)}`, () =>
          room.send({ type: "rebuy" }).then((taken) => taken && room.open(null)),
        ),
      button("Move to another device", () => room.open(moveSeatSheet)),
      button("Leave the table", () => room.open(leaveSheet)),
      h("h3", null, "Who is here"),
      h(
        "ul.rows",
        null,
        view.people.map((person) => row(room, person)),
      ),
    ],
  };
}

/** @param {Room} room @param {Person} person */
function row(room, { place, name, present, bot }) {
  const { view } = room;
  const seated = place < view.seats;
  const roles = [
    place === room.place && "you",
    seated ? `seat ${place + 1}` : place === 99 ? "referee" : "watching",
    place === view.host && "host",
    bot ? "bot" : !present && "away",
  ];
  const kick = () => room.send({ type: "kick", [seated ? "seat" : "watcher"]: place });
  return h(
    "li",
    { key: place },
    h("span", null, h("b", null, h("bdi", null, name)), h("small", null, roles.filter(Boolean).join(" · "))),
    room.hosting && place !== room.place && button("Remove", kick, { "aria-label": `Remove ${name}` }),
  );
}

/** @type {Sheet} */
function leaveSheet(room) {
  return {
    title: "Leave the table?",
    body: [
      h("p", null, "You give up your place and your cards. To keep them for later, just close this tab."),
      h(
        "div.pair",
        null,
        button("Stay", () => room.open(null)),
        primary("Leave", () => room.send({ type: "leave" })),
      ),
    ],
  };
}
