// The controls for showing cards after a hand, and for straddling.

/** @import {Child, TableController} from "/web/kit.js" */
import { button, cardInText, h } from "/web/kit.js";

/** @param {TableController} controller */
export function outOfTurn(controller) {
  const { hints } = controller;
  const unshown = hints.legal.find(({ action }) => action === "show")?.cards;
  const straddle = hints.legal.find(({ action }) => action.endsWith("straddle"))?.action;
  return [
    unshown && showButtons(controller, unshown),
    straddle &&
      button("Straddle", () => hints.act(straddle), {
        key: "straddle",
        class: { advance: true },
        title: "Post twice the big blind whenever you sit after it",
        "aria-pressed": straddle === "no_straddle",
      }),
  ];
}

/**
 * The button of a card that has been shown stays, so that no other moves under the finger.
 * @param {TableController} controller @param {string[]} unshown
 */
function showButtons({ hints, selection }, unshown) {
  const dealt = unshown.every((code) => selection.last.includes(code)) ? selection.last : unshown;
  /** @param {Child} label @param {string} action @param {string[]} cards */
  const shows = (label, action, cards) =>
    button([h("span.visually-hidden", "Show "), label], () => hints.act(action, { cards }), {
      key: `${action} ${cards}`,
      disabled: !unshown.includes(cards[0]),
    });
  return h(
    "div.showing.row",
    { role: "group", "aria-label": "Show your cards" },
    h("span", { "aria-hidden": true }, "Show"),
    dealt.map((code) => shows(cardInText(code), "show_one", [code])),
    dealt.length > 1 && shows(dealt.length > 2 ? "All" : "Both", "show", unshown),
  );
}
