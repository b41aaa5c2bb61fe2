// Hold'em: the board, pots, bets and their sizes.

/** @import {Legal} from "/web/client/protocol.js" */
/** @import {Layout, TableController} from "/web/kit.js" */
import {
  actionButton,
  amountPicker,
  card,
  chips,
  does,
  fan,
  figure,
  h,
  hand,
  labelOf,
  listed,
  nearest,
  tag,
} from "/web/kit.js";
import { blindsOf, levelDisplay, optionWords } from "./blinds.js";
import { form } from "./form.js";

/**
 * @typedef {object} Public
 * @property {string | null} street
 * @property {number[]} players
 * @property {number[]} [waiting_for_big_blind]
 * @property {number} pot
 * @property {{amount: number}[]} pots
 * @property {number[]} bets
 * @property {boolean[]} folded
 * @property {boolean[]} all_in
 * @property {[string, number, string, number][]} actions
 * @property {{won: number[], hands: {seat: number, name: string, best: string[]}[]} | null} result
 */

const BOARD_CARDS = 5;

/** @param {TableController} controller */
function game(controller) {
  return /** @type {Public} */ (controller.view.state?.public);
}

/**
 * The last hand's result while that hand's cards are still on the table, and otherwise null.
 * @param {TableController} controller
 */
function resultOf(controller) {
  const { result } = game(controller);
  // The next hand's cards arrive before its state, so the state may hold an old result. A finished hand always has a
  // burned or folded card in the muck, so an empty muck means that a new hand has begun.
  return controller.pile("muck").length ? result : null;
}

/** @param {TableController} controller */
function winningCards(controller) {
  const result = resultOf(controller);
  const best = result?.hands.filter(({ seat }) => result.won[seat]).flatMap(({ best }) => best);
  return best?.length ? best : null;
}

/**
 * The common bet sizes. A pot-sized raise first calls, and then raises by the pot including that call.
 * @param {TableController} controller @param {Legal} legal @returns {[string, number][]}
 */
function sizes(controller, legal) {
  const { pot, bets } = game(controller);
  const high = Math.max(...bets);
  const called = pot + high - bets[controller.place];
  return [
    ["½ pot", high + called / 2],
    ["Pot", high + called],
    ["All in", legal.max ?? 0],
  ];
}

/** @type {Layout} */
export default {
  stylesheet: "layout.css",
  form,
  optionWords,
  order: undefined,
  panel: undefined,
  winningCards,

  settings: [
    { name: "small_blind", label: "Small blind" },
    { name: "big_blind", label: "Big blind" },
    { name: "ante", label: "Ante", zero: "None" },
    { name: "big_blind_ante", label: "Big blind ante", zero: "None" },
    {
      name: "new_players",
      label: "New players",
      choices: [
        ["free", "Play at once"],
        ["post", "Post a big blind"],
        ["wait", "Wait for the big blind"],
      ],
    },
  ],

  /** A folded or beaten hand stays in sight, dimmed, to be compared with the winner's. */
  hand(controller) {
    if (controller.selection.cards.length || !game(controller).folded[controller.place]) return hand(controller);
    const cards = controller.selection.last.map((code) => card(code, { class: { dim: true } }));
    return fan(cards, { role: "group", "aria-label": "Your mucked cards" });
  },

  pauseAfter: ({ steps }) => (steps?.[0].to === "board" ? 500 : 0),

  centre(controller) {
    const { pot, pots } = game(controller);
    const { options, state } = controller.view;
    const [board, winning] = [controller.pile("board"), winningCards(controller)];
    const places = Array.from({ length: BOARD_CARDS }, (_, at) =>
      board[at]
        ? card(board[at], { "data-at": at, class: { dim: winning && !winning.includes(board[at]) } })
        : h("span.slot"),
    );
    const split = pots.length > 1 && pots.map(({ amount }, index) => `${index ? "Side" : "Main"} ${figure(amount)}`);
    return [
      h("div.pot", { "data-pile": "deck" }, pot > 0 && chips(pot, "Pot ")),
      h("div.board", { "data-pile": "board", role: "group", "aria-label": "Board" }, places),
      split && h("p.felt-text", null, split.join(" · ")),
      state?.tournament
        ? levelDisplay(controller, state.tournament)
        : !split && h("p.felt-text", null, `No limit · blinds ${blindsOf(options)}`),
    ];
  },

  seat(controller, seat) {
    const { bets, folded, all_in: allIn, actions, street, players, result: ended } = game(controller);
    const result = resultOf(controller);
    const won = result?.won[seat] ?? 0;
    const last = actions.findLast((action) => action[1] === seat && action[0] === street)?.[2];
    const display = {
      line: allIn[seat] && !ended ? "all in" : figure(controller.view.state?.chips[seat] ?? 0),
      out: street !== null && !controller.view.fresh && (folded[seat] || !players.includes(seat)),
      won: won > 0,
    };
    if (won) return { ...display, tag: tag(`Wins ${figure(won)}`, "good") };
    if (game(controller).waiting_for_big_blind?.includes(seat)) return { ...display, tag: tag("Waiting") };
    if (bets[seat]) return { ...display, tag: chips(bets[seat]) };
    return { ...display, tag: !ended && (last === "check" || last === "fold") && tag(labelOf(last)) };
  },

  status: (controller) =>
    game(controller).waiting_for_big_blind?.includes(controller.place)
      ? "You will be dealt in when the big blind reaches you."
      : undefined,

  stateChanges(before, after, name) {
    /** @type {number[][]} */
    const [old, now] = [before, after].map(({ state }) => state?.public.waiting_for_big_blind ?? []);
    const come = now.filter((seat) => !old.includes(seat) && after.people.some(({ place }) => place === seat));
    return come.map((seat) => `${does(name(seat), "wait")} for the big blind`);
  },

  prompt(controller) {
    const call = controller.legal.find(({ action }) => action === "call");
    if (game(controller).street === "showdown") return "Show your hand, or muck it?";
    return call ? `Your turn: ${figure(call.min ?? 0)} to call` : "Your turn";
  },

  controls: (controller) => [
    controller.legal.map(
      (legal) => ["bet", "raise"].includes(legal.action) && amountPicker(controller, legal, sizes(controller, legal)),
    ),
    controller.legal.map((legal) => {
      if (!["bet", "raise"].includes(legal.action))
        return actionButton(controller, legal, { main: ["check", "call"].includes(legal.action) });
      const amount = nearest(legal, controller.amount);
      const verb = amount === legal.max ? "All in" : legal.action === "bet" ? "Bet" : "Raise to";
      return actionButton(controller, legal, { label: `${verb} ${figure(amount)}` });
    }),
  ],

  result(controller) {
    const { result } = game(controller);
    const winners = result?.won.flatMap((won, seat) => {
      const shown = result.hands.find((each) => each.seat === seat);
      return won ? `${does(controller.name(seat), "win")} ${figure(won)}${shown ? ` with ${shown.name}` : ""}` : [];
    });
    return winners && listed(winners);
  },
};
