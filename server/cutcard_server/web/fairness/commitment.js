// The arithmetic of the checkable shuffle, exactly as the protocol specifies it.

import { sha256, shake256 } from "./hashes.js";

/** @import { SeatCut } from "../client/protocol.js" */

export const CUT_BYTES = 16;
const SALT_BYTES = 16;
const HASH_BYTES = 32;
const WORDS = 2 ** 32;

/** Thrown when something that the dealer sent cannot be true. */
export class ProofViolation extends Error {}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {number} bytes */
export function randomHex(bytes) {
  return toHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** @param {string} text @param {number} length */
function fromHex(text, length) {
  if (text.length !== 2 * length || /[^0-9a-f]/i.test(text)) {
    throw new ProofViolation(`a hash, salt or cut is not ${2 * length} hex digits`);
  }
  return Array.from({ length }, (_, index) => Number.parseInt(text.slice(2 * index, 2 * index + 2), 16));
}

/** @param {string} purpose @param {number[]} bytes */
function labelled(purpose, bytes) {
  return Uint8Array.from([...new TextEncoder().encode(`cutcard.v1.${purpose}`), ...bytes]);
}

/** @param {string} root @param {SeatCut[]} cuts */
function published(root, cuts) {
  return [...fromHex(root, HASH_BYTES), ...cuts.flatMap(({ seat, cut }) => [seat, ...fromHex(cut, CUT_BYTES)])];
}

/** The hash that hides a position's index until the position is opened. @param {number} index @param {string} salt */
export function positionHash(index, salt) {
  return toHex(sha256(labelled("position", [index >> 8, index & 0xff, ...fromHex(salt, SALT_BYTES)])));
}

/** The one hash that the dealer publishes ahead of a shuffle. @param {string[]} hashes */
export function rootOf(hashes) {
  const bytes = hashes.flatMap((hash) => fromHex(hash, HASH_BYTES));
  return toHex(sha256(labelled("root", bytes)));
}

/** The hash that binds a seat to a cut without giving it away. @param {string} cut */
export function pledgeOf(cut) {
  return toHex(sha256(labelled("pledge", fromHex(cut, CUT_BYTES))));
}

/** A hash as `toHex` writes it. @param {string} text */
export function plainHash(text) {
  return toHex(Uint8Array.from(fromHex(text, HASH_BYTES)));
}

/** The order in which the positions are read. @param {string} root @param {SeatCut[]} cuts @param {number} size */
export function cutOrder(root, cuts, size) {
  return permutation(size, shake256(labelled("cuts", published(root, cuts))));
}

/** Fisher-Yates, without modulo bias. @param {number} size @param {(count: number) => Uint8Array} random */
export function permutation(size, random) {
  const order = Array.from({ length: size }, (_, index) => index);
  for (let last = size - 1; last > 0; ) {
    const word = new DataView(random(4).buffer).getUint32(0);
    if (word >= WORDS - (WORDS % (last + 1))) continue;
    const other = word % (last + 1);
    [order[last], order[other]] = [order[other], order[last]];
    last -= 1;
  }
  return order;
}

/** A short name for a root and its cuts, for players to compare aloud. @param {string} root @param {SeatCut[]} cuts */
export function fingerprint(root, cuts) {
  const hash = sha256(labelled("fingerprint", published(root, cuts)));
  return toHex(hash.slice(0, 10)).replace(/.{4}(?!$)/g, "$&-");
}
