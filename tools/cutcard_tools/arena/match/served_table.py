"""One rotation of a served match: a table at a real dealer, with a connection and a bot for each seat."""

from contextlib import AsyncExitStack

from msgspec.structs import asdict

from cutcard.commands import Act, Create, Join, Leave
from cutcard.events import Dealt
from cutcard.turns import GameState
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seat_connection import SeatConnection
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.arena.match.seated_bot import SeatedBot
from cutcard_tools.arena.match.updates import Forfeit, LoggedAction, OnUpdate, PlayedHand, on_the_table
from cutcard_tools.bots.messages import TurnMessage


class ServedTable:
    """Between calls, the next hand has been dealt, and no bot has heard of it yet."""

    def __init__(self, plan: MatchPlan, number: int, players: list[SeatedBot], on_update: OnUpdate) -> None:
        self._plan, self._number, self._players, self._on_update = plan, number, players, on_update
        self._names = plan.names_by_seat(number)
        self._seats = [SeatConnection() for _ in players]
        self._records: dict[int, SeatRecord] = {}
        self.dealt: list[list[list[str | None]]] = []
        """The cards that each seat saw dealt as the hand began."""
        self.new_game = False
        """Whether the last hand ended a game."""

    async def connect(self, url: str, stack: AsyncExitStack) -> None:
        for number, (seat, player) in enumerate(zip(self._seats, self._players, strict=True)):
            await seat.open(url)
            stack.callback(seat.close)
            if player.has_hand_over or self._plan.keeps_logs:
                self._records[number] = stack.enter_context(SeatRecord(self._plan, self._number, number))

    async def sit_down(self, deal: int) -> None:
        """Open a table whose first hand is this deal, and leave the last one."""
        plan, (host, *guests) = self._plan, self._seats
        for seat in self._seats if deal > 1 else ():
            await seat.change_place(Leave())
        for record in self._records.values():
            record.begin_new_table()
        seed = plan.deal_seed(self._number, deal)
        made = await host.change_place(
            Create(name="seat 0", game=plan.game, seats=plan.seats, options=plan.options, practice=True, seed=seed)
        )
        for number, guest in enumerate(guests, 1):
            await guest.change_place(Join(table=made.table, name=f"seat {number}"))
        await self._await_hand_after(0)

    async def _await_hand_after(self, last: int) -> None:
        first = self._seats[0]
        while (await first.read_state()).hand <= last:
            pass
        for seat in self._seats:
            await seat.read_to(first.seq)
        self.dealt = [
            [step.cards for event in seat.happened if type(event) is Dealt for step in event.steps]
            for seat in self._seats
        ]

    async def play(self, deal: int) -> tuple[list[int], PlayedHand | None]:
        """Play the hand that has been dealt. Returns its winnings, and its line for the log if one is kept."""
        plan, first, actions = self._plan, self._seats[0], []
        cards = [seat.view.piles[f"hand:{number}"].copy() for number, seat in enumerate(self._seats)]
        while (seat := (state := self._state).to_act) is not None:
            await self._seats[seat].read_to(first.seq)
            actions.append(await self._take_turn(seat, deal))
            # Seats that act at once share a turn's number.
            while (self._state.turn, self._state.to_act) == (state.turn, seat):
                await self._seats[seat].read_state()  # A refusal comes only to the seat that has acted.
                await first.read_to(self._seats[seat].seq)
        assert state.winnings is not None
        await self._finish(deal)
        self.new_game = bool(state.winners)
        hand = None
        if plan.keeps_hands:
            hand = PlayedHand(
                deal=deal,
                rotation=self._number,
                bots=[plan.names[player.bot] for player in self._players],
                button=first.view.button,
                cards=cards,
                actions=actions,
                piles=on_the_table(first.view.piles),
                public=state.public,
                winnings=state.winnings,
            )
        if deal < plan.deals:
            await self._await_hand_after(state.hand)
        return state.winnings, hand

    @property
    def _state(self) -> GameState:
        state = self._seats[0].view.state
        assert state
        return state

    async def _take_turn(self, seat: int, deal: int) -> LoggedAction:
        player, connection = self._players[seat], self._seats[seat]
        turn = TurnMessage.of_view(connection.view, deal, self._names)
        answer = await player.answer(turn)
        action, fault = (turn.default, answer) if isinstance(answer, str) else (answer, None)
        if seat in self._records:
            self._records[seat].note_turn(fault)
        if fault is not None:
            self._on_update(Forfeit(player.bot, fault, self._number, deal))
        connection.send(Act(**asdict(action), turn=self._state.turn))
        return LoggedAction.of(seat, action, fault)

    async def _finish(self, deal: int) -> None:
        """Give each seat's events to its record, and the result to its bot."""
        for number, (seat, player) in enumerate(zip(self._seats, self._players, strict=True)):
            await seat.read_to(self._seats[0].seq)
            happened, seat.happened = seat.happened, []
            result = self._records[number].add_hand(happened, deal) if number in self._records else None
            if result and player.has_hand_over and (fault := await player.tell(result)):
                self._on_update(Forfeit.in_hand_over(player.bot, fault, self._number, deal))
