// Pinochle: the auction, trump, meld, tricks and the score.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Layout} from "../types.js" */
import { card, cardInText } from "../cards/card.js";
import { suitMark } from "../cards/shapes.js";
import { h } from "../dom.js";
import { does } from "../table/naming.js";
import { capital, counted, figure, signed } from "../words.js";
import { actionButton, amountPicker, playPicked, tag } from "./actions.js";

/**
 * @typedef {object} Public
 * @property {string} phase
 * @property {(number | null)[]} bids
 * @property {boolean[]} passed
 * @property {number | null} bid
 * @property {number | null} bidder
 * @property {string | null} trump
 * @property {{name: string, points: number, cards: string[]}[][]} melds
 * @property {number | null} leader
 * @property {{cards: string[], winner: number} | null} last_trick
 * @property {number[]} tricks
 * @property {number[]} taken
 * @property {boolean | null} made
 * @property {number[] | null} points
 * @property {number[]} scores
 * @property {number[]} winners
 */

const SEATS = 4;

/** @param {TableController} controller */
function game(controller) {
  return /** @type {Public} */ (controller.view.state?.public);
}

/** @param {TableController} controller @param {number} seat */
function meldOf(controller, seat) {
  return game(controller).melds[seat].reduce((sum, { points }) => sum + points, 0);
}

/**
 * The two sides, the viewer's first. Each is given as its name and one of its seats.
 * @param {TableController} controller @returns {[string, number][]}
 */
function sides(controller) {
  const ours = (controller.seat ?? 0) % 2;
  return controller.seat === null
    ? [
        ["1 & 3", 0],
        ["2 & 4", 1],
      ]
    : [
        ["We", ours],
        ["They", 1 - ours],
      ];
}

/** @param {TableController} controller @param {[string, (side: number) => string][]} rows */
function scoreTable(controller, rows) {
  const head = sides(controller).map(([name]) => h("th", { scope: "col" }, name));
  const body = rows.map(([label, cell]) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, label),
      sides(controller).map(([, side]) => h("td", null, cell(side))),
    ),
  );
  return h("table.score", null, h("thead", null, h("tr", null, h("td"), head)), h("tbody", null, body));
}

/** @type {Layout} */
export const pinochle = {
  order: "pinochle",
  drop: playPicked,

  pauseAfter({ steps }, after) {
    const [{ from, to, cards }] = steps ?? [];
    if (from === to) return cards.every(Boolean) && after.state?.public.phase === "passing" ? 1200 : 0;
    return to === "trick" && after.piles.trick.length === SEATS ? 800 : 0;
  },

  centre(controller) {
    const { phase, leader, bid, taken, points, scores } = game(controller);
    const { fresh, state } = controller.view;
    if (phase === "scored" && points && (!fresh || state?.over) && !controller.pile("hand:0").length) {
      return scoreTable(controller, [
        ["Meld", (side) => figure(meldOf(controller, side) + meldOf(controller, side + 2))],
        ["Tricks", (side) => figure(taken[side])],
        ["Hand", (side) => signed(points[side])],
        ["Game", (side) => figure(scores[side])],
      ]);
    }
    const cards = controller.pile("trick").map((code, at) => {
      const side = ((leader ?? 0) + at - (controller.seat ?? 0) + SEATS) % SEATS;
      return card(code, { "data-at": at, "data-side": side });
    });
    const auction = phase === "bidding" && h("p.felt-text.large", null, bid ? `Bid ${bid}` : "Bidding");
    return h("div.trick", { "data-pile": "trick", role: "group", "aria-label": "Trick" }, cards, auction);
  },

  corners(controller) {
    const { phase, bid, bidder, trump, scores, taken, last_trick: last } = game(controller);
    /** @type {[string, (side: number) => string][]} */
    const rows = [["Game", (side) => figure(scores[side])]];
    if (phase === "playing")
      rows.push(["Hand", (side) => figure(taken[side] + meldOf(controller, side) + meldOf(controller, side + 2))]);
    return [
      phase !== "scored" && h("div.corner.left", null, scoreTable(controller, rows)),
      bidder !== null &&
        phase !== "bidding" &&
        h(
          "div.corner.right",
          null,
          trump && h("b.trump", null, suitMark(trump[0]), capital(trump)),
          h("span", null, `${sides(controller).find(([, side]) => side === bidder % 2)?.[0]} bid ${bid}`),
        ),
      last &&
        phase === "playing" &&
        h("div.corner.low", null, h("span", null, "Last trick"), h("span", null, last.cards.map(cardInText))),
    ];
  },

  seat(controller, seat) {
    const { phase, bids, passed, tricks, winners, bidder } = game(controller);
    const partner = controller.seat !== null && seat === (controller.seat + 2) % SEATS;
    if (phase === "playing" || phase === "scored") {
      return {
        line: counted(tricks[seat], "trick"),
        tag: tag(`Meld ${meldOf(controller, seat)}`),
        won: winners.includes(seat),
      };
    }
    const line = partner ? "partner" : seat === controller.seat ? "you" : controller.seat !== null && "opponent";
    return {
      line,
      tag: passed[seat] ? tag("Pass") : bids[seat] && tag(`Bid ${bids[seat]}`, seat === bidder ? "good" : ""),
    };
  },

  prompt(controller) {
    const { phase, bid } = game(controller);
    if (phase === "bidding") return bid ? `The bid is ${bid}. Raise it, or pass.` : "Open the bidding, or pass.";
    if (phase === "naming") return "The bid is yours. Name trump.";
    if (phase === "passing") return `Pick ${counted(controller.legal[0].count ?? 1, "card")} to pass to your partner.`;
    return controller.pile("trick").length ? "Your turn. Pick a card to play." : "Your lead. Pick a card to play.";
  },

  controls: (controller) => [
    controller.legal.map((legal) =>
      amountPicker(
        controller,
        legal,
        [0, 10, 50].map((more) => [String((legal.min ?? 0) + more), (legal.min ?? 0) + more]),
      ),
    ),
    controller.legal.map((legal) => {
      if (legal.choices) {
        return legal.choices.map((choice, at) => [
          at === 2 && h("span.break"),
          actionButton(controller, legal, { choice, label: [suitMark(choice[0]), capital(choice)] }),
        ]);
      }
      const label = legal.action === "give" ? `Pass ${controller.selection.picked.size} of ${legal.count}` : undefined;
      return actionButton(controller, legal, { label, main: legal.action !== "pass" });
    }),
  ],

  result(controller) {
    const { bid, bidder, made, winners } = game(controller);
    if (bidder === null) return null;
    const hand = `${does(controller.name(bidder), made ? "make" : "miss")} the bid of ${bid}.`;
    if (!winners.length) return hand;
    return `${hand} ${sides(controller).find(([, side]) => winners.includes(side))?.[0]} win the game!`;
  },

  panel(controller) {
    const rows = game(controller).melds.flatMap((melds, seat) => {
      const items = melds.map(({ name, points, cards }) => h("p", null, cards.map(cardInText), ` ${name} ${points}`));
      return items.length ? h("div", null, h("dt", null, controller.name(seat)), h("dd", null, items)) : [];
    });
    return (
      rows.length > 0 &&
      h("section.side-section", { "aria-label": "Meld", tabindex: 0 }, h("h3", null, "Meld"), h("dl", null, rows))
    );
  },
};
