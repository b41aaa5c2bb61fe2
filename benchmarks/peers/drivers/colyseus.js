// The seats in a Colyseus room, through its own SDK. The patch or the message is the host's reply.

import { randomBytes } from "node:crypto";
import { Client } from "@colyseus/sdk";
import { HOLDEM_SEATS, SEATS } from "../cards.js";
import { fail } from "./table.js";

async function sit(url, seats = SEATS) {
  const client = new Client(url);
  const rooms = [await client.create("dealer")];
  while (rooms.length < seats) rooms.push(await client.joinById(rooms[0].roomId));
  for (const room of rooms) {
    room.reconnection.enabled = false;
    room.onLeave((code) => fail(`the dealer closed a connection with ${code}`));
  }
  return rooms;
}

const hostOf = ([room]) => ({ shuffle: () => room.send("shuffle"), deal: (count) => room.send("deal", count) });

export async function openMessages(url, told) {
  const rooms = await sit(url);
  rooms.forEach((room, seat) => {
    room.onMessage("shuffled", (cards = []) => told(seat, { event: "shuffled", hand: [], others: cards }));
    room.onMessage("dealt", (hand) => told(seat, { event: "dealt", hand, others: [] }));
  });
  return hostOf(rooms);
}

export async function openSchema(url, told) {
  const rooms = await sit(url);
  rooms.forEach((room, seat) => {
    let shuffles = 0;
    room.onStateChange((state) => {
      if (state.shuffles === 0) return; // The table is still filling.
      const event = state.shuffles === shuffles ? "dealt" : "shuffled";
      shuffles = state.shuffles;
      const hands = state.seats.map(({ hand }) => Array.from(hand ?? []));
      const [hand] = hands.splice(seat, 1);
      told(seat, { event, hand, others: hands.flat() });
    });
  });
  return hostOf(rooms);
}

/** Has the seat cut for every shuffle. Resolves when its first cut is stored. */
function keepCutting(room, counts) {
  const cut = (root) => room.send("cut", { root, cut: randomBytes(16).toString("hex") });
  room.onMessage("root", cut);
  room.onMessage("shuffled", ({ cuts, nextRoot }) => {
    if (cuts.filter(Boolean).length !== HOLDEM_SEATS) fail(`a shuffle had the cuts [${cuts}], not ${HOLDEM_SEATS}`);
    cut(nextRoot);
  });
  room.send("root");
  return new Promise((resolve) => room.onMessage("cut", () => resolve(counts.cuts++)));
}

export async function openHoldem(url, table, cutting = false) {
  const rooms = await sit(url, HOLDEM_SEATS);
  const codeOf = ({ rank, suit }) => rank + suit;
  rooms.forEach((room, seat) => {
    room.onMessage("dealt", (cards) => table.dealt(seat, cards.map(codeOf)));
    room.onMessage("state", ({ last, legal }) => {
      if (last) table.acted(seat);
      if (legal) table.turn(legal.actions, (action) => room.send("act", action));
    });
    room.onMessage("ended", () => {
      table.acted(seat);
      table.ended(seat);
    });
  });
  const counts = { cuts: 0 };
  if (cutting) await Promise.all(rooms.map((room) => keepCutting(room, counts)));
  rooms[0].send("start");
  return counts;
}

export const openStoredHoldem = (url, table) => openHoldem(url, table, true);
