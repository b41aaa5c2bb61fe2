// Which cards a legal action takes: `count` of its `cards`, or one of its `sets`.

/** @import {Legal} from "../client/protocol.js" */

/** @param {Legal} legal */
export function takesCards({ cards, sets }) {
  return Boolean(cards ?? sets);
}

/** Every card that the action could take. @param {Legal} legal */
export function cardsIn({ cards, sets }) {
  return sets?.flat() ?? cards ?? [];
}

/** Whether the action never takes more than one card. @param {Legal} legal */
export function takesOneCard({ sets, count = 1 }) {
  return sets ? sets.every((set) => set.length === 1) : count === 1;
}

/** Whether the action takes exactly these cards, in any order. @param {Legal} legal @param {string[]} codes */
export function takes({ cards = [], sets, count = 1 }, codes) {
  if (sets) return sets.some((set) => set.length === codes.length && includesAll(set, codes));
  return codes.length === count && includesAll(cards, codes);
}

/** Whether the action takes these cards, alone or with more. @param {Legal} legal @param {string[]} codes */
export function takesAtLeast({ cards = [], sets, count = 1 }, codes) {
  return sets ? sets.some((set) => includesAll(set, codes)) : codes.length <= count && includesAll(cards, codes);
}

/**
 * The sets that cannot be picked whole, as they have cards outside the hand, and of which the rest is picked.
 * @param {Legal} legal @param {(string | null)[]} held @param {string[]} picked
 */
export function setsBeyond({ sets = [] }, held, picked) {
  return sets.filter((set) => {
    const own = set.filter((code) => held.includes(code));
    return own.length < set.length && (!own.length || takes({ action: "", sets: [own] }, picked));
  });
}

/** A pack may have several copies of a card, and each counts. @param {string[]} all @param {string[]} some */
function includesAll(all, some) {
  /** @param {string[]} codes @param {string} code */
  const copies = (codes, code) => codes.filter((each) => each === code).length;
  return some.every((code) => copies(some, code) <= copies(all, code));
}
