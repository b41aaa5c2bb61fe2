// The three things that a display lays out: tricks, piles and rows.

/** @import {Child, Props} from "../dom.js" */
/** @import {Legal} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
/** @import {Pile, Row, Trick} from "./types.js" */
import { card, fan } from "../cards/card.js";
import { spoken } from "../cards/names.js";
import { h } from "../dom.js";
import { fits, isRange, takesFromHand } from "../layouts/actions.js";
import { otherSuitOf } from "../layouts/catalog.js";
import { formsMeant } from "../layouts/forms.js";
import { takes, takesCards } from "../layouts/picks.js";
import { seatPositions } from "../table/seat_positions.js";
import { counted, labelOf } from "../words.js";
import { playPicked } from "./controls.js";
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
    const countsAs = otherSuitOf(controller.view, code);
    return card(code, {
      countsAs,
      "data-at": at,
      "data-by": seat,
      "aria-label": `${controller.name(seat)}: ${spoken(code)}${countsAs ? ", trump" : ""}`,
      class: { taking: controller.announcement?.seat === seat },
      vars: { x: x.toFixed(3), y: y.toFixed(3) },
    });
  });
  const props = { "data-pile": pile, role: "group", "aria-label": "Trick" };
  return h("div.played-trick", { ...props, key: pile, class: { ring: count > SEATS_IN_A_CROSS } }, cards);
}

/**
 * A pile over its caption. With `onclick` it is a button.
 * @param {string} name @param {(string | null)[]} codes @param {number[]} drawn the positions of the cards to draw
 * @param {string} label @param {Child} caption @param {Props} [props]
 */
export function pileOfCards(name, codes, drawn, label, caption, props = {}) {
  const seen = drawn.flatMap((at) => (codes[at] ? spoken(codes[at]) : []));
  const classes = { thick: drawn.length === 1 && codes.length > 2, ...props.class };
  const common = {
    key: name,
    "data-pile": name,
    "aria-label": [label, counted(codes.length, "card"), ...seen].join(", "),
  };
  return h(
    props.onclick ? "button.pile" : "div.pile",
    { ...common, ...props, class: classes, ...(props.onclick ? { type: "button" } : { role: "img" }) },
    drawn.length ? fan(drawn.map((at) => card(codes[at], { "data-at": at }))) : h("span.slot"),
    h("span.caption.clipped", caption),
  );
}

/** @param {TableController} controller @param {Pile} part */
function pile(controller, part) {
  const { pile: name, spread, action } = part;
  const [codes, legal] = [controller.pile(name), legalFor(controller, part)];
  const gives = legal && !takesFromHand(controller, legal);
  const caption = [captionOf(controller, part), !spread && codes.length > 1 && h("b", ` ${codes.length}`)];
  const plainName = part.label && !part.label.includes("{") ? part.label : labelOf(name.split(":")[0]);
  const owner = typeof part.seat === "number" ? `${controller.name(part.seat)}, ` : "";
  return pileOfCards(name, codes, [...codes.keys()].slice(spread ? 0 : -1), owner + plainName, caption, {
    class: { ready: legal && (gives || fits(controller, legal)) },
    ...(action && { "aria-disabled": !legal, onclick: () => play(controller, part) }),
    "data-drag": gives && name,
    "data-drop": legal && !gives && name,
  });
}

/** The pile's action, if it is legal and needs no amount or choice. @param {TableController} controller @param {Pile} pile */
function legalFor(controller, { action = "" }) {
  return formsMeant(controller, action).find((legal) => !legal.choices && !isRange(legal));
}

/**
 * Play a pile's action. If that needs cards, they are those picked from the hand, or else the pile's last.
 * @param {TableController} controller @param {Pile} pile
 */
function play(controller, pile) {
  const legal = legalFor(controller, pile);
  if (!legal) return;
  const { action, max: amount } = legal;
  const last = controller.pile(pile.pile).at(-1);
  if (!takesCards(legal)) controller.act(action, { amount });
  else if (fits(controller, legal)) controller.act(action, { amount, cards: controller.selection.pickedCodes });
  else if (last && takes(legal, [last]) && !takesFromHand(controller, legal)) {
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
  const { groups = [], by, note, captions, loose } = row;
  const players = [...(by ?? [])];
  /** @param {string} code */
  const withPlayer = (code) => {
    const name = sideName(controller, players.splice(0, 1));
    return h("span.by", card(code), h("span.by-name.clipped", name));
  };
  const drawn = groups.map((codes, at) => {
    const cards = by?.length
      ? h("span.played-by.wrapping", codes.map(withPlayer))
      : fan(codes.map((code) => card(code)));
    const caption = captions && h("span.caption", gameText(controller, captions[at]));
    return h("span.group", { class: { loose: loose && at === groups.length - 1 } }, cards, caption);
  });
  return h(
    "div.card-row",
    h("b.row-caption.clipped", captionOf(controller, row)),
    h("div.groups", { class: { captioned: captions } }, drawn),
    note && h("p.note", gameText(controller, note)),
  );
}
