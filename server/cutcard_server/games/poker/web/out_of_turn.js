// The controls for showing cards after a hand, and for straddling.

/** @import {TableController} from "/web/kit.js" */
import { button, cardInText, h, spoken } from "/web/kit.js";

/** @param {TableController} controller */
export function outOfTurn({ hints }) {
  const cards = hints.legal.find(({ action }) => action === "show")?.cards;
  const straddle = hints.legal.find(({ action }) => action.endsWith("straddle"))?.action;
  /** @param {string} code */
  const one = (code) =>
    button(cardInText(code), () => hints.act("show_one", { cards: [code] }), {
      key: code,
      "aria-label": `Show ${spoken(code)}`,
    });
  const all = () => hints.act("show", { cards });
  return [
    cards &&
      h(
        "div.showing.row",
        { role: "group", "aria-label": "Show your cards" },
        h("span", "Show"),
        cards.map(one),
        cards.length > 1 && button(cards.length > 2 ? "All" : "Both", all, { "aria-label": "Show all your cards" }),
      ),
    straddle &&
      button("Straddle", () => hints.act(straddle), {
        key: "straddle",
        class: { advance: true },
        title: "Post twice the big blind whenever you sit after it",
        "aria-pressed": straddle === "no_straddle",
      }),
  ];
}
