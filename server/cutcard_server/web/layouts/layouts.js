// Picks the layout for a table, and loads a game's own layout when it is first needed.

import { controls, prompt } from "../free/controls.js";
import { centre, seat } from "../free/felt.js";
import { drop } from "../free/moves.js";
/** @import {View} from "../client/protocol.js" */
/** @import {Layout} from "../types.js" */
import { aboutOf, gamesLoaded } from "./catalog.js";
import { generic, refereed } from "./generic.js";

/** A game whose own layout takes longer than this to arrive is drawn without it. */
const LOADING_MS = 15_000;

/** Shown until the page knows how the game is drawn. @type {Layout} */
const blank = { centre: () => null, seat: () => ({}), prompt: () => "", controls: () => null };

/** At a free table the players enforce the rules themselves. @type {Layout} */
const free = { centre, seat, prompt, controls, drop };

/** @type {Map<string, Promise<Layout>>} */
const requested = new Map();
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

/** The game's own layout, or the generic one if it has none that loads. @param {string} game */
export function loadLayout(game) {
  const load = async () => {
    await gamesLoaded;
    const found = await ownLayout(game);
    loaded.set(game, found);
    return found;
  };
  const layout = requested.get(game) ?? load();
  requested.set(game, layout);
  return layout;
}

/** @param {string} game @returns {Promise<Layout>} */
async function ownLayout(game) {
  const file = aboutOf(game).layout;
  if (!file) return generic;
  const address = new URL(`../games/${encodeURIComponent(game)}/${file}`, import.meta.url);
  const load = async () => {
    const own = (await import(address.href)).default;
    if (typeof own !== "object" || !own) throw new TypeError("its default export is no object");
    if (own.stylesheet) await addStylesheet(new URL(own.stylesheet, address));
    return overGeneric(own);
  };
  /** @type {Promise<never>} */
  const tooSlow = new Promise((_, reject) => setTimeout(reject, LOADING_MS, new Error("it took too long")));
  try {
    return await Promise.race([load(), tooSlow]);
  } catch (error) {
    console.error(`The layout of ${game} is not used.`, error);
    return generic;
  }
}

/** @param {URL} address */
function addStylesheet(address) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${address} did not load`));
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: address, onload, onerror });
    document.head.append(link);
  });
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
