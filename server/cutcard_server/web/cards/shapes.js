// The outlines of suits and ranks. They are paths, so that cards look the same whatever fonts a device has.

import { h } from "../dom.js";

/** These paths are filled. Each is 100 units across and centred on the origin. @type {Record<string, string>} */
const SUIT_PATHS = {
  s: "M0-50C9-33 46-12 46 12C46 26 36 33 25 33C16 33 8 28 4 21C5 34 9 43 17 50H-17C-9 43-5 34-4 21C-8 28-16 33-25 33C-36 33-46 26-46 12C-46-12-9-33 0-50Z",
  h: "M0 48C-9 32-48 6-48-20C-48-37-37-46-25-46C-12-46-3-38 0-26C3-38 12-46 25-46C37-46 48-37 48-20C48 6 9 32 0 48Z",
  c: "M-12-7A23 23 0 1 1 12-7A23 23 0 1 1 4 19C5 33 9 43 17 50H-17C-9 43-5 33-4 19A23 23 0 1 1-12-7Z",
  d: "M0-52Q18-23 41 0Q18 23 0 52Q-18 23-41 0Q-18-23 0-52Z",
  star: "M0-50L13-16 49-15 21 8 30 43 0 23-30 43-21 8-49-15-13-16Z",
};

/** These paths are stroked. Each is 16 units wide and 24 high. @type {Record<string, string>} */
const RANK_PATHS = {
  2: "M1 6C1-2 15-2 15 6.5C15 12 3 17 1 24H15.5",
  3: "M1.5 0H14.5L7 9.5C18 8.5 18 24 8 24C4 24 2 22.5 1 20",
  4: "M12 24V0L0 17H16.5",
  5: "M14 0H3L2 11C8 6.5 15 9 15 16C15 26 3 26 1 20",
  6: "M13 1C5-2.5 1 4 1 16A7 7.5 0 1 0 1 15.9",
  7: "M1 0H15C10 7 6.5 15 6 24",
  8: "M8 10.5A5.8 5.25 0 1 1 8.01 10.5A7 6.75 0 1 1 8 10.5",
  9: "M3 23C11 26.5 15 20 15 8A7 7.5 0 1 0 15 8.1",
  T: "M-1 0V24M6 6A5.5 6 0 0 1 17 6V18A5.5 6 0 0 1 6 18Z",
  J: "M7 0H13V17C13 26 2 26 2 18",
  Q: "M1 7A7 7 0 0 1 15 7V17A7 7 0 0 1 1 17ZM8.5 17L16.5 25",
  K: "M2 0V24M15 0L2 14.5M7 10L15.5 24",
  A: "M0 24L8 0L16 24M3 17H13",
};

/** @param {string} suit @param {number} x @param {number} y @param {number} size @param {boolean} [inverted] */
export function pip(suit, x, y, size, inverted) {
  const transform = `translate(${x} ${y}) scale(${(inverted ? -size : size) / 100})`;
  return h("path.pip", { d: SUIT_PATHS[suit], transform });
}

/** @param {string} rank @param {number} x its middle @param {number} y its top @param {number} scale */
export function numeral(rank, x, y, scale) {
  return h("path.numeral", { d: RANK_PATHS[rank], transform: `translate(${x - 8 * scale} ${y}) scale(${scale})` });
}

/** A suit's symbol, to stand in text. @param {string} suit */
export function suitMark(suit) {
  return h(`svg.mark.suit-${suit}`, { viewBox: "0 0 100 100", "aria-hidden": true }, pip(suit, 50, 50, 96));
}
