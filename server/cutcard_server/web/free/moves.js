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
 * @param {string} [asked] "up" or "down", if the viewer has said which
 */
export function put(controller, from, to, which, asked) {
  const passing = to.startsWith("hand:") && to !== controller.hand;
  const face = asked || usualFace(controller, passing ? "pass" : to);
  return move(controller, from, passing && face === "down" ? to.replace("hand", "pass") : to, { ...which, face });
}

/**
 * Without a face, the dealer lays cards as the pile's top card lies, and turns none up on an empty pile.
 * @param {TableController} controller @param {string} pile
 */
function usualFace({ view }, pile) {
  if (presetOf(view)?.faceDown?.includes(kindOf(pile))) return "down";
  return ["table", "discard"].includes(pile) ? "up" : undefined;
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
