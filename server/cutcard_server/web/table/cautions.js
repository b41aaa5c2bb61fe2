// What a guest should know before playing at a table: who can see or choose the cards.

/** @import {View} from "../client/protocol.js" */

/** A sentence for each. An ordinary table has none. @param {Partial<View>} table its view or its listing */
export function cautionsOf({ seeded, practice, referee, audit, game }) {
  const stacked = game ? "Practice table: no shuffle is proved." : "Practice table: the deck can be stacked.";
  return [
    seeded ? "The host chose the seed, and can know every card." : practice && stacked,
    referee && "The referee sees every hand.",
    audit === "full" && "Every card is shown after its round, even a folded hand.",
  ].filter((sentence) => typeof sentence === "string");
}
