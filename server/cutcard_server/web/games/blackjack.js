// Blackjack: the dealer's hand, and each seat's spots with their bets and totals.

/** @import {Room} from "../table/table_controller.js" */
/** @import {Layout} from "../types.js" */
import { card, spread } from "../cards/card.js";
import { h } from "../dom.js";
import { tab } from "../storage.js";
import { pilesOf } from "../table/piles.js";
import { primary } from "../widgets.js";
import { figure, labelOf, signed } from "../words.js";
import { actionButton, chips, nearest, sizer, tag } from "./actions.js";

/** @typedef {{pile: string, bet: number, total: number, soft: boolean, result: string | null}} Spot */
/**
 * @typedef {object} Public
 * @property {string} phase
 * @property {Spot[][]} spots
 * @property {number | null} spot
 * @property {number[]} insurance
 * @property {number} dealer_total
 * @property {boolean} dealer_soft
 * @property {string | null} dealer_result
 * @property {boolean} cut_card_out
 */

/** @type {Record<string, string>} */
const TONES = { blackjack: "good", win: "good", lose: "bad", bust: "bad", surrender: "bad" };

/** @param {Room} room */
function game(room) {
  return /** @type {Public} */ (room.view.state?.public);
}

/** @param {number} total @param {boolean} soft */
function totalOf(total, soft) {
  return `${soft && total < 21 ? "soft " : ""}${total}`;
}

/** A seat's spots. The piles lead, since cards arrive before the state that counts them. @param {Room} room @param {number} seat */
function spotsOf(room, seat) {
  const { spots, spot: playing } = game(room);
  const own = spots[seat];
  const names = new Set([...own.map((spot) => spot.pile), ...pilesOf(room, seat)]);
  const drawn = [...names]
    .filter((name) => room.pile(name).length)
    .map((name) => {
      const spot = own.find((each) => each.pile === name);
      const active = own.length > 1 && room.turn === seat && spot === own[playing ?? -1];
      const words =
        spot?.result === "blackjack" ? "Blackjack" : spot?.total && totalOf(spot.total, spot.soft && !spot.result);
      const result = spot?.result && spot.result !== "blackjack" && h("span.outcome", null, labelOf(spot.result));
      return h(
        "div.spot",
        { key: name, class: { active } },
        spread(name, room.pile(name)),
        words ? tag([words, result], TONES[spot?.result ?? ""]) : null,
      );
    });
  return h("div.spots", { class: { split: drawn.length > 1 } }, drawn);
}

/** @type {Layout} */
export const blackjack = {
  house: true,
  hand: (room) => spotsOf(room, room.place),
  linger: ({ steps }) => (steps?.[0].to === "dealer" ? 250 : 0),

  centre(room) {
    const { dealer_total: total, dealer_soft: soft, dealer_result: result, cut_card_out: lastHand } = game(room);
    const { six_to_five: short, hit_soft_17: hits } = room.view.options;
    const cards = room.pile("dealer");
    const words =
      result === "blackjack"
        ? "Blackjack"
        : `${result === "bust" ? "Busts with" : "Dealer"} ${totalOf(total, soft && !result)}`;
    return [
      h(
        "div.spot.dealer",
        { role: "group", "aria-label": "The dealer’s hand" },
        cards.length ? spread("dealer", cards) : h("span.slot"),
        tag(total && cards.length ? words : "Dealer"),
      ),
      h("p.print.large", null, `Blackjack pays ${short ? "6 to 5" : "3 to 2"}`),
      h("p.print", null, lastHand ? "The cut card is out" : `Dealer ${hits ? "hits" : "stands on"} soft 17`),
    ];
  },

  corners: (room) =>
    h("div.shoe", { "data-pile": "deck" }, card(null, { "aria-hidden": true }), `Shoe ${room.pile("deck").length}`),

  seat(room, seat) {
    const { spots, insurance } = game(room);
    const { state } = room.view;
    const staked = spots[seat].reduce((sum, { bet }) => sum + bet, insurance[seat]);
    const won = state?.winnings?.[seat];
    const outcome = won !== undefined && tag(won ? signed(won) : "Push", won > 0 ? "good" : won < 0 ? "bad" : "");
    return {
      line: figure(state?.chips[seat] ?? 0),
      cards: spotsOf(room, seat),
      tag: staked > 0 && (outcome || chips(staked)),
      won: (won ?? 0) > 0,
    };
  },

  prompt(room) {
    const { phase, spots, spot, dealer_total: dealer } = game(room);
    if (phase === "betting") return "Place your bet";
    if (phase === "insurance") return "The dealer shows an ace. Insurance?";
    const { total, soft } = spots[room.place][spot ?? 0];
    return `Your turn: ${totalOf(total, soft)} against the dealer’s ${dealer === 11 ? "ace" : dealer}`;
  },

  controls(room) {
    const [first] = room.legal;
    if (first.action !== "bet") {
      return room.legal.map((legal) =>
        actionButton(room, legal, { main: ["hit", "stand", "decline"].includes(legal.action) }),
      );
    }
    const last = tab.get("bet", 0);
    const amount = nearest(first, room.amount ?? last);
    const sizes = [1, 2, 5, 10].map((times) => times * (first.min ?? 0)).filter((size) => size <= (first.max ?? 0));
    const bet = () => {
      tab.set("bet", amount);
      room.act("bet", { amount });
    };
    return [
      sizer(
        room,
        first,
        sizes.map((size) => [figure(size), size]),
        last,
      ),
      primary(`Bet ${figure(amount)}`, bet, { key: "bet" }),
    ];
  },

  result(room) {
    const { dealer_total: total, dealer_result: result, spots } = game(room);
    const dealer = `The dealer ${result === "blackjack" ? "has blackjack" : `${result === "bust" ? "busts with" : "has"} ${total}`}.`;
    if (!spots[room.place]?.length) return dealer;
    const won = room.view.state?.winnings?.[room.place] ?? 0;
    return `${dealer} You ${won ? `${won > 0 ? "win" : "lose"} ${figure(Math.abs(won))}` : "break even"}.`;
  },
};
