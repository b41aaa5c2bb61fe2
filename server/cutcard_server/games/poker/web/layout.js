// Poker: the board, pots, bets and their sizes.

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
  nearest,
  tag,
} from "/web/kit.js";
import { advanceButtons, callLabel, followAdvance, reacting } from "./advance.js";
import { levelDisplay, optionWords, stakesOf } from "./blinds.js";
import { form } from "./form.js";
import { updateInterim } from "./interim.js";
import { outOfTurn } from "./out_of_turn.js";
import { potsWon } from "./result.js";
import { game, resultOf } from "./state.js";

const BOARD_CARDS = 5;
const SIDE_POTS_LISTED = 2;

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
  const most = legal.max ?? 0;
  /** @type {[string, number][]} */
  const usual = [
    ["½ pot", high + called / 2],
    ["Pot", high + called],
  ];
  if (isAllIn(controller, most)) return [...usual, ["All in", most]];
  return controller.view.options.limit === "pot" ? [usual[0], ["Pot", most]] : [...usual, ["Most", most]];
}

/** Whether a bet or a raise to this amount takes all the viewer's chips. @param {TableController} controller @param {number} amount */
function isAllIn(controller, amount) {
  return amount === game(controller).bets[controller.place] + (controller.view.state?.chips[controller.place] ?? 0);
}

/** @param {{amount: number}[]} pots */
function potSizes([main, ...sides]) {
  const together = sides.reduce((sum, { amount }) => sum + amount, 0);
  const rest =
    sides.length > SIDE_POTS_LISTED
      ? [`${sides.length} side pots ${figure(together)}`]
      : sides.map(({ amount }) => `Side ${figure(amount)}`);
  return [`Main ${figure(main.amount)}`, ...rest].join(" · ");
}

/** @param {Legal} legal */
function isWager({ action }) {
  return action === "bet" || action === "raise";
}

/** @param {TableController} controller @param {Legal} legal */
function labelFor(controller, legal) {
  if (!isWager(legal)) return legal.action === "call" ? callLabel(controller, legal.min ?? 0) : labelOf(legal.action);
  const amount = nearest(legal, controller.amount);
  return `${isAllIn(controller, amount) ? "All in" : legal.action === "bet" ? "Bet" : "Raise to"} ${figure(amount)}`;
}

/** Whether the cards of a finished hand have been gathered, so that its state describes nothing on the table.
 * @param {TableController} controller */
function isCleared(controller) {
  return Boolean(game(controller).result) && !resultOf(controller);
}

/** @type {Layout} */
export default {
  stylesheet: "layout.css",
  form,
  optionWords,
  panel: undefined,
  winningCards,
  result: potsWon,
  holdsResult: true,
  updateInterim,
  whileWaiting: advanceButtons,
  outOfTurn,
  afterDraw: followAdvance,
  summary: ({ state }) => (state?.public.pot ? `Pot ${figure(state.public.pot)}` : ""),
  downloads: [
    {
      label: "Download PHH",
      note: "PHH is a text format for programs.",
      ending: "phhs",
      format: "phh",
    },
    {
      label: "Download for trackers",
      note: "Trackers read PokerStars’ format.",
      ending: "txt",
      format: "pokerstars",
    },
  ],

  /** A folded or beaten hand stays in sight, dimmed, to be compared with the winner's. */
  hand(controller) {
    if (isCleared(controller) || !game(controller).folded[controller.place]) return hand(controller);
    const shown = controller.pile(controller.hand);
    const cards = controller.selection.last.map((code) => card(code, { class: { dim: !shown.includes(code) } }));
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
    const split = pots.length > 1 && potSizes(pots);
    return [
      h("div.pot.centred", { "data-pile": "deck" }, pot > 0 && chips(pot, "Pot ")),
      h("div.board", { "data-pile": "board", role: "group", "aria-label": "Board" }, places),
      split && h("p.felt-text", split),
      state?.tournament ? levelDisplay(controller, state.tournament) : !split && h("p.felt-text", stakesOf(options)),
    ];
  },

  seat(controller, seat) {
    const { bets, folded, all_in: allIn, actions, street, players, result: ended } = game(controller);
    const result = resultOf(controller);
    const won = result?.won[seat] ?? 0;
    const last = actions.findLast((action) => action[1] === seat && action[0] === street)?.[2];
    const display = {
      line: allIn[seat] && !ended ? "all in" : figure(controller.view.state?.chips[seat] ?? 0),
      out: street !== null && !isCleared(controller) && (folded[seat] || !players.includes(seat)),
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
    if (!call) return "Your turn";
    const allIn = call.min === controller.view.state?.chips[controller.place];
    return `Your turn: ${figure(call.min ?? 0)} to call${allIn ? ", all in" : ""}`;
  },

  controls: (controller) => [
    controller.legal.map((legal) => isWager(legal) && amountPicker(controller, legal, sizes(controller, legal))),
    controller.legal.map((legal) => {
      const main = ["check", "call"].includes(legal.action);
      const waits = { "aria-disabled": reacting.has(controller) || null };
      return actionButton(controller, legal, { main, label: labelFor(controller, legal), ...waits });
    }),
  ],
};
