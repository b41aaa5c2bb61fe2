// The three things that a display lays out: tricks, piles and rows.

/** @import {Child} from "../dom.js" */
/** @import {TableController} from "../table/table_controller.js" */
/** @import {Pile, Row, Trick} from "./types.js" */
import { card, fan } from "../cards/card.js";
import { spoken } from "../cards/names.js";
import { h } from "../dom.js";
import { fits, isRange, playPicked } from "../layouts/actions.js";
import { seatPositions } from "../table/seat_positions.js";
import { counted, labelOf } from "../words.js";
import { gameText, sideName } from "./text.js";

const SEATS_IN_A_CROSS = 4;

/** @param {TableController} controller @param {Trick | Pile | Row} part */
export function drawPart(controller, part) {
  if (part.type === "trick") return trick(controller, part);
  if (part.type === "pile") return pile(controller, part);
  return part.type === "row" && row(controller, part);
}

/** Such as "ada · Melds". @param {TableController} controller @param {Pile | Row} part @returns {Child[]} */
export function captionOf(controller, { seat, label }) {
  const owner = typeof seat === "number" && sideName(controller, [seat]);
  return [owner, owner && label && " · ", gameText(controller, label)];
}

/** @param {TableController} controller @param {Trick} trick */
function trick(controller, { seats, pile = "trick" }) {
  const count = controller.view.seats;
  const points = seatPositions(count, controller.area);
  const cards = controller.pile(pile).map((code, at) => {
    const seat = seats[at % seats.length] ?? 0;
    const { x, y } = points[(seat - (controller.seat ?? 0) + count) % count];
    return card(code, {
      "data-at": at,
      "data-by": seat,
      "aria-label": `${controller.name(seat)}: ${spoken(code)}`,
      class: { taking: controller.announcement?.seat === seat },
      vars: { x: x.toFixed(3), y: y.toFixed(3) },
    });
  });
  const props = { "data-pile": pile, role: "group", "aria-label": "Trick" };
  return h("div.played-trick", { ...props, key: pile, class: { ring: count > SEATS_IN_A_CROSS } }, cards);
}

/** @param {TableController} controller @param {Pile} part */
function pile(controller, part) {
  const { pile: name, spread, action } = part;
  const codes = controller.pile(name);
  const drawn = codes.map((code, at) => ({ code, at })).slice(spread ? 0 : -1);
  const seen = drawn.flatMap(({ code }) => (code ? spoken(code) : []));
  const legal = legalFor(controller, part);
  const takes = legal && !fromHand(controller, legal.cards);
  const caption = captionOf(controller, part);
  const plainName = part.label && !part.label.includes("{") ? part.label : labelOf(name.split(":")[0]);
  const owner = typeof part.seat === "number" ? [controller.name(part.seat)] : [];
  return h(
    action ? "button.pile" : "div.pile",
    {
      key: name,
      "aria-label": [...owner, plainName, counted(codes.length, "card"), ...seen].join(", "),
      "data-pile": name,
      class: { thick: !spread && codes.length > 2, ready: legal && (takes || fits(controller, legal)) },
      ...(action
        ? { type: "button", "aria-disabled": !legal, onclick: () => play(controller, part) }
        : { role: "img" }),
      "data-drag": takes && name,
      "data-drop": legal && !takes && name,
    },
    drawn.length ? fan(drawn.map(({ code, at }) => card(code, { "data-at": at }))) : h("span.slot"),
    h("span.caption", null, caption, !spread && codes.length > 1 && h("b", null, ` ${codes.length}`)),
  );
}

/** The pile's action, if it is legal and needs no amount or choice. @param {TableController} controller @param {Pile} pile */
function legalFor(controller, { action }) {
  return controller.legal.find((legal) => legal.action === action && !legal.choices && !isRange(legal));
}

/** @param {TableController} controller @param {string[] | undefined} cards */
function fromHand(controller, cards) {
  return Boolean(cards?.some((code) => controller.pile(controller.hand).includes(code)));
}

/**
 * Play a pile's action. If that needs cards, they are those picked from the hand, or else the pile's last.
 * @param {TableController} controller @param {Pile} pile
 */
function play(controller, pile) {
  const legal = legalFor(controller, pile);
  if (!legal) return;
  const { action, cards, count = 1, max: amount } = legal;
  const last = controller.pile(pile.pile).at(-1);
  if (!cards) controller.act(action, { amount });
  else if (fits(controller, legal)) controller.act(action, { amount, cards: controller.selection.pickedCodes });
  else if (last && count === 1 && cards.includes(last) && !fromHand(controller, cards)) {
    controller.act(action, { amount, cards: [last] });
  }
}

/**
 * A drag between the hand and a pile plays the pile's action. A drag to the felt plays the picked cards.
 * @param {TableController} controller @param {string} from @param {string} to
 */
export function drop(controller, from, to) {
  const { hand, view } = controller;
  const other = from === hand ? to : to === hand && from;
  const pile = view.state?.display?.centre?.find((part) => part.type === "pile" && part.pile === other);
  if (pile?.type === "pile") play(controller, pile);
  else if (from === hand) playPicked(controller);
}

/** @param {TableController} controller @param {Row} row */
export function row(controller, row) {
  const { groups = [], by, note } = row;
  const players = [...(by ?? [])];
  /** @param {string} code */
  const withPlayer = (code) => {
    const name = sideName(controller, players.splice(0, 1));
    return h("span.by", null, card(code), h("span.by-name", null, name));
  };
  const drawn = groups.map((codes) =>
    by?.length ? h("span.played-by", null, codes.map(withPlayer)) : fan(codes.map((code) => card(code))),
  );
  return h(
    "div.card-row",
    null,
    h("b.row-caption", null, captionOf(controller, row)),
    h("div.groups", null, drawn),
    note && h("p.note", null, gameText(controller, note)),
  );
}
