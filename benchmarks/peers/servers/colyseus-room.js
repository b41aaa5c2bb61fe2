// What the Colyseus dealers share: seats, the host's commands, the secret deck and the server.

import { Room, defineRoom, defineServer } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { PACK, SEATS, canDeal, dealFrom, shuffledPack } from "../cards.js";
import { LOOPBACK, announce } from "./listen.js";

// An hour. No dealer needs a timer, and with null, Colyseus would tick each room's clock 60 times a second instead.
export const NO_PATCHES = 3_600_000;

/** A subclass tells the seats, in `shuffled()` and `dealt(cardsBySeat)`. */
export class DealerRoom extends Room {
  maxClients = SEATS;
  patchRate = NO_PATCHES;
  deck = PACK.slice();

  messages = {
    shuffle: (client) => {
      if (client !== this.clients[0]) return;
      this.deck = shuffledPack();
      this.shuffled();
    },
    deal: (client, count) => {
      if (client !== this.clients[0] || !canDeal(this.deck, count)) return;
      this.dealt(dealFrom(this.deck, count));
    },
  };
}

export async function serve(room) {
  const transport = new WebSocketTransport();
  await defineServer({ transport, rooms: { dealer: defineRoom(room) }, greet: false }).listen(0, LOOPBACK);
  announce(transport.server);
}
