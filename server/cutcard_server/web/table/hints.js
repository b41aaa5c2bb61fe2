// Asks the dealer what the viewer's cards amount to, and what it may do out of turn, whenever that may have changed.

/** @import {Legal, View} from "../client/protocol.js" */
/** @import {TableController} from "./table_controller.js" */
import { cardInText } from "../cards/card.js";
import { pause } from "../client/pause.js";
import { h } from "../dom.js";
import { takesFromHand } from "../layouts/actions.js";
import { aboutOf, textFor } from "../layouts/catalog.js";
import { actionNames, formsMeant } from "../layouts/forms.js";
import { setsBeyond, takes, takesCards } from "../layouts/picks.js";
import { button } from "../widgets.js";
import { labelOf } from "../words.js";

const RETRY_MS = 2000;

export class Hints {
  /** Such as "You have a pair of kings". */
  text = "";
  /** The cards that it means. @type {string[]} */
  cards = [];
  /** The actions out of turn. @type {Legal[]} */
  legal = [];
  #asked = "";
  #controller;

  /** @param {TableController} controller */
  constructor(controller) {
    this.#controller = controller;
  }

  update() {
    const { view, seat, online, dealing } = this.#controller;
    if (seat === null || !aboutOf(view.game).hints) return;
    const position = dealing || !online ? "" : positionOf(view);
    if (position === this.#asked) return;
    // A hint that still holds stays until the next one comes, so that it does not flicker.
    if (!areInSight(this.cards, view)) [this.text, this.cards] = ["", []];
    this.legal = this.legal.filter((legal) => !takesCards(legal) || (position && view.state?.to_act === null));
    this.#asked = position;
    if (position) this.#ask(position);
  }

  /** @param {string} action @param {{amount?: number, cards?: string[], choice?: string}} [details] */
  async act(action, details) {
    await this.#controller.send({ type: "act", action, ...details });
    await this.#ask(this.#asked);
  }

  /** @param {string} position */
  async #ask(position) {
    const controller = this.#controller;
    const reply = await controller.request({ type: "hint" }).catch(() => null);
    if (position !== this.#asked) return;
    if (!reply) {
      await pause(RETRY_MS);
      if (position === this.#asked) this.#asked = "";
    } else {
      // The dealer may be ahead of the cards that are still moving here, and the hint must not give those away.
      const { text = "", cards = [] } = reply.hint ?? {};
      if (areInSight(cards, controller.view)) [this.text, this.cards] = [text, cards];
      const isAhead = (controller.view.state?.turn ?? 0) !== controller.latestTurn;
      this.legal = (reply.legal ?? []).filter((legal) => !(takesCards(legal) && isAhead));
    }
    controller.draw();
  }
}

/** Text that changes with the cards in sight, the hand, its end, and the options. @param {View} view */
function positionOf({ piles, shown, state, options }) {
  return JSON.stringify([
    Object.values(piles).flat().filter(Boolean),
    shown,
    state?.hand,
    state?.to_act === null && state.turn,
    options,
  ]);
}

/** @param {string[]} cards @param {View} view */
function areInSight(cards, { piles }) {
  const inSight = Object.values(piles).flat();
  return cards.every((code) => inSight.includes(code));
}

/** The hint, and if it means only some of the viewer's cards, which. @param {TableController} controller */
export function hintLine({ view, hints, selection }) {
  if (!aboutOf(view.game).hints) return null;
  const meant = selection.cards.filter(({ code }) => hints.cards.includes(code));
  const some = meant.length > 0 && meant.length < selection.cards.length;
  return h(
    "p.hint.clipped",
    { "aria-live": "polite" },
    hints.text,
    some && [" ", meant.map(({ code }) => cardInText(code))],
  );
}

/**
 * A button for each action out of turn, or for each card or choice where it takes one. A set is picked from the hand.
 * @param {TableController} controller
 */
export function outOfTurnButtons(controller) {
  const { hints, view } = controller;
  const withSets = hints.legal.filter(({ sets }) => sets);
  const meant = actionNames(withSets).flatMap((action) => formsMeant(controller, action, withSets).slice(0, 1));
  return [...hints.legal.filter(({ sets }) => !sets), ...meant].map((legal) => {
    const { action, min: amount, choices } = legal;
    const label = textFor(aboutOf(view.game).actions, action)?.button || labelOf(action);
    return waysToTake(controller, legal).map(({ cards, named }) =>
      (choices ?? [undefined]).map((choice) => {
        const act = () => hints.act(action, { amount, cards, choice });
        const words = [label, named && [" ", named.map(cardInText)], choice && ` ${choice}`];
        const disabled = Boolean(legal.sets && cards && !takes(legal, cards));
        return button(words, act, { key: `${action} ${legal.sets ? named : cards} ${choice}`, disabled });
      }),
    );
  });
}

/**
 * For each button of an action out of turn, the cards that it sends and those that it shows.
 * @param {TableController} controller @param {Legal} legal @returns {{cards?: string[], named?: string[]}[]}
 */
function waysToTake(controller, legal) {
  const { cards, count = 1, sets } = legal;
  if (!sets) {
    return cards && count === 1
      ? cards.map((code) => ({ cards: [code], named: [code] }))
      : [{ cards: cards?.slice(0, count) }];
  }
  const [held, picked] = [controller.pile(controller.hand), controller.selection.pickedCodes];
  const beyond = setsBeyond(legal, held, picked).map((set) => ({ cards: set, named: set }));
  return takesFromHand(controller, legal) ? [{ cards: picked }, ...beyond] : beyond;
}
