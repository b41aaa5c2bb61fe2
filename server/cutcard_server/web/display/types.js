// The types of what a game says of itself and of its looks. protocol.md is the reference.

/** @typedef {boolean | number | string} OptionValue */

/**
 * @typedef {{label: string, help?: string, choices?: [OptionValue, string][], zero?: string, min?: number,
 *   max?: number, adjustable?: boolean}} OptionText
 * @typedef {{button?: string, does?: string, you?: string, logged?: boolean}} ActionText
 */

/**
 * @typedef {object} About
 * @property {string} summary
 * @property {string[]} rules
 * @property {string[]} cards
 * @property {Record<string, OptionText>} options
 * @property {Record<string, ActionText>} actions
 * @property {number} usual_seats
 * @property {number} teams
 * @property {boolean} ends
 * @property {string} ranks
 * @property {boolean} by_suit
 * @property {number} pause_s
 * @property {boolean} featured
 * @property {boolean} hints
 * @property {string} layout
 * @property {string[]} formats
 */

/**
 * @typedef {{type: "trick", seats: number[], pile?: string}} Trick
 * @typedef {{type: "pile", pile: string, label?: string, seat?: number, spread?: boolean, action?: string}} Pile
 * @typedef {{type: "row", label?: string, groups?: string[][], seat?: number, note?: string, by?: number[],
 *   captions?: string[], loose?: boolean}} Row
 * @typedef {{sides: number[][], rows: {label: string, values: (number | string)[]}[]}} Scoreboard
 */

/**
 * @typedef {object} Display
 * @property {(Trick | Pile | Row)[]} [centre]
 * @property {string} [status]
 * @property {Scoreboard} [scoreboard]
 * @property {{seat: number, text: string, tone?: string}[]} [labels]
 * @property {Row[]} [details]
 * @property {string} [trump]
 * @property {string[]} [top_trumps]
 * @property {{holes: number, front: number[], back: number[]}} [pegs]
 */

export {};
