// The types that a game's layout implements.

/** @import {Child} from "./dom.js" */
/** @import {Entry, GameState, Step, View} from "./client/protocol.js" */
/** @import {TableController} from "./table/table_controller.js" */

/** @typedef {{type: string, steps?: Step[]} & Record<string, any>} TableEvent Any event, even an unknown one. */

/**
 * What a game shows at one seat.
 * @typedef {object} SeatDisplay
 * @property {Child} [line] The text under the player's name.
 * @property {Child} [tag] What lies on the felt in front of the seat.
 * @property {Child} [cards] Drawn instead of the seat's hand.
 * @property {boolean} [out] Whether the seat is out of the current hand.
 * @property {boolean} [won]
 */

/**
 * What a game adds to the form for a new table.
 * @typedef {object} GameForm
 * @property {string[]} [hidden] The options that get no generated field.
 * @property {(draw: () => void) => Child} [above] Fields under the list of games.
 * @property {() => Child} [fields] More fields among the table's options.
 * @property {() => boolean} [fixedBuyIn] Whether everyone starts with the same chips.
 * @property {(fields: Record<string, string>) => Record<string, any>} [options] The options that its own fields make.
 * @property {(options: Record<string, any>) => string} [problem] What is wrong with these options, or "".
 */

/**
 * A format in which the record can be saved: one that the dealer writes, or else a `writer`. That one's `follow` gets
 * each entry with the table after it, and returns the text to add to the file. Its `remark` is shown at the end.
 * @typedef {object} Download
 * @property {string} label
 * @property {string} [note] What the format is, for those who do not know it.
 * @property {string} ending
 * @property {string} [format] It is offered only if it is one of the game's `formats`.
 * @property {() => {follow: (entry: Entry, view: View) => string, remark?: () => string}} [writer]
 */

/**
 * How one kind of table is drawn and played.
 * @typedef {object} Layout
 * @property {(controller: TableController) => Child} centre
 * @property {(controller: TableController, seat: number) => SeatDisplay} seat
 * @property {(controller: TableController) => Child} prompt Shown on the viewer's turn, or always if there is no game.
 * @property {(controller: TableController) => Child} controls Shown whenever the prompt is.
 * @property {(controller: TableController) => Child} [result] Shown between hands.
 * @property {(controller: TableController) => Child} [corners]
 * @property {(controller: TableController) => Child} [panel] Shown above the log.
 * @property {(controller: TableController) => Child} [hand] Drawn instead of the viewer's hand.
 * @property {(controller: TableController) => string[] | null} [winningCards]
 * @property {(controller: TableController, from: string, to: string) => void} [drop] Called when cards are
 *   dragged from one pile to another.
 * @property {(event: TableEvent, after: View) => number} [pauseAfter] How many ms to wait after an event's animation.
 * @property {(state: GameState, event: TableEvent) => void} [updateInterim] Changes a copy of the last state by each
 *   event that follows it. The copy is displayed until the next state, which comes after an action's cards have moved.
 * @property {(controller: TableController) => Child} [whileWaiting] Controls shown while it is another seat's turn.
 * @property {(controller: TableController) => Child} [outOfTurn] Controls for the actions in `controller.hints.legal`.
 * @property {(controller: TableController) => string | undefined} [status] Why the viewer is not in this hand.
 * @property {(controller: TableController) => void} [afterDraw]
 * @property {(before: View, after: View, name: (place: number) => string) => string[]} [stateChanges] Lines for the
 *   log about a new state.
 * @property {(name: string, options: Record<string, any>) => string | undefined} [optionWords] An option in the log.
 * @property {(pile: string, name: (place: number) => string) => string | undefined} [pileName] Who is dealt to, when
 *   cards go to this pile.
 * @property {boolean} [holdsResult] Whether `result` says all that a hand's result announcements do. The page then
 *   shows it at once, for the time that their pauses add.
 * @property {string} [roundEnds] When the first shuffle can be checked, if that is not after the first hand.
 * @property {(view: View) => string} [summary] A few words above the cards of an earlier hand.
 * @property {Download[]} [downloads]
 * @property {GameForm} [form]
 * @property {string} [stylesheet] A file beside the layout's module.
 * @property {boolean} [house] Whether the house sits at the top of the table. If so, no button is drawn.
 */

export {};
