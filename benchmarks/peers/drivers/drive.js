// The load driver: `node drive.js CONTENDER URL` obeys one order a line, and answers each with its counts in JSON.
//
//   seat N   bring the tables up to N, each having dealt one hand
//   play     start every table playing
//   count    only answer
//   stop     let each table finish what it has begun
//
// It ends when its input does.

import { createInterface } from "node:readline";
import { HoldemTable } from "./holdem-table.js";
import { Table, fail } from "./table.js";

const SEATING_AT_ONCE = 10;
const SILENCE_MS = 20_000;

const CONTENDERS = {
  "cutcard-holdem": async () => (await import("./cutcard.js")).openHoldem,
  "colyseus-holdem": async () => (await import("./colyseus.js")).openHoldem,
  "colyseus-stored-holdem": async () => (await import("./colyseus.js")).openStoredHoldem,
  cutcard: async () => (await import("./cutcard.js")).open,
  "cutcard-cuts": async () => (await import("./cutcard.js")).openCutting,
  boardgame: async () => (await import("./boardgame.js")).open,
  "colyseus-schema": async () => (await import("./colyseus.js")).openSchema,
  "colyseus-messages": async () => (await import("./colyseus.js")).openMessages,
};

// Colyseus's SDK prefers Node's own WebSocket where there is one. Without it, every driver runs on `ws`.
delete globalThis.WebSocket;

process.on("uncaughtException", fail);
const [contender, url] = process.argv.slice(2);
const open = await CONTENDERS[contender]();
const tables = [];
let commands = 0;
let playing = false;
let games = [];

async function play(table) {
  const played = await table.play();
  commands += played;
}

async function addTable() {
  const timer = setTimeout(fail, SILENCE_MS, `a table was not seated within ${SILENCE_MS} ms`);
  const table = await (contender.endsWith("holdem") ? HoldemTable : Table).seat(open, url);
  clearTimeout(timer);
  tables.push(table);
  await play(table);
}

const ORDERS = {
  async seat(total) {
    while (tables.length < total) {
      await Promise.all(Array.from({ length: Math.min(SEATING_AT_ONCE, total - tables.length) }, addTable));
    }
  },
  play() {
    playing = true;
    games = tables.map(async (table) => {
      while (playing) await play(table);
    });
  },
  count() {},
  async stop() {
    playing = false;
    await Promise.all(games);
  },
};

setInterval(() => {
  if (tables.some(({ waitingSince }) => waitingSince && Date.now() - waitingSince > SILENCE_MS)) {
    fail(`a command was not answered and told to the seats within ${SILENCE_MS} ms`);
  }
}, 1000);

for await (const line of createInterface({ input: process.stdin })) {
  const [order, number] = line.split(" ");
  await ORDERS[order](Number(number));
  console.log(JSON.stringify({ commands, cuts: tables.reduce((sum, { host }) => sum + (host.cuts ?? 0), 0) }));
}
process.exit();
