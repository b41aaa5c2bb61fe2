// The free table, where the players keep the rules.

/** @import {Room} from "../table/table_controller.js" */
/** @import {Layout} from "../types.js" */
import { cardInText } from "../cards/card.js";
import { dealSheet, deckSheet, mayDeal } from "../dialogs/dealing.js";
import { inviteSheet } from "../dialogs/links.js";
import { destinationSheet, move, pileSheet } from "../dialogs/moving.js";
import { notesSheet } from "../dialogs/notes.js";
import { h } from "../dom.js";
import { commonPiles, pile, pilesOf } from "../table/piles.js";
import { button, iconButton, primary } from "../widgets.js";
import { counted, listed } from "../words.js";
import { tag } from "./actions.js";

const NOTES_ON_THE_FELT = 4;
const CARDS_IN_A_TAG = 3;

/** Move the picked cards, or a pile's top card. @param {Room} room @param {string} from @param {string} to */
function drop(room, from, to) {
  const [top] = room.pile(from);
  const which = from === room.hand ? { cards: room.holding.pickedCodes } : top ? { cards: [top] } : { count: 1 };
  move(room, from, to, { ...which, face: ["table", "discard"].includes(to) ? "up" : undefined });
}

/** What makes a pile answer taps and drags. @param {Room} room @param {string} name */
function handling(room, name) {
  if (room.seat === null) return {};
  const onclick = () => {
    if (room.holding.picked.size) drop(room, room.hand, name);
    else if (name === "deck") drop(room, name, room.hand);
    else if (name === "muck") room.refuse("Nobody takes from the muck. It comes back when the cards are gathered.");
    else room.open(pileSheet(name));
  };
  return { onclick, "data-drop": name, "data-drag": name !== "muck" && room.pile(name).length > 0 && name };
}

/** @param {Room} room */
function isAlone(room) {
  return room.view.people.filter(({ place }) => place < room.view.seats).length < 2;
}

/** @param {Room} room */
function mustAgree(room) {
  return room.view.undo_waiting.includes(room.place);
}

/** @param {Room} room */
function withPicked(room) {
  const { holding, hand } = room;
  const cards = holding.pickedCodes;
  const shown = holding.pickedCards.every((held) => held.shown);
  /** @param {number} way */
  const nudge = (way) => () => {
    const keys = holding.cards.map(({ key }) => key).filter((key) => holding.picked.has(key));
    for (const key of way > 0 ? keys.reverse() : keys) holding.nudge(key, way);
    room.draw();
  };
  return [
    primary("Play", () => drop(room, hand, "table")),
    button("Discard", () => drop(room, hand, "discard")),
    button(shown ? "Hide" : "Show", () => move(room, hand, hand, { cards, face: shown ? "down" : "up" })),
    h("span.break"),
    iconButton("left", "Move left in your hand", nudge(-1)),
    button("Pass or put…", () => room.open(destinationSheet(hand, { cards }))),
    iconButton("right", "Move right in your hand", nudge(1)),
  ];
}

/** @param {Room} room */
function withNonePicked(room) {
  const { holding, view } = room;
  const sort = () => {
    if (!holding.sort(view.pack === "pinochle" ? "pinochle" : "suit")) holding.sort("rank");
    room.draw();
  };
  const takeTrick = () => move(room, "table", `tricks:${room.seat}`, { keep: 0, face: "down" });
  const undealt = !holding.cards.length && room.pile("deck").length > 0;
  const inviting = isAlone(room) && view.fresh;
  return [
    inviting && primary("Invite friends", () => room.open(inviteSheet)),
    mayDeal(room) && button("Deal…", () => room.open(dealSheet), { class: { primary: undealt && !inviting } }),
    room.pile("deck").length > 0 && button("Draw", () => drop(room, "deck", room.hand)),
    room.pile("table").length > 1 && button("Take trick", takeTrick),
    holding.cards.length > 1 && button("Sort", sort),
    h("span.break"),
    button("Deck…", () => room.open(deckSheet)),
    button("Notes", () => room.open(notesSheet)),
    !view.fresh && button("Undo", () => room.send({ type: "undo" })),
    !view.fresh && !holding.cards.length && mayDeal(room) && button("Gather", () => room.send({ type: "gather" })),
  ];
}

/** @type {Layout} */
export const free = {
  drop,

  centre(room) {
    const named = commonPiles(room).filter((name) => room.pile(name).length && name !== "table");
    const names = new Set(["deck", "discard", ...named, ...(room.pile("muck").length ? ["muck"] : []), "table"]);
    const notes = Object.entries(room.view.notes).slice(0, NOTES_ON_THE_FELT);
    return [
      h(
        "div.piles",
        { class: { many: names.size > 4, targets: room.holding.picked.size } },
        [...names].map((name) => pile(room, name, handling(room, name))),
      ),
      h(
        "div.facts",
        null,
        notes.map(([key, value]) => tag(h("span", null, `${key}: ${value}`))),
      ),
    ];
  },

  seat(room, seat) {
    const piles = pilesOf(room, seat).map((name) => {
      const codes = room.pile(name);
      const legible = codes.length <= CARDS_IN_A_TAG && codes.every(Boolean);
      const words = legible ? codes.map((code) => cardInText(code ?? "")) : `${name.split(":")[0]} ${codes.length}`;
      return h(
        room.seat === null ? "span.tag" : "button.tag",
        { key: name, "data-pile": name, ...handling(room, name) },
        words,
      );
    });
    return { line: counted(room.pile(`hand:${seat}`).length, "card"), tag: piles };
  },

  prompt(room) {
    const { holding, view } = room;
    if (mustAgree(room)) return "Take the last move back? The deck will be shuffled.";
    if (view.undo_waiting.length)
      return `The undo waits for ${listed(view.undo_waiting.map((seat) => room.name(seat)))}.`;
    if (holding.picked.size) return `${counted(holding.picked.size, "card")} picked. Tap a pile or a player, or:`;
    if (holding.cards.length) return "Tap cards to pick them, or drag them.";
    if (!view.fresh) return "Your hand is empty.";
    if (isAlone(room)) return "Invite your friends, then deal.";
    return mayDeal(room)
      ? "Deal when everyone is here."
      : `Waiting for ${room.name(view.host ?? view.button)} to deal…`;
  },

  controls(room) {
    if (!mustAgree(room)) return room.holding.picked.size ? withPicked(room) : withNonePicked(room);
    return [
      primary("Agree", () => room.send({ type: "undo" })),
      button("Refuse", () => room.send({ type: "undo", agree: false })),
    ];
  },
};
