// The seats around the felt, with the viewer's at the bottom.

/** @import {Room, Sheet} from "./table_controller.js" */
import { card, fan } from "../cards/card.js";
import { inviteSheet } from "../dialogs/links.js";
import { h } from "../dom.js";
import { icon } from "../widgets.js";
import { counted } from "../words.js";
import { ring } from "./seat_positions.js";

const BACKS_DRAWN = 13;
const FACES_LEGIBLE = 3;

/** @param {Room} room */
export function seats(room) {
  const count = room.view.seats;
  const gap = room.layout.house ? 2 - (count % 2) : 0;
  const points = ring(count + gap, room.stage);
  const items = Array.from({ length: count }, (_, seat) => {
    const turn = (seat - (room.seat ?? 0) + count) % count;
    const { x, y } = points[turn < count / 2 ? turn : turn + gap];
    const vars = { x: x.toFixed(3), y: y.toFixed(3) };
    const empty = !room.person(seat) && !room.pile(`hand:${seat}`).length;
    return h("li.seat", { key: seat, "data-seat": seat, vars }, empty ? vacancy(room, seat) : occupant(room, seat));
  });
  return h("ol.seats", { "aria-label": "Seats" }, items);
}

/** @param {Room} room @param {number} seat */
function vacancy(room, seat) {
  const forBot = room.hosting && room.view.game;
  const onclick = () => (forBot ? room.send({ type: "bot", seat }) : room.open(inviteSheet));
  return h("button.vacancy", { type: "button", onclick }, icon("plus"), forBot ? "Add bot" : "Invite");
}

/** @param {Room} room @param {number} seat */
function occupant(room, seat) {
  const { view, layout, secondsLeft } = room;
  const person = room.person(seat);
  const look = layout.seat(room, seat);
  const [mine, acting, away] = [seat === room.seat, seat === room.turn, !person?.present && !person?.bot];
  const resting = view.state?.sitting_out?.includes(seat);
  const free = !view.game && !view.referee && room.seat !== null;
  const name = person?.name ?? "Empty seat";
  const giving = free && !mine && room.holding.picked.size > 0;
  const give = {
    type: "button",
    onclick: () => layout.drop?.(room, room.hand, `hand:${seat}`),
  };
  return h(
    "div.occupant",
    { class: { mine, acting, away, out: look.out, won: look.won }, "data-drop": free && `hand:${seat}` },
    h("div.held", null, !mine && (look.cards ?? heldCards(room, seat))),
    h(
      giving ? "button.plate" : "div.plate",
      { title: name, ...(giving && give) },
      giving && h("span.unseen", null, "Pass to "),
      h("bdi.name", null, name),
      h("span.line", null, person && away ? "away" : resting ? "sitting out" : look.line),
      view.button === seat && !layout.house && h("span.puck", { role: "img", "aria-label": "has the button" }, "D"),
      acting && h("span.unseen", null, "to act"),
      acting && secondsLeft !== null && h("span.clock", { vars: { left: secondsLeft / view.options.clock_s } }),
    ),
    h("div.tags", null, look.tag),
  );
}

/** Another seat's hand: its face-up cards if it has some, and else its backs. @param {Room} room @param {number} seat */
function heldCards(room, seat) {
  const pile = `hand:${seat}`;
  const codes = room.pile(pile);
  const shown = codes.filter(Boolean).length;
  const lit = room.layout.winningCards?.(room);
  const cards = codes
    .slice(0, shown || BACKS_DRAWN)
    .map((code, at) => card(code, { "data-at": at, class: { dim: lit && !lit.includes(code ?? "") } }));
  const hidden = !shown && codes.length > 0 && { role: "img", "aria-label": counted(codes.length, "hidden card") };
  const drawn = fan(cards, { "data-pile": pile, class: { backs: !shown }, ...hidden });
  if (shown <= FACES_LEGIBLE) return drawn;
  /** @type {Sheet} */
  const closeUp = () => ({
    title: `Shown by ${room.name(seat)}`,
    body: h(
      "div.laid-out",
      null,
      room.pile(pile).map((code) => code && card(code)),
    ),
  });
  return h("button", { type: "button", title: "Look closer", onclick: () => room.open(closeUp) }, drawn);
}
