// What a game's layout provides.

/** @import {Child} from "./dom.js" */
/** @import {Step, View} from "./client/protocol.js" */
/** @import {Room} from "./table/table_controller.js" */

/** @typedef {{type: string, steps?: Step[]} & Record<string, any>} TableEvent any event, those of later versions too */

/**
 * What a game shows at one seat.
 * @typedef {object} SeatLook
 * @property {Child} [line] under the name
 * @property {Child} [tag] on the felt before the seat
 * @property {Child} [cards] in place of the hand
 * @property {boolean} [out] no longer in the hand
 * @property {boolean} [won]
 */

/**
 * How one kind of table is drawn and played.
 * @typedef {object} Layout
 * @property {(room: Room) => Child} centre
 * @property {(room: Room, seat: number) => SeatLook} seat
 * @property {(room: Room) => Child} prompt on the viewer's turn; without a game, always
 * @property {(room: Room) => Child} controls likewise
 * @property {(room: Room) => Child} [result] between hands
 * @property {(room: Room) => Child} [corners]
 * @property {(room: Room) => Child} [panel] above the log
 * @property {(room: Room) => Child} [hand] in place of the viewer's hand
 * @property {(room: Room) => string[] | null} [winningCards]
 * @property {(room: Room, from: string, to: string) => void} [drop] cards were dragged between these piles
 * @property {(event: TableEvent, after: View) => number} [linger] how many ms an event should stay on show
 * @property {string} [order] how hands are sorted as they arrive
 * @property {boolean} [house] the top of the table is the dealer's, and there is no button
 */

export {};
