"""One rotation of a served match: a table at a real dealer, with a connection and a bot for each seat."""

import asyncio

from msgspec.structs import asdict

from cutcard.commands import Act, Create, Join, Leave
from cutcard.errors import CutcardError, IllegalAction
from cutcard.events import Dealt
from cutcard.turns import Action, GameState
from cutcard_server.games import find_game
from cutcard_tools.arena.match.rotation import DEFAULT_REFUSED, Match, Rotation
from cutcard_tools.arena.match.seat_connection import SeatConnection
from cutcard_tools.arena.match.seated_bot import SeatedBot
from cutcard_tools.arena.match.updates import LoggedAction, PlayedHand, on_the_table
from cutcard_tools.bots.messages import TurnMessage


class ServedTable(Rotation[TurnMessage]):
    def __init__(self, match: Match, number: int, bots: list[SeatedBot], thinking: asyncio.Lock) -> None:
        """`thinking` is shared by the whole match, so that no bot's time is spent waiting for another's CPU."""
        super().__init__(match, number, bots)
        sampled = find_game(match.plan.game).can_be_sampled
        self.seats, self._thinking = [SeatConnection(keeps_history=sampled) for _ in bots], thinking

    async def _open_table(self, seed: int) -> None:
        plan, (host, *guests) = self._plan, self.seats
        for seat in self.seats if host.seq else ():
            await seat.change_place(Leave())
        made = await host.change_place(
            Create(name="seat 0", game=plan.game, seats=plan.seats, options=plan.options, practice=True, seed=seed)
        )
        for number, guest in enumerate(guests, 1):
            await guest.change_place(Join(table=made.table, name=f"seat {number}"))
        await self._await_hand_after(0)

    async def begin(self) -> tuple[bool, object]:
        await self._await_hand_after((last := self._state).hand)
        deals = [event for seat in self.seats for event in seat.happened if type(event) is Dealt]
        return bool(last.winners), [step.cards for event in deals for step in event.steps]

    async def _await_hand_after(self, last: int) -> None:
        while (await self.seats[0].read_state()).hand <= last:
            pass
        await self._catch_up()

    async def _catch_up(self) -> None:
        for seat in self.seats:
            await seat.read_to(self.seats[0].seq)

    async def play(self, deal: int, log: list[PlayedHand]) -> list[int]:
        first, actions = self.seats[0], []
        cards = [seat.view.piles[f"hand:{number}"].copy() for number, seat in enumerate(self.seats)]
        while (number := (state := self._state).to_act) is not None:
            await (seat := self.seats[number]).read_to(first.seq)
            turn = TurnMessage.of_view(seat.view, deal, self._names, seat.history())
            async with self._thinking:
                reply = await self._ask(number, turn, deal)
            try:
                await self._act(number, action := reply.action or turn.default, state.turn)
            except IllegalAction as refusal:
                reply = self._refused(number, reply, refusal, deal)
                try:
                    await self._act(number, action := turn.default, state.turn)
                except IllegalAction:
                    raise CutcardError(DEFAULT_REFUSED) from None
            actions.append(LoggedAction.of(number, action, reply.fault))
        await self._catch_up()
        if self._records:
            async with self._thinking:
                await self._hand_over((self.seats[number].happened for number in self._records), deal)
        for seat in self.seats:
            seat.happened = []
        assert state.winnings is not None
        if self._plan.keeps_hands:
            button, piles, public, winnings = first.view.button, on_the_table(first.view), state.public, state.winnings
            log.append(PlayedHand(deal, self._number, self._names, button, cards, actions, piles, public, winnings))
        return state.winnings

    async def _act(self, number: int, action: Action, turn: int) -> None:
        (seat := self.seats[number]).send(Act(**asdict(action), turn=turn))
        while (self._state.turn, self._state.to_act) == (turn, number):  # Seats that act at once share a turn.
            await seat.read_state()  # A refusal comes only to the seat that has acted.
            await self.seats[0].read_to(seat.seq)

    @property
    def _state(self) -> GameState:
        state = self.seats[0].view.state
        assert state
        return state
