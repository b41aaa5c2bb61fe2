// Moving cards at a free table, from the hand or from a pile to anywhere.

/** @import {Dialog} from "../table/table_controller.js" */
import { card } from "../cards/card.js";
import { seatedPeople } from "../client/view.js";
import { h } from "../dom.js";
import { move, put, topCard } from "../free/moves.js";
import { feltPiles, pileLabel, playsIn } from "../free/piles.js";
import { pileFromWords } from "../table/naming.js";
import { button, checkbox, field, form, primary } from "../widgets.js";
import { counted } from "../words.js";
import { confirm } from "./confirm.js";
import { offerNewDeck } from "./dealing.js";

/**
 * The dialog that asks where to put some cards.
 * @param {string} from @param {Record<string, unknown>} which @returns {Dialog}
 */
export function destinationDialog(from, which) {
  /** "up", "down", or "" for the pile's usual way. @type {string | undefined} */
  let face;
  return (controller) => {
    // Cards that nobody has seen, such as a kitty, are turned up only on request.
    face ??= which.cards || controller.pile(from).every(Boolean) ? "" : "down";
    /** @param {string} label @param {string} value */
    const facing = (label, value) =>
      checkbox(label, { type: "radio", name: "face", checked: face === value, onchange: () => (face = value) });
    /** @param {string} label @param {string} to */
    const destination = (label, to) => button(label, () => put(controller, from, to, which, face), { key: to });
    /** @param {string} label @param {string} to @param {Record<string, unknown>} [how] */
    const away = (label, to, how) => button(label, () => move(controller, from, to, { ...which, ...how }));
    const shuffleIn = () =>
      confirm(controller, {
        title: "Shuffle them into the deck?",
        words: "This cannot be undone.",
        answers: [["Shuffle in", { type: "move", from, to: "deck", ...which, shuffle: true }]],
      });
    /** @param {Record<string, string>} fields */
    const layOnNew = ({ name }) => {
      if (pileFromWords(name)) put(controller, from, pileFromWords(name), which, face);
      else controller.refuse("A pile’s name needs a letter from A to Z, or a digit.");
    };
    const others = seatedPeople(controller.view).filter(({ place }) => place !== controller.seat);
    const passes = others.map(({ place }) => destination(controller.name(place), `hand:${place}`));
    const own = `pile:${controller.seat}`;
    const piles = [...new Set(["table", "discard", ...feltPiles(controller)])].filter(
      (name) => ![from, own, "deck", "muck"].includes(name),
    );
    const name = h("input", { name: "name", required: true, maxlength: 27, placeholder: "crib" });
    return {
      title: "Where to?",
      body: [
        h(
          "div.faces.wrapping",
          { role: "radiogroup", "aria-label": "How the cards lie" },
          facing("As usual", ""),
          facing("Face up", "up"),
          facing("Face down", "down"),
        ),
        h("small", "Usually they lie face up on the table and the discard, and stay hidden on a new pile."),
        others.length > 0 && [h("h3", "Pass to"), h("div.fields", passes)],
        h("h3", "Lay on"),
        h(
          "div.fields",
          piles.map((pile) => destination(pileLabel(controller, pile), pile)),
          from !== own && destination("My own pile", own),
        ),
        form("inline", layOnNew, field("Or a new pile, named", name), h("button.button", "Lay")),
        h("h3", "Put away"),
        h(
          "div.fields",
          away("On the deck", "deck"),
          away("Under the deck", "deck", { at: "bottom" }),
          button("Shuffle into deck", shuffleIn),
          away("Muck", "muck"),
        ),
      ],
    };
  };
}

/** The dialog that shows a pile's cards and lets the viewer pick from them. @param {string} name @returns {Dialog} */
export function pileDialog(name) {
  /** @type {Set<number>} */
  const picked = new Set();
  let seen = "";
  return (controller) => {
    const codes = controller.pile(name);
    const seated = controller.seat !== null;
    // Picks are positions in the pile, so they are cleared when the pile changes.
    if (seen !== codes.join()) picked.clear();
    seen = codes.join();
    /** @param {number} at */
    const picking = (at) => {
      const onclick = () => picked.delete(at) || picked.add(at);
      return { "aria-pressed": picked.has(at), "data-repeatable": true, onclick };
    };
    const plays = playsIn(controller, name).map(({ by, cards }) => {
      const drawn = cards.toReversed().map(({ code, at }) => card(code, code && seated ? picking(at) : {}));
      return h("div.play", h("div.wrapping", drawn), by !== null && h("small.caption.clipped", controller.name(by)));
    });
    const which = picked.size ? { cards: [...picked].map((at) => codes[at]) } : { keep: 0 };
    const what = picked.size ? counted(picked.size, "card") : "all";
    const choices = h(
      "div.fields",
      !picked.size &&
        primary("Take the top card", () => move(controller, name, controller.hand, topCard(controller, name))),
      button(`Take ${what}`, () => move(controller, name, controller.hand, which), { class: { primary: picked.size } }),
      button(`Move ${what}…`, () => controller.open(destinationDialog(name, which))),
      button(`Turn ${what} over`, () =>
        move(controller, name, name, { ...which, at: "bottom", face: picked.size || codes[0] ? "down" : "up" }),
      ),
      name === "discard" && button("Make a new deck", () => offerNewDeck(controller)),
    );
    return {
      title: pileLabel(controller, name),
      body: codes.length
        ? [
            h("p", "The top card is first.", seated && codes.some(Boolean) && " Tap cards to pick them."),
            h("div.laid-out.wrapping", { tabindex: 0, role: "group", "aria-label": "Cards" }, plays.reverse()),
            seated && choices,
          ]
        : h("p", "It is empty.", seated && " Pick cards in your hand and tap the pile, or drag them there."),
    };
  };
}
