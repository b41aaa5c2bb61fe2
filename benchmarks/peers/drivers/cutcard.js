// The seats at a cutcard table, speaking MessagePack as protocol.md describes.

import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { Packr } from "msgpackr";
import WebSocket from "ws";
import { HOLDEM_SEATS, SEATS } from "../cards.js";
import { fail } from "./table.js";

const packr = new Packr({ useRecords: false, variableMapSize: true });

function secretCut() {
  const cut = randomBytes(16);
  const pledge = createHash("sha256").update("cutcard.v1.pledge").update(cut).digest("hex");
  return { cut: cut.toString("hex"), pledge };
}

/** With `counts`, the seat pledges a cut as it sits down, answers every call for it, and counts those that are stored. */
async function connect(url, onEvent, counts) {
  const socket = new WebSocket(url, "cutcard.v1.msgpack");
  const unanswered = new Map();
  let [id, secret, root] = [0, counts && secretCut(), null];
  socket.on("close", (code) => fail(`the dealer closed a connection with ${code}`));
  socket.on("message", (frame) => {
    const message = packr.unpack(frame);
    if (message.type === "error") fail(`${message.code}: ${message.message}`);
    root = message.next_root ?? message.view?.root ?? root;
    if (message.type === "cuts_called") {
      const { cut } = secret;
      secret = secretCut();
      socket.send(packr.pack({ type: "cut", root, cut, pledge: secret.pledge }));
    } else if (message.type !== "ok") onEvent(message);
    else if (message.id === undefined) counts.cuts++;
    else {
      unanswered.get(message.id)(message);
      unanswered.delete(message.id);
    }
  });
  await once(socket, "open");
  return (command) =>
    new Promise((resolve) => {
      unanswered.set(++id, resolve);
      socket.send(packr.pack(id === 1 && secret ? { ...command, id, pledge: secret.pledge } : { ...command, id }));
    });
}

export async function open(url, told, cutting = false) {
  const seats = [];
  const host = {
    cuts: 0,
    shuffle: () => seats[0]({ type: "shuffle", gather: true }),
    deal: (count) => seats[0]({ type: "deal", count }),
  };

  function follow(seat) {
    const own = `hand:${seat}`;
    let hand = [];
    let others = [];
    return ({ type, steps = [], cuts = [] }) => {
      for (const { from, to, cards } of steps) {
        if (from === own) hand = hand.slice(cards.length);
        if (to === own) hand = hand.concat(cards);
        else others = others.concat(cards.filter((card) => card !== null));
      }
      if (type === "shuffled" && cutting && cuts.length !== SEATS) fail(`a shuffle had ${cuts.length} cuts, not ${SEATS}`);
      if (type === "shuffled" || type === "dealt") told(seat, { event: type, hand, others });
    };
  }

  let table;
  for (let seat = 0; seat < SEATS; seat++) {
    seats.push(await connect(url, follow(seat), cutting && host));
    const sit = seat === 0 ? { type: "create", seats: SEATS } : { type: "join", table };
    const reply = await seats[seat]({ ...sit, name: `seat ${seat}` });
    table = reply.table;
  }
  return host;
}

export const openCutting = (url, told) => open(url, told, true);

export async function openHoldem(url, table) {
  const seats = [];
  const counts = { cuts: 0 };

  function follow(seat) {
    return ({ type, steps, cuts = [], state }) => {
      if (type === "acted") table.acted(seat);
      else if (type === "state_changed" && state.legal.length) {
        const legal = state.legal.map(({ action }) => action);
        table.turn(legal, (action) => seats[seat]({ type: "act", action, turn: state.turn }));
      } else if (type === "state_changed" && state.winnings) table.ended(seat);
      else if (type === "dealt" && steps[0].to.startsWith("hand:")) {
        table.dealt(seat, steps.flatMap(({ cards }) => cards).filter(Boolean));
      } else if (type === "shuffled") {
        if (cuts.length !== HOLDEM_SEATS) fail(`a shuffle had ${cuts.length} cuts, not ${HOLDEM_SEATS}`);
      }
    };
  }

  const options = { top_up: true, pause_s: 0, manual_start: true };
  let code;
  for (let seat = 0; seat < HOLDEM_SEATS; seat++) {
    seats.push(await connect(url, follow(seat), counts));
    const sit = code ? { type: "join", table: code } : { type: "create", game: "holdem", seats: HOLDEM_SEATS, options };
    const reply = await seats[seat]({ ...sit, name: `seat ${seat}` });
    code = reply.table;
  }
  await seats[0]({ type: "start" });
  return counts;
}
