// Sends the viewer's moves at a free table. A tap, a drag and a button that name the same pile do the same thing.

/** @import {TableController} from "../table/table_controller.js" */
import { kindOf } from "../table/recent_moves.js";
import { presetOf } from "./presets.js";

/** @param {TableController} controller @param {string} from @param {string} to @param {Record<string, unknown>} how */
export function move(controller, from, to, how) {
  controller.selection.picked.clear();
  controller.open(null);
  const at = to === controller.hand && from !== to ? "bottom" : undefined;
  return controller.send({ type: "move", from, to, at, ...how });
}

/**
 * Put cards on a pile or pass them to a hand. Cards that are passed face down wait in the pile `pass:SEAT`, where
 * their receiver does not see them until it picks them up.
 * @param {TableController} controller @param {string} from @param {string} to @param {Record<string, unknown>} which
 */
export function put(controller, from, to, which, down = false) {
  const passing = to.startsWith("hand:") && to !== controller.hand;
  const usuallyDown = presetOf(controller.view)?.faceDown?.includes(passing ? "pass" : kindOf(to));
  if (down || usuallyDown) {
    return move(controller, from, passing ? to.replace("hand", "pass") : to, { ...which, face: "down" });
  }
  // Elsewhere the dealer turns the cards as the pile's top card lies.
  return move(controller, from, to, { ...which, face: ["table", "discard"].includes(to) ? "up" : undefined });
}

/** The fields of a `move` that take a pile's top card. @param {TableController} controller @param {string} pile */
export function topCard(controller, pile) {
  const [top] = controller.pile(pile);
  return top ? { cards: [top] } : { count: 1 };
}

/** Move the picked cards, or a pile's top card. @param {TableController} controller @param {string} from @param {string} to */
export function drop(controller, from, to) {
  const which = from === controller.hand ? { cards: controller.selection.pickedCodes } : topCard(controller, from);
  put(controller, from, to, which);
}
