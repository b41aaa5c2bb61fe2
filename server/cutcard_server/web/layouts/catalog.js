// The dealer's games, and what each says of itself. They are fetched once, as the page opens.

/** @import {HandOrder} from "../cards/names.js" */
/** @import {Client} from "../client/client.js" */
/** @import {GameListing, View} from "../client/protocol.js" */
/** @import {About, ActionText, OptionText} from "../display/types.js" */
import { BY_SUIT } from "../cards/names.js";

const RETRY_MS = 3000;

/** The fields that the dealer leaves out. @type {About} */
const USUAL = {
  summary: "",
  rules: [],
  cards: [],
  options: {},
  actions: {},
  usual_seats: 0,
  teams: 0,
  ends: false,
  ranks: BY_SUIT.ranks,
  by_suit: true,
  pause_s: 6,
  featured: false,
  layout: "",
};

/** The featured games come first. It is empty until `gamesLoaded` resolves. @type {GameListing[]} */
export let games = [];

/** @type {(value?: unknown) => void} */
let markLoaded;
export const gamesLoaded = new Promise((resolve) => {
  markLoaded = resolve;
});

/**
 * Call this before any other command. Replies come in order, so the games are then known before any table is.
 * @param {Client} client
 */
export async function loadGames(client) {
  try {
    const listed = (await client.send({ type: "games" })).games ?? [];
    games = [...listed.filter(({ about }) => about.featured), ...listed.filter(({ about }) => !about.featured)];
    markLoaded();
  } catch {
    setTimeout(() => loadGames(client), RETRY_MS);
  }
}

/** @param {string | null | undefined} name */
export function listingOf(name) {
  return games.find(({ game }) => game === name);
}

/** @param {string | null | undefined} game @returns {About} */
export function aboutOf(game) {
  return { ...USUAL, ...listingOf(game)?.about };
}

/** @param {string | null} game @param {string} action @returns {ActionText | undefined} */
export function actionText(game, action) {
  const { actions } = aboutOf(game);
  return Object.hasOwn(actions, action) ? actions[action] : undefined;
}

/** @param {string | null} game @param {string} option @returns {OptionText | undefined} */
export function optionText(game, option) {
  const { options } = aboutOf(game);
  return Object.hasOwn(options, option) ? options[option] : undefined;
}

/** How a hand is sorted at this table now. Without a game it is not. @param {View} view @returns {HandOrder | null} */
export function handOrder({ game, state }) {
  if (!game) return null;
  const { ranks, by_suit: bySuit } = aboutOf(game);
  const { trump, top_trumps: topTrumps } = state?.display ?? {};
  return { ranks, bySuit, trump, topTrumps };
}
