// A free table's deck: dealing, shuffling, cutting and gathering.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
/** @import {Command} from "../client/protocol.js" */
import { h } from "../dom.js";
import { browser } from "../storage.js";
import { button, checkbox, field, form, select } from "../widgets.js";
import { counted } from "../words.js";

/** @param {TableController} controller */
export function mayDeal(controller) {
  return controller.hosting || controller.view.button === controller.seat;
}

/** @type {Dialog} */
export function dealDialog(controller) {
  /** @param {Record<string, string>} fields */
  const deal = ({ count, packet, up, all }) => {
    browser.set("deal", count);
    controller.open(null);
    const amount = all ? { all: true } : { count: Number(count) };
    controller.send({ type: "deal", ...amount, packet: Number(packet), face: up && "up" });
  };
  const count = h("input", { name: "count", type: "number", min: 1, required: true, value: browser.get("deal", "5") });
  const packets = select(
    { name: "packet" },
    [1, 2, 3, 4].map((size) => [size, String(size)]),
  );
  return {
    title: "Deal",
    body: form(
      "stack",
      deal,
      h(
        "p",
        null,
        `The deck has ${counted(controller.pile("deck").length, "card")}. The deal starts left of the button.`,
      ),
      h("div.fields", null, field("Cards each", count), field("At a time", packets)),
      checkbox("Face up", { name: "up" }),
      h(
        "div.pair",
        null,
        h("button.button.primary", null, "Deal"),
        h("button.button", { name: "all", value: "yes" }, "Deal the whole deck"),
      ),
    ),
  };
}

/** @type {Dialog} */
export function deckDialog(controller) {
  const size = controller.pile("deck").length;
  /** @param {string} label @param {Command} command @param {boolean} possible */
  const choice = (label, command, possible) => {
    const send = () => {
      controller.open(null);
      controller.send(command);
    };
    return button(label, send, { disabled: !possible });
  };
  const top = { type: "move", from: "deck", count: 1 };
  // Cut somewhere in the middle half of the deck, as a person would.
  const depth = Math.max(1, Math.floor(size * (0.25 + Math.random() / 2)));
  const deals = mayDeal(controller);
  return {
    title: "The deck",
    body: [
      h(
        "div.fields",
        null,
        choice("Shuffle", { type: "shuffle" }, deals && size > 1),
        choice("Cut", { ...top, to: "deck", count: depth, at: "bottom" }, size > 1),
        choice("Turn up a card", { ...top, to: "table", face: "up" }, size > 0),
        choice("Start the discard", { ...top, to: "discard", face: "up" }, size > 0),
        choice("Burn a card", { ...top, to: "muck" }, size > 0),
        choice("Pass the button", { type: "button" }, deals),
      ),
      choice("Gather all the cards", { type: "gather" }, deals),
      h(
        "small",
        null,
        deals
          ? "Gathering ends the round, and the shuffle is then checked."
          : "The host and the seat with the button shuffle, deal and gather.",
      ),
    ],
  };
}
