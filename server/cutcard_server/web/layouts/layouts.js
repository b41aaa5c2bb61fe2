// Picks the layout for a table.

import { controls, prompt } from "../free/controls.js";
import { centre, seat } from "../free/felt.js";
import { drop } from "../free/moves.js";
/** @import {View} from "../client/protocol.js" */
/** @import {Layout} from "../types.js" */
import { generic, refereed } from "./generic.js";
import { loadOwnLayout } from "./own_layouts.js";

/** Shown until the page knows how the game is drawn. @type {Layout} */
const blank = { centre: () => null, seat: () => ({}), prompt: () => "", controls: () => null, outOfTurn: () => null };

/** At a free table the players enforce the rules themselves. @type {Layout} */
const free = { centre, seat, prompt, controls, drop };

/** @type {Map<string, Layout>} */
const loaded = new Map();

/** @param {string | null} game */
export function layoutIfLoaded(game) {
  return loaded.get(game ?? "");
}

/** @param {View} view @returns {Layout} */
export function layoutOf(view) {
  if (view.game) return layoutIfLoaded(view.game) ?? blank;
  return view.referee ? refereed : free;
}

/** The game's own layout, with the generic one for all that it lacks. @param {string} game */
export async function loadLayout(game) {
  const own = await loadOwnLayout(game);
  const layout = loaded.get(game) ?? overGeneric(own);
  loaded.set(game, layout);
  return layout;
}

/** The generic layout supplies each part that the game's own lacks, or that throws. @param {Partial<Layout>} own */
function overGeneric(own) {
  const parts = Object.entries(own).map(([name, part]) => {
    if (typeof part !== "function") return [name, part];
    /** @param {unknown[]} args */
    const guarded = (...args) => {
      try {
        return Reflect.apply(part, own, args);
      } catch (error) {
        reportError(error);
        return Reflect.get(generic, name)?.(...args);
      }
    };
    return [name, guarded];
  });
  return /** @type {Layout} */ ({ ...generic, ...Object.fromEntries(parts) });
}
