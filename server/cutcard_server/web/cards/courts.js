// The drawings of the king, queen, jack and joker. Each is the upper half of the figure, on a card of 100 by 140 units.

import { h } from "../dom.js";

/** @typedef {[paint: string, path: string]} Part */

/** @type {Part[]} */
const ROBE = [
  ["robe", "M26 70V65C28 58 36 55 43 53H57C64 55 72 58 74 65V70Z"],
  ["gold", "M37 55L43 53 50 63 57 53 63 55 53 70H47Z"],
  ["trim", "M31 64v3M35.5 61v6M64.5 61v6M69 64v3"],
];

/** @type {Part[]} */
const FACE = [
  ["skin", "M41.5 33H58.5V43C58.5 50 54 54 50 54S41.5 50 41.5 43Z"],
  ["line", "M44.5 40h3M52.5 40h3M50 41.5v3.5"],
];

/** @type {Record<string, Part[]>} */
const FIGURES = {
  K: [
    ["grey", "M40 32C36 40 38 46 35 51Q39 55 44 52H56Q61 55 65 51C62 46 64 40 60 32Z"],
    ...ROBE,
    ...FACE,
    ["grey", "M41.5 45Q46 49 50 46.5Q54 49 58.5 45C59 54 54 59 50 62C46 59 41 54 41.5 45Z"],
    ["line", "M48 51h4"],
    ["gold", "M39.5 34L36 19 44 26 50 16 56 26 64 19 60.5 34Z"],
    ["robe", "M39 31H61L60.2 35H39.8Z"],
  ],
  Q: [
    ["hair", "M50 28C37 28 37 40 36 47S31 56 34 59H66C69 56 65 54 64 47S63 28 50 28Z"],
    ...ROBE,
    ["skin", "M46 51H54L55 56 50 63 45 56Z"],
    ...FACE,
    ["hair", "M50 32C48 37 44 38 40.5 39V31H59.5V39C56 38 52 37 50 32Z"],
    ["lips", "M47.5 48.5Q50 47.2 52.5 48.5Q50 51.5 47.5 48.5Z"],
    ["gold", "M41 32L38 22Q43 28 45 23Q48 25 50 18Q52 25 55 23Q57 28 62 22L59 32Q50 29 41 32Z"],
  ],
  J: [
    ["gold", "M40 33C37 40 37 44 38 49Q41 51 44 49H56Q59 51 62 49C63 44 63 40 60 33Z"],
    ...ROBE,
    ...FACE,
    ["line", "M47.5 49Q50 50.5 52.5 49"],
    ["gold", "M54 27C55 19 63 15 71 17C68 23 63 28 54 27Z"],
    ["robe", "M40 35C31 30 39 23 50 23S68 29 60 35Z"],
    ["gold", "M40 32.5H60V36H40Z"],
  ],
  X: [
    ...ROBE,
    ...FACE,
    ["line", "M46 47.5Q50 52 54 47.5"],
    ["robe", "M41 36C40 29 35 28 31 32C31 21 43 21 50 31C57 21 69 21 69 32C65 28 60 29 59 36Z"],
    ["gold", "M44 36Q45 24 50 17Q55 24 56 36ZM31 32a2.4 2.4 0 1 0 .1 0M69 32a2.4 2.4 0 1 0 .1 0"],
  ],
};

/** @param {string} rank @returns the framed, two-way picture, or null for a rank without one */
export function court(rank) {
  const half = FIGURES[rank]?.map(([paint, d]) => h(`path.${paint}`, { d }));
  if (!half) return null;
  return h(
    "g.court",
    h("rect.frame", { x: 26, y: 12, width: 48, height: 116, rx: 3 }),
    h("g", half),
    h("g", { transform: "rotate(180 50 70)" }, half),
    h("path.gold", { d: "M26 68H74V72H26Z" }),
  );
}
