// Hold'em on Colyseus with plain messages, and poker-ts for the rules. Every seat starts every hand with full chips.

import { Room } from "@colyseus/core";
import poker from "poker-ts";
import { HOLDEM_SEATS } from "../cards.js";
import { NO_PATCHES } from "./colyseus-room.js";

const CHIPS = 1000;

export class HoldemRoom extends Room {
  maxClients = HOLDEM_SEATS;
  patchRate = NO_PATCHES;
  table = new poker.Table({ smallBlind: 5, bigBlind: 10 }, HOLDEM_SEATS);

  messages = {
    start: (client) => {
      if (client === this.clients[0] && !this.table.isHandInProgress()) this.deal();
    },
    act: (client, action) => {
      const seat = this.table.playerToAct();
      if (client === this.clients[seat]) this.play(seat, action);
    },
  };

  deal() {
    const { table } = this;
    const seated = table.seats();
    this.clients.forEach((_, seat) => {
      if (seated[seat]) table.standUp(seat);
      table.sitDown(seat, CHIPS);
    });
    table.startHand();
    const cards = table.holeCards();
    this.clients.forEach((client, seat) => this.tell(client, "dealt", cards[seat]));
    this.sendState(null);
  }

  play(seat, action) {
    const { table } = this;
    table.actionTaken(action);
    while (!table.isBettingRoundInProgress()) {
      if (table.areBettingRoundsCompleted()) return this.showDown({ seat, action });
      table.endBettingRound();
    }
    this.sendState({ seat, action });
  }

  showDown(last) {
    const shown = this.table.holeCards();
    this.table.showdown();
    this.tellAll("ended", { last, shown, winners: this.table.winners() });
    this.deal();
  }

  sendState(last) {
    const { table } = this;
    const toAct = table.playerToAct();
    const state = {
      last,
      toAct,
      button: table.button(),
      seats: table.handPlayers(),
      pots: table.pots(),
      board: table.communityCards(),
    };
    this.tellAll("state", state, { except: this.clients[toAct] });
    this.tell(this.clients[toAct], "state", { ...state, legal: table.legalActions() });
  }

  tell(client, type, message) {
    client.send(type, message);
  }

  tellAll(type, message, options) {
    this.broadcast(type, message, options);
  }
}
