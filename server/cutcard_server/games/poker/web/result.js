// A hand's result in words: a line for each pot.

/** @import {TableController} from "/web/kit.js" */
import { capital, does, figure, h, listed } from "/web/kit.js";
import { game } from "./state.js";

/** @param {TableController} controller */
export function potsWon(controller) {
  const { result } = game(controller);
  const lines = result?.pots.map(({ name, amount, seats, hand, kicker }) => {
    const names = seats.map((seat) => controller.name(seat));
    const who = names.length > 1 ? `${listed(names).replace(/^you\b/, "You")} split` : does(names[0], "win");
    const how = [hand && ` with ${hand}`, kicker && `, ${kicker} kicker`];
    return h("span", name && h("b.gold", `${capital(name)}: `), `${who} ${figure(amount)}`, how, ". ");
  });
  return lines && h("span.pots-won", { class: { several: lines.length > 1 }, tabindex: lines.length > 2 && 0 }, lines);
}
