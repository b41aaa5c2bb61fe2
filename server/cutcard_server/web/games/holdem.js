// Hold'em: the board, pots, bets and their sizes.

/** @import {Room} from "../table/table_controller.js" */
/** @import {Legal} from "../client/protocol.js" */
/** @import {Layout} from "../types.js" */
import { card, fan } from "../cards/card.js";
import { h } from "../dom.js";
import { hand } from "../table/hand.js";
import { does } from "../table/naming.js";
import { figure, labelOf, listed } from "../words.js";
import { actionButton, chips, nearest, sizer, tag } from "./actions.js";

/**
 * @typedef {object} Public
 * @property {string | null} street
 * @property {number[]} players
 * @property {number} pot
 * @property {{amount: number}[]} pots
 * @property {number[]} bets
 * @property {boolean[]} folded
 * @property {boolean[]} all_in
 * @property {[string, number, string, number][]} actions
 * @property {{won: number[], hands: {seat: number, name: string, best: string[]}[]} | null} result
 */

const BOARD_CARDS = 5;

/** @param {Room} room */
function game(room) {
  return /** @type {Public} */ (room.view.state?.public);
}

/** The result, for as long as its cards are on the table. @param {Room} room */
function resultOf(room) {
  const { result } = game(room);
  // Every finished hand has a burn or a fold in the muck, and the next is dealt before its state arrives.
  return room.pile("muck").length ? result : null;
}

/** @param {Room} room */
function winningCards(room) {
  const result = resultOf(room);
  const best = result?.hands.filter(({ seat }) => result.won[seat]).flatMap(({ best }) => best);
  return best?.length ? best : null;
}

/** A pot-sized raise is a call, and then the whole pot again. @param {Room} room @param {Legal} legal @returns {[string, number][]} */
function sizes(room, legal) {
  const { pot, bets } = game(room);
  const high = Math.max(...bets);
  const called = pot + high - bets[room.place];
  return [
    ["½ pot", high + called / 2],
    ["Pot", high + called],
    ["All in", legal.max ?? 0],
  ];
}

/** @type {Layout} */
export const holdem = {
  winningCards,

  /** A folded or beaten hand stays in sight, dimmed, to be compared with the winner's. */
  hand(room) {
    if (room.holding.cards.length || !game(room).folded[room.place]) return hand(room);
    const cards = room.holding.last.map((code) => card(code, { class: { dim: true } }));
    return fan(cards, { role: "group", "aria-label": "Your mucked cards" });
  },

  linger: ({ steps }) => (steps?.[0].to === "board" ? 500 : 0),

  centre(room) {
    const { pot, pots } = game(room);
    const { small_blind: small, big_blind: big } = room.view.options;
    const [board, lit] = [room.pile("board"), winningCards(room)];
    const places = Array.from({ length: BOARD_CARDS }, (_, at) =>
      board[at] ? card(board[at], { "data-at": at, class: { dim: lit && !lit.includes(board[at]) } }) : h("span.slot"),
    );
    const split = pots.length > 1 && pots.map(({ amount }, index) => `${index ? "Side" : "Main"} ${figure(amount)}`);
    return [
      h("div.pot", { "data-pile": "deck" }, pot > 0 && chips(pot, "Pot ")),
      h("div.board", { "data-pile": "board", role: "group", "aria-label": "Board" }, places),
      h("p.print", null, split ? split.join(" · ") : `No limit · blinds ${figure(small)} / ${figure(big)}`),
    ];
  },

  seat(room, seat) {
    const { bets, folded, all_in: allIn, actions, street, players } = game(room);
    const result = resultOf(room);
    const won = result?.won[seat] ?? 0;
    const last = actions.findLast((action) => action[1] === seat && action[0] === street)?.[2];
    const look = {
      line: allIn[seat] && !result ? "all in" : figure(room.view.state?.chips[seat] ?? 0),
      out: street !== null && (folded[seat] || !players.includes(seat)),
      won: won > 0,
    };
    if (won) return { ...look, tag: tag(`Wins ${figure(won)}`, "good") };
    if (bets[seat]) return { ...look, tag: chips(bets[seat]) };
    return { ...look, tag: !result && (last === "check" || last === "fold") && tag(labelOf(last)) };
  },

  prompt(room) {
    const call = room.legal.find(({ action }) => action === "call");
    if (game(room).street === "showdown") return "Show your hand, or muck it?";
    return call ? `Your turn: ${figure(call.min ?? 0)} to call` : "Your turn";
  },

  controls: (room) => [
    room.legal.map((legal) => ["bet", "raise"].includes(legal.action) && sizer(room, legal, sizes(room, legal))),
    room.legal.map((legal) => {
      if (!["bet", "raise"].includes(legal.action))
        return actionButton(room, legal, { main: ["check", "call"].includes(legal.action) });
      const amount = nearest(legal, room.amount);
      const verb = amount === legal.max ? "All in" : legal.action === "bet" ? "Bet" : "Raise to";
      return actionButton(room, legal, { label: `${verb} ${figure(amount)}` });
    }),
  ],

  result(room) {
    const result = resultOf(room);
    const winners = result?.won.flatMap((won, seat) => {
      const shown = result.hands.find((each) => each.seat === seat);
      return won ? `${does(room.name(seat), "win")} ${figure(won)}${shown ? ` with ${shown.name}` : ""}` : [];
    });
    return winners && listed(winners);
  },
};
