// A game's own texts, with the players' names filled in and its cards and suits drawn.

/** @import {Child} from "../dom.js" */
/** @import {TableController} from "../table/table_controller.js" */
import { cardInText } from "../cards/card.js";
import { SUITS } from "../cards/names.js";
import { suitMark } from "../cards/shapes.js";
import { h } from "../dom.js";
import { nameOf } from "../table/naming.js";
import { capital } from "../words.js";

const SEAT_OR_CARD = /(\{\d+\}|(?<!\d)(?:10|[2-9TJQKA])[♠♥♣♦][.,:;?]?)/;

/** @type {Record<string, string>} */
const SUIT_SYMBOLS = { "♠": "s", "♥": "h", "♣": "c", "♦": "d" };

/**
 * The text is the same for everyone and may put a verb after a name, so the viewer too is called by name.
 * @param {TableController} controller @param {string | undefined} text @returns {Child[]}
 */
export function gameText({ view, leavers }, text = "") {
  return text.split(SEAT_OR_CARD).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part[0] !== "{") {
      const [, rank, suit, punctuation] = /(\w+)(.)(.*)/.exec(part) ?? [];
      return h("span.unbroken", cardInText(rank.replace("10", "T") + SUIT_SYMBOLS[suit]), punctuation);
    }
    const seat = Number(part.slice(1, -1));
    return seat < view.seats ? nameOf(view.people, -1, seat, leavers) : part;
  });
}

/** Such as "You & ada". @param {TableController} controller @param {number[]} seats */
export function sideName(controller, seats) {
  const others = seats.filter((seat) => seat !== controller.seat).map((seat) => controller.name(seat));
  return (others.length < seats.length ? ["You", ...others] : others).join(" & ");
}

/** A word after its mark, if it names a suit. @param {string} word @param {Child} shown @returns {Child} */
export function withSuitMark(word, shown = capital(word)) {
  return [Object.values(SUITS).includes(word) && suitMark(word[0]), shown];
}
