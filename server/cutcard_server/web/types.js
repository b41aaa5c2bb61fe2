// What a game's layout provides.

/** @import {Child} from "./dom.js" */
/** @import {Step, View} from "./client/protocol.js" */
/** @import {TableController} from "./table/table_controller.js" */

/** @typedef {{type: string, steps?: Step[]} & Record<string, any>} TableEvent any event, those of later versions too */

/**
 * What a game shows at one seat.
 * @typedef {object} SeatDisplay
 * @property {Child} [line] under the name
 * @property {Child} [tag] on the felt before the seat
 * @property {Child} [cards] in place of the hand
 * @property {boolean} [out] no longer in the hand
 * @property {boolean} [won]
 */

/**
 * How one kind of table is drawn and played.
 * @typedef {object} Layout
 * @property {(controller: TableController) => Child} centre
 * @property {(controller: TableController, seat: number) => SeatDisplay} seat
 * @property {(controller: TableController) => Child} prompt on the viewer's turn; without a game, always
 * @property {(controller: TableController) => Child} controls likewise
 * @property {(controller: TableController) => Child} [result] between hands
 * @property {(controller: TableController) => Child} [corners]
 * @property {(controller: TableController) => Child} [panel] above the log
 * @property {(controller: TableController) => Child} [hand] in place of the viewer's hand
 * @property {(controller: TableController) => string[] | null} [winningCards]
 * @property {(controller: TableController, from: string, to: string) => void} [drop] cards were dragged between these piles
 * @property {(event: TableEvent, after: View) => number} [pauseAfter] how many ms an event should stay on show
 * @property {string} [order] how hands are sorted as they arrive
 * @property {boolean} [house] the top of the table is the dealer's, and there is no button
 */

export {};
