// Picks the layout for a table.

/** @import {View} from "../client/protocol.js" */
/** @import {Layout} from "../types.js" */
import { blackjack } from "./blackjack.js";
import { free } from "./free.js";
import { generic, refereed } from "./generic.js";
import { holdem } from "./holdem.js";
import { pinochle } from "./pinochle.js";

const GAMES = new Map(Object.entries({ blackjack, holdem, pinochle }));

/** @param {View} view @returns {Layout} */
export function layoutOf(view) {
  if (view.game) return GAMES.get(view.game) ?? generic;
  return view.referee ? refereed : free;
}
