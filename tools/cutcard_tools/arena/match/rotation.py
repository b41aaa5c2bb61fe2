"""One of a match's tables. Each plays the same deals, with the bots moved on by a seat."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from cutcard import Card
from cutcard.errors import CutcardError, IllegalAction
from cutcard.turns import Action, checked, codes_of
from cutcard_server.engine import visibility
from cutcard_server.games import LocalTable
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.arena.match.seated_bot import SeatedBot
from cutcard_tools.arena.match.seating import lineup, moves
from cutcard_tools.arena.match.updates import Forfeit, LoggedAction, OnUpdate, PlayedDeal, PlayedHand, on_the_table
from cutcard_tools.bots.faults import illegal

DEFAULT_REFUSED = "the game stopped: its rules refused the default action"


class Position(NamedTuple):
    """A table whose hand has just been dealt."""

    is_new_game: bool
    hands: list[list[Card]]
    table: LocalTable
    button_before: int


class Rotation:
    def __init__(
        self, plan: MatchPlan, number: int, seated: Callable[[int, int, int], SeatedBot], on_update: OnUpdate
    ) -> None:
        """`seated` makes a copy of a bot, given the rotation, its first seat and the bot."""
        self._plan, self._number, self._on_update = plan, number, on_update
        self._order = next(plan.orders())
        self._lineup = lineup(self._order, number, plan.seats)
        self.bots = [seated(number, seat, bot) for seat, bot in enumerate(self._lineup)]
        """By seat."""
        self._table = LocalTable(plan.game, plan.seats, plan.options, seed=plan.deal_seed(number))
        self._names: list[str | None] = [plan.names[bot] for bot in self._lineup]
        self._keeps_events = False

    async def load(self, seat: int) -> None:
        if fault := await self.bots[seat].load():
            self._on_update(Forfeit(self._lineup[seat], fault, of_turn=False))

    def open_records(self, stack: ExitStack) -> None:
        """Call it before the first hand, once the bots are loaded."""
        for seat, bot in enumerate(self.bots):
            if self._plan.keeps_logs or bot.has_hand_over:
                bot.record = SeatRecord(self._plan, self._number, self._lineup, seat, stack, bot.has_hand_over)
                self._keeps_events = True

    def begin(self, order: Sequence[int], needs_events: bool) -> Position:
        """Seat the bots in this order, and deal. The position's table is this rotation's own."""
        table = self._table
        if order != self._order:
            self._order, before, self._lineup = [*order], self._lineup, lineup(order, self._number, self._plan.seats)
            seats = moves(before, self._lineup)
            self.bots = [self.bots[seats.index(seat)] for seat in range(len(seats))]
            self._names = [self._plan.names[bot] for bot in self._lineup]
            for bot in self.bots:
                if bot.record:
                    bot.record.change_seats(seats)
        if needs_events:
            table.note_everything()
        is_new_game, button = bool(table.winners), table.felt.button
        table.begin()
        hands = [table.felt.cards(f"hand:{seat}") for seat in range(self._plan.seats)]
        return Position(is_new_game, hands, table, button)

    def take_over(self, position: Position) -> None:
        """Go on from a copy of another rotation's table."""
        self._table = position.table.copy()
        for bot in self.bots:
            if bot.record:
                bot.record.move_button(position.button_before)

    async def play(self, deal: int, played: PlayedDeal) -> None:
        """Play the hand that has begun, and add it to `played`."""
        table, keep, actions, bots = self._table, self._plan.keeps_hands, [], self.bots
        table.names = self._names
        cards: list[list[str | None]] = [
            [*codes_of(table.felt.cards(f"hand:{seat}"))] for seat in range(len(bots) if keep else 0)
        ]
        while (seat := table.game.to_act) is not None:
            reply = await bots[seat].ask(table.view(seat))
            action, fault = self._act(reply.action, reply.fault)
            played.turns[self._lineup[seat]] += 1
            if fault:
                self._on_update(Forfeit(self._lineup[seat], fault, self._number, deal))
            if record := bots[seat].record:
                record.faults.append(fault)
            if keep:
                actions.append(LoggedAction.of(seat, action, fault))
        if self._keeps_events:
            await self._hand_over(deal)
        for bot, amount in zip(self._lineup, winnings := table.winnings(), strict=True):
            played.won[bot] += amount
        if keep:
            view, public = visibility.view(table.felt.table, visibility.ANYONE), table.view(0).public
            button, piles = view.button, on_the_table(view)
            hand = PlayedHand(deal, self._number, self._names, button, cards, actions, piles, public, winnings)
            played.hands.append(hand)

    def _act(self, answer: Action | None, fault: str | None) -> tuple[Action, str | None]:
        """The game may refuse an answer that fits `legal`, which forfeits the turn like any illegal one."""
        table = self._table
        if answer:
            try:
                table.act_unchecked(answer)
                return answer, None
            except IllegalAction as refusal:
                fault = illegal(writable(str(refusal)))
        try:
            table.act_unchecked(default := checked(table.turn().default, table.legal))
        except IllegalAction:
            raise CutcardError(DEFAULT_REFUSED) from None
        return default, fault

    async def _hand_over(self, deal: int) -> None:
        """Give each record its seat's events, and its bot the result."""
        records = {seat: bot.record for seat, bot in enumerate(self.bots) if bot.record}
        for (seat, record), events in zip(records.items(), self._table.events(records), strict=True):
            result = record.add_hand(events)
            if result and (fault := (await self.bots[seat].ask(result)).fault):
                self._on_update(Forfeit(self._lineup[seat], f"hand_over failed: {fault}", self._number, deal, False))
