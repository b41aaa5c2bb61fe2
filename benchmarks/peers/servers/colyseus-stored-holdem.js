// Hold'em on Colyseus with two of cutcard's promises: nothing is told before it is on the disk, and each shuffle reads
// an order that was sealed beforehand, as the seats' cuts decide. Its argument is the data folder.

import { serve } from "./colyseus-room.js";
import { HoldemRoom } from "./holdem-room.js";
import { Journal } from "./journal.js";
import { SealedOrder } from "./sealed-order.js";

const CUT = /^[0-9a-f]{32}$/;
const journal = new Journal(process.argv[2]);

class StoredRoom extends HoldemRoom {
  sealed = new SealedOrder();
  cuts = [];

  onCreate() {
    const deck = this.table._table._deck; // poker-ts has no public way to be given an order.
    const pack = Array.from(deck);
    deck.shuffle = () => this.shuffle().forEach((card, position) => (deck[position] = pack[card]));

    this.onMessage("root", (client) => this.tell(client, "root", this.sealed.root));
    this.onMessage("cut", (client, { root, cut }) => {
      const seat = this.clients.indexOf(client);
      if (root !== this.sealed.root || !CUT.test(cut) || this.cuts[seat]) return;
      this.cuts[seat] = cut;
      journal.append(this.roomId, { seat, cut });
      this.tell(client, "cut");
    });
  }

  shuffle() {
    const { sealed, cuts } = this;
    this.sealed = new SealedOrder();
    this.cuts = [];
    journal.append(this.roomId, { shuffled: sealed.root, next: this.sealed.secret.toString("hex") });
    this.tellAll("shuffled", { cuts, nextRoot: this.sealed.root });
    return sealed.cutBy(cuts);
  }

  play(seat, action) {
    journal.append(this.roomId, { seat, action });
    super.play(seat, action);
  }

  tell(client, type, message) {
    journal.afterCommit(() => client.send(type, message));
  }

  tellAll(type, message, options) {
    journal.afterCommit(() => this.broadcast(type, message, options));
  }
}

await serve(StoredRoom);
