// A bot for any game, as a program that reads and writes JSON lines. It needs nothing but Node.
//
//     cutcard match holdem starter.js random

let won = 0;
let seed = 1;

/** A whole number below `limit`. Math.random takes no seed, so a match that used it could not be repeated. */
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** Pick one of the legal actions, with the least amount, the first cards or set, and the first choice. */
function choose(turn) {
  const legal = turn.legal[below(turn.legal.length)];
  return {
    action: legal.action,
    amount: legal.min,
    cards: legal.sets?.[0] ?? legal.cards?.slice(0, legal.count ?? 1),
    choice: legal.choices?.[0],
  };
}

/** Learn from a finished hand. It has everyone's `actions`, the `shown` cards and the `winnings`. */
function handOver(result) {
  won += result.winnings[result.seat];
}

function answer(message) {
  if (message.type === "start") seed = message.seed || 1;
  if (message.type === "turn") return choose(message);
  if (message.type === "hand_over") handOver(message);
  return {};
}

// `import()` works whether Node takes this file for a module or for a script.
import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    try {
      console.log(JSON.stringify(answer(JSON.parse(line)))); // Every line gets one answer.
    } catch (error) {
      console.log(JSON.stringify({ error: String(error) }));
    }
  });
});
