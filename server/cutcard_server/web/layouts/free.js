// The layout of the free table, where the players enforce the rules themselves. Its parts are in `../free/`.

/** @import {Layout} from "../types.js" */
import { controls, prompt } from "../free/controls.js";
import { centre, seatTags } from "../free/felt.js";
import { drop } from "../free/moves.js";
import { counted } from "../words.js";

/** @type {Layout} */
export const free = {
  drop,
  centre,
  seat: (controller, seat) => ({
    line: counted(controller.pile(`hand:${seat}`).length, "card"),
    tag: seatTags(controller, seat),
  }),
  prompt,
  controls,
};
