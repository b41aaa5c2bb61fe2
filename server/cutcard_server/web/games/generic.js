// Tables whose rules the page does not know: a game installed at the dealer, or one with its own referee.

/** @import {Room} from "../table/table_controller.js" */
/** @import {Legal} from "../client/protocol.js" */
/** @import {Layout} from "../types.js" */
import { cardInText } from "../cards/card.js";
import { h } from "../dom.js";
import { does } from "../table/naming.js";
import { commonPiles, pile, pilesOf } from "../table/piles.js";
import { form } from "../widgets.js";
import { counted, figure, labelOf, listed, signed } from "../words.js";
import { actionButton, isRange, playPicked, sizer, tag } from "./actions.js";

const FACTS_ON_THE_FELT = 4;

/** @param {Room} room */
function facts(room) {
  return Object.entries(room.view.state?.public ?? room.view.notes).filter(
    ([, value]) => value !== null && value !== "",
  );
}

/** @param {Room} room @param {Legal} legal */
function buttons(room, legal) {
  const held = room.pile(room.hand);
  const elsewhere = (legal.cards ?? []).filter((code) => !held.includes(code));
  return (legal.choices ?? [undefined]).map((choice) => [
    (!legal.cards || elsewhere.length < legal.cards.length) &&
      actionButton(room, legal, { choice, main: Boolean(legal.cards) }),
    elsewhere.map((code) =>
      actionButton(room, legal, { choice, cards: [code], label: [labelOf(legal.action), cardInText(code), choice] }),
    ),
  ]);
}

/** @type {Layout} */
export const plain = {
  order: "suit",
  drop: playPicked,

  centre(room) {
    const simple = facts(room).filter(([, value]) => typeof value !== "object");
    return [
      h(
        "div.piles",
        null,
        ["deck", ...commonPiles(room)].map((name) => pile(room, name)),
      ),
      h(
        "div.facts",
        null,
        simple.slice(0, FACTS_ON_THE_FELT).map(([name, value]) => tag(`${labelOf(name)}: ${value}`)),
      ),
    ];
  },

  seat(room, seat) {
    const { state, options } = room.view;
    const won = state?.winnings?.[seat] ?? 0;
    const piles = pilesOf(room, seat).map((name) => {
      const seen = room.pile(name).flatMap((code) => (code ? cardInText(code) : []));
      return tag([`${name.split(":")[0]} `, seen.length ? seen : room.pile(name).length]);
    });
    return {
      line: state && options.chips ? figure(state.chips[seat]) : counted(room.pile(`hand:${seat}`).length, "card"),
      tag: [won !== 0 && tag(signed(won), won > 0 ? "good" : "bad"), piles],
      won: won > 0,
    };
  },

  prompt: (room) =>
    room.legal.some(({ cards }) => cards) ? "Your turn. Pick from your hand, or choose below." : "Your turn",

  controls(room) {
    const range = room.legal.find(isRange);
    return [range && sizer(room, range, []), room.legal.map((legal) => buttons(room, legal))];
  },

  result(room) {
    const winners = (room.view.state?.winnings ?? []).flatMap((won, seat) =>
      won > 0 ? `${does(room.name(seat), "win")} ${figure(won)}` : [],
    );
    return listed(winners) || "The hand is over.";
  },

  panel(room) {
    const rows = facts(room).map(([name, value]) =>
      h(
        "div",
        null,
        h("dt", null, labelOf(name)),
        h("dd", null, typeof value === "object" ? JSON.stringify(value) : String(value)),
      ),
    );
    return rows.length > 0 && h("section.sheaf", { "aria-label": "The game", tabindex: 0 }, h("dl", null, rows));
  },
};

/** @type {Layout} */
export const refereed = {
  centre: plain.centre,
  seat: plain.seat,
  prompt: () => "A referee runs this table. Tell it your move, with any cards picked.",
  controls: (room) =>
    form(
      "inline",
      async ({ action }, element) => {
        const cards = room.holding.pickedCodes;
        if (await room.send({ type: "act", action, cards: cards.length ? cards : undefined })) element.reset();
      },
      h("input", { name: "action", required: true, "aria-label": "Your move", placeholder: "play" }),
      h("button.button.primary", null, "Send"),
    ),
};
