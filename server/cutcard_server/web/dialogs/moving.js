// Moving cards at a free table, from the hand or from a pile to anywhere.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { card } from "../cards/card.js";
import { h } from "../dom.js";
import { pileName } from "../table/naming.js";
import { commonPiles } from "../table/piles.js";
import { button, checkbox, field, form, primary } from "../widgets.js";
import { capital, counted, labelOf } from "../words.js";

/** @param {TableController} controller @param {string} from @param {string} to @param {Record<string, unknown>} how */
export function move(controller, from, to, how) {
  controller.selection.picked.clear();
  controller.open(null);
  return controller.send({
    type: "move",
    from,
    to,
    ...(to === controller.hand && from !== to && { at: "bottom" }),
    ...how,
  });
}

/**
 * The dialog that asks where to put some cards.
 * @param {string} from @param {Record<string, unknown>} which @returns {Dialog}
 */
export function destinationDialog(from, which) {
  let down = false;
  return (controller) => {
    /** @param {string} to */
    const lay = (to) => move(controller, from, to, { ...which, face: down ? "down" : "up" });
    /** @param {string} label @param {string} to @param {Record<string, unknown>} [how] */
    const put = (label, to, how) =>
      button(label, () => move(controller, from, to, { ...which, ...how }), { key: label + to });
    const others = controller.view.people.filter(
      ({ place }) => place < controller.view.seats && place !== controller.seat,
    );
    const piles = [...new Set(["table", "discard", ...commonPiles(controller)])].filter((name) => name !== from);
    const onchange = () => {
      down = !down;
    };
    const name = h("input", { name: "name", required: true, maxlength: 32, placeholder: "crib" });
    return {
      title: "Where to?",
      body: [
        others.length > 0 && [
          h("h3", null, "Pass to"),
          h(
            "div.fields",
            null,
            others.map(({ place }) => put(controller.name(place), `hand:${place}`)),
          ),
        ],
        h("h3", null, "Lay on"),
        checkbox("Face down", { onchange }),
        h(
          "div.fields",
          null,
          piles.map((pile) => button(labelOf(pile), () => lay(pile))),
          button("My own pile", () => lay(`pile:${controller.seat}`)),
        ),
        form(
          "inline",
          (fields) => lay(fields.name.trim().toLowerCase().replace(/\s+/g, "_")),
          field("Or a new pile, named", name),
          h("button.button", null, "Lay"),
        ),
        h("h3", null, "Put away"),
        h(
          "div.fields",
          null,
          put("On the deck", "deck"),
          put("Under the deck", "deck", { at: "bottom" }),
          put("Shuffle into deck", "deck", { shuffle: true }),
          put("Muck", "muck"),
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
    // Picks are positions in the pile, so they are cleared when the pile changes.
    if (seen !== codes.join()) picked.clear();
    seen = codes.join();
    /** @param {number} at */
    const toggle = (at) => {
      if (!picked.delete(at)) picked.add(at);
      controller.draw();
    };
    const cards = codes.map((code, at) =>
      card(code, code ? { "aria-pressed": picked.has(at), onclick: () => toggle(at) } : {}),
    );
    const which = picked.size ? { cards: [...picked].map((at) => codes[at]) } : { keep: 0 };
    const what = picked.size ? counted(picked.size, "card") : "all";
    const top = codes[0] ? { cards: [codes[0]] } : { count: 1 };
    const choices = h(
      "div.fields",
      null,
      !picked.size && primary("Take the top card", () => move(controller, name, controller.hand, top)),
      button(`Take ${what}`, () => move(controller, name, controller.hand, which), { class: { primary: picked.size } }),
      button(`Move ${what}…`, () => controller.open(destinationDialog(name, which))),
      button(`Turn ${what} over`, () =>
        move(controller, name, name, { ...which, at: "bottom", face: picked.size || codes[0] ? "down" : "up" }),
      ),
      name === "discard" &&
        codes.length > 1 &&
        button("Make a new deck", () => move(controller, name, "deck", { keep: 1, shuffle: true })),
    );
    return {
      title: capital(pileName(name, (place) => controller.name(place))),
      body: codes.length
        ? [h("p", null, "The top card is first. Tap cards to pick them."), h("div.laid-out", null, cards), choices]
        : h("p", null, "It is empty. Pick cards in your hand and tap the pile, or drag them there."),
    };
  };
}
