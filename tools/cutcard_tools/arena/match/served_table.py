"""One rotation of a served match: a table at a real dealer, with a connection and a bot for each seat."""

from contextlib import AsyncExitStack

import cutcard_client
from cutcard.errors import CutcardError
from cutcard.events import Dealt, Event, StateChanged
from cutcard.turns import GameState
from cutcard_client import Refreshed, Table
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.arena.match.seated_bot import SeatedBot
from cutcard_tools.arena.match.updates import Forfeit, LoggedAction, OnUpdate, PlayedHand, on_the_table
from cutcard_tools.bots.messages import TurnMessage

RECONNECT_S = 1
"""The dealer is local and stores nothing, so there is no point in waiting long for it to return."""


class _Seat:
    """Reads one connection's events in order. The client's own view will not do, as it may show the next hand."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.happened: list[Event] = []
        """The events of the hand in play, as far as they have been read."""
        self.seq = 0
        self._events = table.events()

    async def read_state(self) -> GameState:
        """Read up to the next state of a hand."""
        async for event in self._events:
            if type(event) is Refreshed:
                break
            self.happened.append(event)
            if type(event) is StateChanged:
                if event.state.stopped:
                    raise CutcardError(f"the game stopped: {event.state.stopped}")
                self.seq = event.seq
                return event.state
        raise CutcardError("the match lost its dealer")

    async def read_to(self, seq: int) -> None:
        while self.seq < seq:
            await self.read_state()


class ServedTable:
    """Between calls, the next hand has been dealt, and no bot has heard of it yet."""

    def __init__(self, plan: MatchPlan, number: int, players: list[SeatedBot], on_update: OnUpdate) -> None:
        self._plan, self._number, self._players, self._on_update = plan, number, players, on_update
        self._names = plan.names_by_seat(number)
        self._clients: list[cutcard_client.Client] = []
        self._seats: list[_Seat] = []
        self._records: dict[int, SeatRecord] = {}
        self._state: GameState
        self.dealt: list[list[list[str | None]]] = []
        """The cards that each seat saw dealt as the hand began."""
        self.new_game = False
        """Whether the last hand ended a game."""

    async def connect(self, url: str, stack: AsyncExitStack) -> None:
        for seat, player in enumerate(self._players):
            self._clients.append(await stack.enter_async_context(cutcard_client.connect(url, reconnect_s=RECONNECT_S)))
            if player.has_hand_over or self._plan.keeps_logs or (self._plan.keeps_hands and seat == 0):
                self._records[seat] = stack.enter_context(SeatRecord(self._plan, self._number, seat))

    async def sit_down(self, deal: int) -> None:
        """Open a table whose first hand is this deal, and leave the last one."""
        plan, (host, *guests) = self._plan, self._clients
        for old in self._seats:
            await old.table.leave()
        for record in self._records.values():
            record.begin_new_table()
        seed = plan.deal_seed(self._number, deal)
        table = await host.create(
            "seat 0", game=plan.game, seats=plan.seats, options=plan.options, practice=True, seed=seed
        )
        tables = [table] + [await guest.join(table.code, f"seat {seat}") for seat, guest in enumerate(guests, 1)]
        self._seats = [_Seat(each) for each in tables]
        await self._await_hand_after(0)

    async def _await_hand_after(self, last: int) -> None:
        first = self._seats[0]
        while (state := await first.read_state()).hand <= last:
            pass
        self._state = state
        for seat in self._seats:
            await seat.read_to(first.seq)
        self.dealt = [
            [step.cards for event in seat.happened if type(event) is Dealt for step in event.steps]
            for seat in self._seats
        ]

    async def play(self, deal: int) -> tuple[list[int], PlayedHand | None]:
        """Play the hand that has been dealt. Returns its winnings, and its line for the log if one is kept."""
        plan, state, first, actions = self._plan, self._state, self._seats[0], []
        cards = self._cards_held() if plan.keeps_hands else []
        while (seat := state.to_act) is not None:
            await self._seats[seat].read_to(first.seq)
            actions.append(await self._take_turn(seat, deal))
            turn = state.turn
            while (state.turn, state.to_act) == (turn, seat):  # Seats that act at once share a turn's number.
                state = await first.read_state()
        assert state.winnings is not None
        await self._finish(deal)
        self.new_game = bool(state.winners)
        if deal < plan.deals:
            await self._await_hand_after(state.hand)
        if not plan.keeps_hands:
            return state.winnings, None
        view = self._records[0].view
        return state.winnings, PlayedHand(
            deal=deal,
            rotation=self._number,
            bots=[plan.names[player.bot] for player in self._players],
            button=view.button,
            cards=cards,
            actions=actions,
            piles=on_the_table(view.piles),
            public=state.public,
            winnings=state.winnings,
        )

    def _cards_held(self) -> list[list[str | None]]:
        if self._state.to_act is not None:
            return [seat.table.view.piles[f"hand:{number}"].copy() for number, seat in enumerate(self._seats)]
        # Nobody is to act, so the views may show the next hand already.
        return [
            [
                card
                for event in seat.happened
                for step in event.steps
                if step.to == f"hand:{number}" != step.source
                for card in step.cards
            ]
            for number, seat in enumerate(self._seats)
        ]

    async def _take_turn(self, seat: int, deal: int) -> LoggedAction:
        player, table = self._players[seat], self._seats[seat].table
        turn = TurnMessage.of_view(table.view, deal, self._names)
        answer = await player.answer(turn)
        if seat in self._records:
            self._records[seat].note_turn(answer if isinstance(answer, str) else None)
        if not isinstance(answer, str):
            await table.act(answer)
            return LoggedAction.of(seat, answer, None)
        self._on_update(Forfeit(player.bot, answer, self._number, deal))
        await table.act(turn.default)
        return LoggedAction.of(seat, turn.default, answer)

    async def _finish(self, deal: int) -> None:
        """Give each seat's events to its record, and the result to its bot."""
        for number, (seat, player) in enumerate(zip(self._seats, self._players, strict=True)):
            await seat.read_to(self._seats[0].seq)
            happened, seat.happened = seat.happened, []
            result = self._records[number].add_hand(happened, deal) if number in self._records else None
            if result and player.has_hand_over and (fault := await player.tell(result)):
                self._on_update(Forfeit.in_hand_over(player.bot, fault, self._number, deal))
