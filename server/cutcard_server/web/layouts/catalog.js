// The dealer's games, and what each says of itself. They are fetched once, as the page opens.

/** @import {HandOrder} from "../cards/names.js" */
/** @import {Client} from "../client/client.js" */
/** @import {GameListing, View} from "../client/protocol.js" */
/** @import {About} from "../display/types.js" */
import { BY_SUIT, SUITS } from "../cards/names.js";
import { pause } from "../client/pause.js";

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
  hints: false,
  layout: "",
  formats: [],
};

/** The featured games come first. It is empty until `gamesLoaded` resolves. @type {GameListing[]} */
export let games = [];

/** @type {Promise<void>} */
export let gamesLoaded;

/**
 * Call this before any other command. Replies come in order, so the games are then known before any table is.
 * @param {Client} client
 */
export function loadGames(client) {
  const load = async () => {
    const listed = (await client.send({ type: "games" })).games ?? [];
    games = [...listed.filter(({ about }) => about.featured), ...listed.filter(({ about }) => !about.featured)];
  };
  gamesLoaded = load().catch(() => pause(RETRY_MS).then(() => loadGames(client)));
  return gamesLoaded;
}

/** @param {string | null | undefined} name */
export function listingOf(name) {
  return games.find(({ game }) => game === name);
}

/** @param {string | null | undefined} game @returns {About} */
export function aboutOf(game) {
  return { ...USUAL, ...listingOf(game)?.about };
}

/** A game's words for an action or an option. @template T @param {Record<string, T>} texts @param {string} name */
export function textFor(texts, name) {
  return Object.hasOwn(texts, name) ? texts[name] : undefined;
}

/** The trump suit's letter, if the card is a trump though it shows another suit. @param {View} view @param {string | null} code */
export function otherSuitOf({ state }, code) {
  const { trump, top_trumps: tops = [] } = state?.display ?? {};
  return code && trump && tops.includes(code) && SUITS[code[1]] !== trump ? trump[0] : undefined;
}

/** How a hand is sorted at this table now. Without a game it is not. @param {View} view @returns {HandOrder | null} */
export function handOrder({ game, state }) {
  if (!game) return null;
  const { ranks, by_suit: bySuit } = aboutOf(game);
  const { trump, top_trumps: topTrumps } = state?.display ?? {};
  return { ranks, bySuit, trump, topTrumps, groups: state?.groups };
}
