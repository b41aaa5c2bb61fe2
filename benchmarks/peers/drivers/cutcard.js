// The seats at a cutcard table, speaking MessagePack as protocol.md describes.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { Packr } from "msgpackr";
import WebSocket from "ws";
import { HOLDEM_SEATS, SEATS } from "../cards.js";
import { fail } from "./table.js";

const packr = new Packr({ useRecords: false, variableMapSize: true });

async function connect(url, onEvent) {
  const socket = new WebSocket(url, "cutcard.v1.msgpack");
  const unanswered = new Map();
  let id = 0;
  socket.on("close", (code) => fail(`the dealer closed a connection with ${code}`));
  socket.on("message", (frame) => {
    const message = packr.unpack(frame);
    if (message.type === "error") fail(`${message.code}: ${message.message}`);
    if (message.type !== "ok") return onEvent(message);
    unanswered.get(message.id)(message);
    unanswered.delete(message.id);
  });
  await once(socket, "open");
  return (command) =>
    new Promise((resolve) => {
      unanswered.set(++id, resolve);
      socket.send(packr.pack({ ...command, id }));
    });
}

const cutFor = (root) => ({ type: "cut", root, cut: randomBytes(16).toString("hex") });

export async function open(url, told, cutting = false) {
  const seats = [];
  const cutsUnanswered = [];
  const host = {
    cuts: 0,
    async shuffle() {
      // The dealer never waits for a cut, so the host does: otherwise some shuffles would have fewer than four.
      await Promise.all(cutsUnanswered.splice(0));
      await seats[0]({ type: "shuffle", gather: true });
    },
    deal: (count) => seats[0]({ type: "deal", count }),
  };

  function cut(seat, root) {
    const reply = seats[seat](cutFor(root));
    cutsUnanswered.push(reply.then(() => host.cuts++));
  }

  function follow(seat) {
    const own = `hand:${seat}`;
    let hand = [];
    let others = [];
    return ({ type, steps = [], cuts = [], next_root }) => {
      for (const { from, to, cards } of steps) {
        if (from === own) hand = hand.slice(cards.length);
        if (to === own) hand = hand.concat(cards);
        else others = others.concat(cards.filter((card) => card !== null));
      }
      if (type === "shuffled" && cutting) {
        if (cuts.length !== SEATS) fail(`a shuffle had ${cuts.length} cuts, not ${SEATS}`);
        cut(seat, next_root);
      }
      if (type === "shuffled" || type === "dealt") told(seat, { event: type, hand, others });
    };
  }

  let table;
  for (let seat = 0; seat < SEATS; seat++) {
    seats.push(await connect(url, follow(seat)));
    const sit = seat === 0 ? { type: "create", seats: SEATS } : { type: "join", table };
    const reply = await seats[seat]({ ...sit, name: `seat ${seat}` });
    table = reply.table;
    if (cutting) cut(seat, reply.view.root);
  }
  return host;
}

export const openCutting = (url, told) => open(url, told, true);

export async function openHoldem(url, table) {
  const seats = [];
  const counts = { cuts: 0 };
  const cut = (seat, root) => seats[seat](cutFor(root)).then(() => counts.cuts++);

  function follow(seat) {
    return ({ type, steps, cuts = [], next_root, state }) => {
      if (type === "acted") table.acted(seat);
      else if (type === "state_changed" && state.legal.length) {
        const legal = state.legal.map(({ action }) => action);
        table.turn(legal, (action) => seats[seat]({ type: "act", action, turn: state.turn }));
      } else if (type === "state_changed" && state.winnings) table.ended(seat);
      else if (type === "dealt" && steps[0].to.startsWith("hand:")) {
        table.dealt(seat, steps.flatMap(({ cards }) => cards).filter(Boolean));
      } else if (type === "shuffled") {
        if (cuts.length !== HOLDEM_SEATS) fail(`a shuffle had ${cuts.length} cuts, not ${HOLDEM_SEATS}`);
        cut(seat, next_root);
      }
    };
  }

  const options = { top_up: true, pause_s: 0, manual_start: true };
  let code;
  for (let seat = 0; seat < HOLDEM_SEATS; seat++) {
    seats.push(await connect(url, follow(seat)));
    const sit = code ? { type: "join", table: code } : { type: "create", game: "holdem", seats: HOLDEM_SEATS, options };
    const reply = await seats[seat]({ ...sit, name: `seat ${seat}` });
    code = reply.table;
    await cut(seat, reply.view.root);
  }
  await seats[0]({ type: "start" });
  return counts;
}
