// The layouts of a game that has none of its own, and of a table with a referee.

/** @import {TableController} from "../table/table_controller.js" */
/** @import {Layout} from "../types.js" */
import { controls } from "../display/controls.js";
import * as displayed from "../display/layout.js";
import { drop } from "../display/parts.js";
import * as plain from "../display/plain.js";
import { gameText, sideName } from "../display/text.js";
import { h } from "../dom.js";
import { does } from "../table/naming.js";
import { form } from "../widgets.js";
import { figure, listed } from "../words.js";
import { aboutOf } from "./catalog.js";
import { takesCards } from "./picks.js";

/** A game need not give a display. @param {TableController} controller */
function drawing(controller) {
  return controller.view.state?.display ? displayed : plain;
}

/** Such as "You & ada win the game!" @param {TableController} controller @param {number[]} winners */
function winnersInWords(controller, winners) {
  if (winners.length === 1) return `${does(controller.name(winners[0]), "win")} the game!`;
  return `${sideName(controller, winners)} ${aboutOf(controller.view.game).teams ? "win" : "share"} the game!`;
}

/** @type {Layout} */
export const generic = {
  drop,
  controls,
  centre: (controller) => drawing(controller).centre(controller),
  seat: (controller, seat) => drawing(controller).seat(controller, seat),
  panel: (controller) => drawing(controller).panel(controller),
  corners: (controller) => controller.view.state?.display && displayed.corners(controller),

  prompt(controller) {
    const { prompt } = controller.view.state ?? {};
    if (prompt) return gameText(controller, prompt);
    return controller.legal.some(takesCards) ? "Your turn. Pick from your hand, or choose below." : "Your turn";
  },

  result(controller) {
    const { display, winnings, winners = [] } = controller.view.state ?? {};
    const status = display?.status && gameText(controller, display.status);
    if (winners.length) return [h("b.winners.good", winnersInWords(controller, winners)), " ", status];
    if (status) return status;
    // Beside a scoreboard, winnings are only a measure for programs.
    const gains = (display?.scoreboard ? [] : (winnings ?? [])).flatMap((won, seat) =>
      won > 0 ? `${does(controller.name(seat), "win")} ${figure(won)}` : [],
    );
    return listed(gains) || "The hand is over.";
  },
};

/** @type {Layout} */
export const refereed = {
  centre: plain.centre,
  seat: plain.seat,
  prompt: () => "A referee runs this table. Tell it your move, with any cards picked.",
  controls: (controller) =>
    form(
      "inline",
      async ({ action }, element) => {
        const cards = controller.selection.pickedCodes;
        if (await controller.send({ type: "act", action, cards: cards.length ? cards : undefined })) element.reset();
      },
      h("input", { name: "action", required: true, "aria-label": "Your move", placeholder: "play" }),
      h("button.button.primary", "Send"),
    ),
};
