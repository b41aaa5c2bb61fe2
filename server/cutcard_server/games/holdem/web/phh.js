// Writes the finished hands of a record in the Poker Hand History format, exactly as `cutcard export` does.

/** @import {Entry, GameState, View} from "/web/client/protocol.js" */
/** @import {Public} from "./state.js" */
import { withFoldsInTurn } from "./phh_leavers.js";

/** @type {Record<string, string>} */
const VERBS = { fold: "f", check: "cc", call: "cc", bet: "cbr", raise: "cbr" };

/** A hand that began before the record does is left out. */
export function phhWriter() {
  /** @type {Hand | null} */
  let hand = null;
  let [latest, written] = [0, 0];
  /** @type {number[]} */
  const leftOut = [];
  return {
    /** @param {Entry} entry @param {View} view the table after that entry */
    follow(entry, view) {
      const { state } = view;
      if (!state) return "";
      if (entry.type === "start") [hand, latest] = [null, state.hand];
      if (entry.type === "acted") hand?.act(entry);
      if (entry.type !== "state_changed") return "";
      if (state.hand > latest) [hand, latest] = [new Hand(view, state), state.hand];
      if (state.to_act === null && !state.winnings) hand = null; // It was called off.
      if (!hand) return "";
      hand.noteLeavers(state);
      if (!state.winnings) {
        if (state.public.street !== "showdown") hand.dealBoard(view);
        return "";
      }
      const history = hand.history(view, state, state.winnings);
      hand = null;
      if (history) written++;
      else leftOut.push(state.hand);
      return history;
    },

    remark() {
      if (!leftOut.length) return written ? "" : "No hand has been finished since you came.";
      return `Left out, because the format cannot express how a player left: hand ${leftOut.join(", ")}.`;
    },
  };
}

class Hand {
  /** @type {string[]} */
  #lines = [];
  #boardDealt = 0;
  /** @type {Set<number>} */
  #folded = new Set();
  /** For each player who folded by leaving, how many lines came before that. @type {Map<number, number>} */
  #leftAt = new Map();
  #seats;
  #names;
  #holes;
  #stacks;
  #forced;

  /** @param {View} view @param {GameState} first */
  constructor(view, first) {
    const shared = /** @type {Public} */ (first.public);
    this.#seats = shared.players;
    this.#names = this.#seats.map((seat) => view.people.find(({ place }) => place === seat)?.name ?? "");
    this.#holes = this.#seats.map((seat) => written(view.piles[`hand:${seat}`]));
    this.#forced = forcedBets(view.options, shared);
    /** @param {number} seat */
    const posted = (seat) => shared.actions.reduce((sum, [, by, , amount]) => sum + (by === seat ? amount : 0), 0);
    this.#stacks = this.#seats.map(
      (seat) => first.chips[seat] + (first.winnings ? -first.winnings[seat] : posted(seat)),
    );
  }

  /** @param {{by?: number, action?: string, amount?: number}} acted */
  act({ by, action = "", amount }) {
    const verb = VERBS[action];
    if (by === undefined || !verb) return;
    this.#lines.push(`p${this.#seats.indexOf(by) + 1} ${verb}${verb === "cbr" ? ` ${amount}` : ""}`);
    if (verb === "f") this.#folded.add(by);
  }

  /** A leaver's fold is in the state's list of actions, and has no `acted` event. @param {GameState} state */
  noteLeavers(state) {
    for (const [, seat, action] of state.public.actions) {
      if (action !== "fold" || this.#folded.has(seat)) continue;
      this.#folded.add(seat);
      this.#leftAt.set(this.#seats.indexOf(seat), this.#lines.length);
    }
  }

  /** @param {View} view */
  dealBoard({ piles: { board = [] } }) {
    while (this.#boardDealt < board.length) {
      const upTo = Math.max(3, this.#boardDealt + 1);
      this.#lines.push(`d db ${written(board.slice(this.#boardDealt, upTo))}`);
      this.#boardDealt = upTo;
    }
  }

  /** The finished hand, or "" if the format cannot express it. @param {View} view @param {GameState} state @param {number[]} winnings */
  history(view, state, winnings) {
    for (const [, seat, action] of state.public.actions) {
      const player = this.#seats.indexOf(seat);
      if (action === "show") this.#holes[player] = written(view.piles[`hand:${seat}`]);
      if (action === "show") this.#lines.push(`p${player + 1} sm ${this.#holes[player]}`);
      if (action === "muck") this.#lines.push(`p${player + 1} sm`);
    }
    this.dealBoard(view);
    const lines = this.#leftAt.size
      ? withFoldsInTurn(this.#lines, this.#leftAt, this.#stacks, this.#forced)
      : this.#lines;
    if (!lines) return "";
    const fields = {
      variant: "NT",
      ...this.#forced,
      starting_stacks: this.#stacks,
      actions: [...this.#holes.map((cards, player) => `d dh p${player + 1} ${cards}`), ...lines],
      hand: state.hand,
      seats: this.#seats.map((seat) => seat + 1),
      seat_count: view.seats,
      players: this.#names,
      finishing_stacks: this.#seats.map((seat, player) => this.#stacks[player] + winnings[seat]),
    };
    return `[${state.hand}]\n${Object.entries(fields)
      .map(([name, value]) => `${name} = ${toml(value)}\n`)
      .join("")}\n`;
  }
}

/** These values are the same in JSON as in TOML. @param {unknown} value @returns {string} */
function toml(value) {
  return Array.isArray(value) ? `[${value.map(toml).join(", ")}]` : JSON.stringify(value);
}

/** @param {(string | null)[]} cards */
function written(cards) {
  return cards.map((code) => code ?? "??").join("");
}

/** @param {Record<string, any>} options @param {Public} shared */
function forcedBets(options, { players, small_blind_seat: small, big_blind_seat: big, actions }) {
  /** A blind posted out of turn is written as a negative one, as PokerKit does. @param {number} seat */
  const blind = (seat) => {
    if (actions.some(([, by, action]) => by === seat && action === "missed_blind")) return -options.big_blind;
    return seat === big ? options.big_blind : seat === small ? options.small_blind : 0;
  };
  /** The format posts antes first, so a big blind's is what was left for it after the blind. @param {number} seat */
  const paid = (seat) => actions.find(([, by, action]) => by === seat && action === "ante")?.[3] ?? 0;
  const listed = players.length === 2 ? [players[1], players[0]] : players;
  return {
    ante_trimming_status: options.ante > 0,
    antes: listed.map((seat) => options.ante || paid(seat)),
    blinds_or_straddles: listed.map(blind),
    min_bet: options.big_blind,
  };
}
