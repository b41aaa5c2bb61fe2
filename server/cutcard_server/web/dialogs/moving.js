// Moving cards at a free table, from the hand or from a pile to anywhere.

/** @import {Room, Sheet} from "../table/table_controller.js" */
import { card } from "../cards/card.js";
import { h } from "../dom.js";
import { pileName } from "../table/naming.js";
import { commonPiles } from "../table/piles.js";
import { button, checkbox, field, form, primary } from "../widgets.js";
import { capital, counted, labelOf } from "../words.js";

/** @param {Room} room @param {string} from @param {string} to @param {Record<string, unknown>} how */
export function move(room, from, to, how) {
  room.holding.picked.clear();
  room.open(null);
  return room.send({ type: "move", from, to, ...(to === room.hand && from !== to && { at: "bottom" }), ...how });
}

/** Where to put some cards. @param {string} from @param {Record<string, unknown>} which @returns {Sheet} */
export function destinationSheet(from, which) {
  let down = false;
  return (room) => {
    /** @param {string} to */
    const lay = (to) => move(room, from, to, { ...which, face: down ? "down" : "up" });
    /** @param {string} label @param {string} to @param {Record<string, unknown>} [how] */
    const put = (label, to, how) =>
      button(label, () => move(room, from, to, { ...which, ...how }), { key: label + to });
    const others = room.view.people.filter(({ place }) => place < room.view.seats && place !== room.seat);
    const piles = [...new Set(["table", "discard", ...commonPiles(room)])].filter((name) => name !== from);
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
            others.map(({ place }) => put(room.name(place), `hand:${place}`)),
          ),
        ],
        h("h3", null, "Lay on"),
        checkbox("Face down", { onchange }),
        h(
          "div.fields",
          null,
          piles.map((pile) => button(labelOf(pile), () => lay(pile))),
          button("My own pile", () => lay(`pile:${room.seat}`)),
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

/** A pile's cards, to pick from. @param {string} name @returns {Sheet} */
export function pileSheet(name) {
  /** @type {Set<number>} */
  const picked = new Set();
  let seen = "";
  return (room) => {
    const codes = room.pile(name);
    // Positions mean other cards once someone else has been at the pile.
    if (seen !== codes.join()) picked.clear();
    seen = codes.join();
    /** @param {number} at */
    const toggle = (at) => {
      if (!picked.delete(at)) picked.add(at);
      room.draw();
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
      !picked.size && primary("Take the top card", () => move(room, name, room.hand, top)),
      button(`Take ${what}`, () => move(room, name, room.hand, which), { class: { primary: picked.size } }),
      button(`Move ${what}…`, () => room.open(destinationSheet(name, which))),
      button(`Turn ${what} over`, () =>
        move(room, name, name, { ...which, at: "bottom", face: picked.size || codes[0] ? "down" : "up" }),
      ),
      name === "discard" &&
        codes.length > 1 &&
        button("Make a new deck", () => move(room, name, "deck", { keep: 1, shuffle: true })),
    );
    return {
      title: capital(pileName(name, (place) => room.name(place))),
      body: codes.length
        ? [h("p", null, "The top card is first. Tap cards to pick them."), h("div.laid-out", null, cards), choices]
        : h("p", null, "It is empty. Pick cards in your hand and tap the pile, or drag them there."),
    };
  };
}
