// The layout of the free table, where the players enforce the rules themselves.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Layout} from "../types.js" */
import { cardInText } from "../cards/card.js";
import { dealDialog, deckDialog, mayDeal } from "../dialogs/dealing.js";
import { inviteDialog } from "../dialogs/links.js";
import { destinationDialog, move, pileDialog } from "../dialogs/moving.js";
import { notesDialog } from "../dialogs/notes.js";
import { h } from "../dom.js";
import { commonPiles, pile, pilesOf } from "../table/piles.js";
import { button, iconButton, primary } from "../widgets.js";
import { counted, listed } from "../words.js";
import { tag } from "./actions.js";

const NOTES_ON_THE_FELT = 4;
const CARDS_IN_A_TAG = 3;

/**
 * Move the picked cards, or a pile's top card.
 *
 * @param {TableController} controller
 *
 * @param {string} from
 *
 * @param {string} to
 */
function drop(controller, from, to) {
  const [top] = controller.pile(from);
  const which =
    from === controller.hand ? { cards: controller.selection.pickedCodes } : top ? { cards: [top] } : { count: 1 };
  move(controller, from, to, { ...which, face: ["table", "discard"].includes(to) ? "up" : undefined });
}

/** The props that make a pile respond to taps and drags. @param {TableController} controller @param {string} name */
function handling(controller, name) {
  if (controller.seat === null) return {};
  const onclick = () => {
    if (controller.selection.picked.size) drop(controller, controller.hand, name);
    else if (name === "deck") drop(controller, name, controller.hand);
    else if (name === "muck")
      controller.refuse("Nobody takes from the muck. It comes back when the cards are gathered.");
    else controller.open(pileDialog(name));
  };
  return { onclick, "data-drop": name, "data-drag": name !== "muck" && controller.pile(name).length > 0 && name };
}

/** @param {TableController} controller */
function isAlone(controller) {
  return controller.view.people.filter(({ place }) => place < controller.view.seats).length < 2;
}

/** @param {TableController} controller */
function mustAgree(controller) {
  return controller.view.undo_waiting.includes(controller.place);
}

/** @param {TableController} controller */
function withPicked(controller) {
  const { selection, hand } = controller;
  const cards = selection.pickedCodes;
  const shown = selection.pickedCards.every((held) => held.shown);
  /** @param {number} direction */
  const shift = (direction) => () => {
    const keys = selection.cards.map(({ key }) => key).filter((key) => selection.picked.has(key));
    for (const key of direction > 0 ? keys.reverse() : keys) selection.shift(key, direction);
    controller.draw();
  };
  return [
    primary("Play", () => drop(controller, hand, "table")),
    button("Discard", () => drop(controller, hand, "discard")),
    button(shown ? "Hide" : "Show", () => move(controller, hand, hand, { cards, face: shown ? "down" : "up" })),
    h("span.break"),
    iconButton("left", "Move left in your hand", shift(-1)),
    button("Pass or put…", () => controller.open(destinationDialog(hand, { cards }))),
    iconButton("right", "Move right in your hand", shift(1)),
  ];
}

/** @param {TableController} controller */
function withNonePicked(controller) {
  const { selection, view } = controller;
  const sort = () => {
    if (!selection.sort(view.pack === "pinochle" ? "pinochle" : "suit")) selection.sort("rank");
    controller.draw();
  };
  const takeTrick = () => move(controller, "table", `tricks:${controller.seat}`, { keep: 0, face: "down" });
  const undealt = !selection.cards.length && controller.pile("deck").length > 0;
  const inviting = isAlone(controller) && view.fresh;
  return [
    inviting && primary("Invite friends", () => controller.open(inviteDialog)),
    mayDeal(controller) &&
      button("Deal…", () => controller.open(dealDialog), { class: { primary: undealt && !inviting } }),
    controller.pile("deck").length > 0 && button("Draw", () => drop(controller, "deck", controller.hand)),
    controller.pile("table").length > 1 && button("Take trick", takeTrick),
    selection.cards.length > 1 && button("Sort", sort),
    h("span.break"),
    button("Deck…", () => controller.open(deckDialog)),
    button("Notes", () => controller.open(notesDialog)),
    !view.fresh && button("Undo", () => controller.send({ type: "undo" })),
    !view.fresh &&
      !selection.cards.length &&
      mayDeal(controller) &&
      button("Gather", () => controller.send({ type: "gather" })),
  ];
}

/** @type {Layout} */
export const free = {
  drop,

  centre(controller) {
    const named = commonPiles(controller).filter((name) => controller.pile(name).length && name !== "table");
    const names = new Set(["deck", "discard", ...named, ...(controller.pile("muck").length ? ["muck"] : []), "table"]);
    const notes = Object.entries(controller.view.notes).slice(0, NOTES_ON_THE_FELT);
    return [
      h(
        "div.piles",
        { class: { many: names.size > 4, targets: controller.selection.picked.size } },
        [...names].map((name) => pile(controller, name, handling(controller, name))),
      ),
      h(
        "div.felt-notes",
        null,
        notes.map(([key, value]) => tag(h("span", null, `${key}: ${value}`))),
      ),
    ];
  },

  seat(controller, seat) {
    const piles = pilesOf(controller, seat).map((name) => {
      const codes = controller.pile(name);
      const legible = codes.length <= CARDS_IN_A_TAG && codes.every(Boolean);
      const words = legible ? codes.map((code) => cardInText(code ?? "")) : `${name.split(":")[0]} ${codes.length}`;
      return h(
        controller.seat === null ? "span.tag" : "button.tag",
        { key: name, "data-pile": name, ...handling(controller, name) },
        words,
      );
    });
    return { line: counted(controller.pile(`hand:${seat}`).length, "card"), tag: piles };
  },

  prompt(controller) {
    const { selection, view } = controller;
    if (mustAgree(controller)) return "Take the last move back? The deck will be shuffled.";
    if (view.undo_waiting.length)
      return `The undo waits for ${listed(view.undo_waiting.map((seat) => controller.name(seat)))}.`;
    if (selection.picked.size) return `${counted(selection.picked.size, "card")} picked. Tap a pile or a player, or:`;
    if (selection.cards.length) return "Tap cards to pick them, or drag them.";
    if (!view.fresh) return "Your hand is empty.";
    if (isAlone(controller)) return "Invite your friends, then deal.";
    return mayDeal(controller)
      ? "Deal when everyone is here."
      : `Waiting for ${controller.name(view.host ?? view.button)} to deal…`;
  },

  controls(controller) {
    if (!mustAgree(controller))
      return controller.selection.picked.size ? withPicked(controller) : withNonePicked(controller);
    return [
      primary("Agree", () => controller.send({ type: "undo" })),
      button("Refuse", () => controller.send({ type: "undo", agree: false })),
    ];
  },
};
