// Layouts for tables whose rules the page does not know: a game that the operator installed, or a table with a referee.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Legal} from "../client/protocol.js" */
/** @import {Layout} from "../types.js" */
import { cardInText } from "../cards/card.js";
import { h } from "../dom.js";
import { does } from "../table/naming.js";
import { commonPiles, pile, pilesOf } from "../table/piles.js";
import { form } from "../widgets.js";
import { counted, figure, labelOf, listed, signed } from "../words.js";
import { actionButton, amountPicker, isRange, playPicked, tag } from "./actions.js";

const FIELDS_ON_THE_FELT = 4;

/** @param {TableController} controller */
function publicFields(controller) {
  return Object.entries(controller.view.state?.public ?? controller.view.notes).filter(
    ([, value]) => value !== null && value !== "",
  );
}

/** @param {TableController} controller @param {Legal} legal */
function buttons(controller, legal) {
  const held = controller.pile(controller.hand);
  const elsewhere = (legal.cards ?? []).filter((code) => !held.includes(code));
  return (legal.choices ?? [undefined]).map((choice) => [
    (!legal.cards || elsewhere.length < legal.cards.length) &&
      actionButton(controller, legal, { choice, main: Boolean(legal.cards) }),
    elsewhere.map((code) =>
      actionButton(controller, legal, {
        choice,
        cards: [code],
        label: [labelOf(legal.action), cardInText(code), choice],
      }),
    ),
  ]);
}

/** @type {Layout} */
export const generic = {
  order: "suit",
  drop: playPicked,

  centre(controller) {
    const simple = publicFields(controller).filter(([, value]) => typeof value !== "object");
    return [
      h(
        "div.piles",
        null,
        ["deck", ...commonPiles(controller)].map((name) => pile(controller, name)),
      ),
      h(
        "div.felt-notes",
        null,
        simple.slice(0, FIELDS_ON_THE_FELT).map(([name, value]) => tag(`${labelOf(name)}: ${value}`)),
      ),
    ];
  },

  seat(controller, seat) {
    const { state, options } = controller.view;
    const won = state?.winnings?.[seat] ?? 0;
    const piles = pilesOf(controller, seat).map((name) => {
      const seen = controller.pile(name).flatMap((code) => (code ? cardInText(code) : []));
      return tag([`${name.split(":")[0]} `, seen.length ? seen : controller.pile(name).length]);
    });
    return {
      line:
        state && options.chips ? figure(state.chips[seat]) : counted(controller.pile(`hand:${seat}`).length, "card"),
      tag: [won !== 0 && tag(signed(won), won > 0 ? "good" : "bad"), piles],
      won: won > 0,
    };
  },

  prompt: (controller) =>
    controller.legal.some(({ cards }) => cards) ? "Your turn. Pick from your hand, or choose below." : "Your turn",

  controls(controller) {
    const range = controller.legal.find(isRange);
    return [range && amountPicker(controller, range, []), controller.legal.map((legal) => buttons(controller, legal))];
  },

  result(controller) {
    const winners = (controller.view.state?.winnings ?? []).flatMap((won, seat) =>
      won > 0 ? `${does(controller.name(seat), "win")} ${figure(won)}` : [],
    );
    return listed(winners) || "The hand is over.";
  },

  panel(controller) {
    const rows = publicFields(controller).map(([name, value]) =>
      h(
        "div",
        null,
        h("dt", null, labelOf(name)),
        h("dd", null, typeof value === "object" ? JSON.stringify(value) : String(value)),
      ),
    );
    return rows.length > 0 && h("section.side-section", { "aria-label": "The game", tabindex: 0 }, h("dl", null, rows));
  },
};

/** @type {Layout} */
export const refereed = {
  centre: generic.centre,
  seat: generic.seat,
  prompt: () => "A referee runs this table. Tell it your move, with any cards picked.",
  controls: (controller) =>
    form(
      "inline",
      async ({ action }, element) => {
        const cards = controller.selection.pickedCodes;
        if (await controller.send({ type: "act", action, cards: cards.length ? cards : undefined })) element.reset();
      },
      h("input", { name: "action", required: true, "aria-label": "Your move", placeholder: "play" }),
      h("button.button.primary", null, "Send"),
    ),
};
