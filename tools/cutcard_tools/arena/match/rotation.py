"""What a match does wherever it is played: it asks the bots, counts their forfeits, and keeps its tables in step."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Any, Generic, Protocol, TypeVar

from cutcard.errors import CutcardError, IllegalAction
from cutcard.events import Event
from cutcard.hand_result import HandResult
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.forfeit_limit import ABSENT, CONNECTION_BROKE, NOT_CONNECTED, NOT_LOADED, ForfeitLimit
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.arena.match.updates import Forfeit, OnUpdate, PlayedDeal, PlayedHand
from cutcard_tools.bots.faults import BadBot, shortened
from cutcard_tools.bots.messages import Reply

DEFAULT_REFUSED = "the game stopped: its rules refused the default action"

AnyTurn = TypeVar("AnyTurn", contravariant=True)


class BotCopy(Protocol[AnyTurn]):
    """One seat's own copy of a bot. A failure is a reply with a `fault`, and a reply's `action` is legal."""

    running: bool

    async def start(self) -> Reply: ...
    async def request(self, message: AnyTurn | HandResult) -> Reply: ...


class Match:
    def __init__(self, plan: MatchPlan, on_update: OnUpdate) -> None:
        self.plan, self.on_update = plan, on_update
        self.limits = [ForfeitLimit() for _ in plan.specs]

    async def play(
        self,
        rotations: Sequence["Rotation[Any]"],
        together: Callable[[Iterable[Awaitable[Any]]], Awaitable[list[Any]]],
    ) -> None:
        """Play each deal in every rotation before the next, so that a match that is cut short has whole deals."""
        with ExitStack() as stack:
            for rotation in rotations:
                rotation.open_records(stack)
            for deal in range(1, self.plan.deals + 1):
                if deal == 1 or not await self._begin_in_step(rotations):
                    await together(rotation.sit_down(deal) for rotation in rotations)
                hands: list[PlayedHand] = []
                winnings = await together(rotation.play(deal, hands) for rotation in rotations)
                self.on_update(PlayedDeal(winnings, sorted(hands, key=lambda hand: hand.rotation)))

    async def _begin_in_step(self, rotations: Sequence["Rotation[Any]"]) -> bool:
        """Begin the next hands, and say whether they are one deal. If not, the match needs new tables.

        The tables have one seed. But a game may end at one and go on at another, or a game's deal may depend on how
        earlier hands went.
        """
        first, *others = [await rotation.begin() for rotation in rotations]
        return self.plan.independent or others.count(first) == len(others)


class Rotation(ABC, Generic[AnyTurn]):
    """One seating of the bots. A subclass has its table."""

    def __init__(self, match: Match, number: int, bots: Sequence[BotCopy[AnyTurn]]) -> None:
        self._match, self._plan, self._number, self._bots = match, match.plan, number, bots
        self._lineup = match.plan.lineup(number)
        self._names: list[str | None] = [match.plan.names[bot] for bot in self._lineup]
        self._with_hand_over: set[int] = set()
        self._records: dict[int, SeatRecord] = {}

    @abstractmethod
    async def _open_table(self, seed: int) -> None:
        """Leave the last table, and begin the first hand at a new one."""

    @abstractmethod
    async def begin(self) -> tuple[bool, object]:
        """Begin the next hand. Returns whether the last one ended a game, and the cards that were dealt."""

    @abstractmethod
    async def play(self, deal: int, log: list[PlayedHand]) -> list[int]:
        """Play the hand that has begun, and return its winnings. If the plan keeps hands, add it to `log`."""

    async def start(self, seat: int) -> None:
        """Load a seat's bot. Raises `BadBot`, unless the plan benches such a bot."""
        limit = self._match.limits[bot := self._lineup[seat]]
        if limit.benched:
            return
        reply = await self._bots[seat].start()
        if reply.fault:
            if not self._plan.benches_unloadable:
                raise BadBot(reply.fault)
            limit.benched = ABSENT if reply.fault in (NOT_CONNECTED, CONNECTION_BROKE) else NOT_LOADED
            self._match.on_update(Forfeit(bot, reply.fault, of_turn=False))
        elif reply.has_hand_over:
            self._with_hand_over.add(seat)

    def open_records(self, stack: ExitStack) -> None:
        for seat in range(self._plan.seats) if self._plan.keeps_logs else sorted(self._with_hand_over):
            self._records[seat] = SeatRecord(self._plan, self._number, seat, stack)

    async def sit_down(self, deal: int) -> None:
        """Open a table whose first hand is this deal."""
        for record in self._records.values():
            record.begin_new_table()
        await self._open_table(self._plan.deal_seed(self._number, deal))

    async def _ask(self, seat: int, message: AnyTurn | HandResult, deal: int) -> Reply:
        """Ask a bot, after starting it again if it has ended. A reply to a turn has an action, or else a fault."""
        copy, limit = self._bots[seat], self._match.limits[bot := self._lineup[seat]]
        is_turn = type(message) is not HandResult
        if limit.benched:
            reply = Reply(fault=limit.benched if is_turn else None)
        else:
            fault = None if copy.running else (await copy.start()).fault
            reply = Reply(fault=fault, stalled=True) if fault else await copy.request(message)
            if is_turn or reply.stalled:
                limit.count(stalled=reply.stalled)
        if is_turn and seat in self._records:
            self._records[seat].faults.append(reply.fault)
        if reply.fault:
            error = reply.fault if is_turn else f"hand_over failed: {reply.fault}"
            self._match.on_update(Forfeit(bot, error, self._number, deal, is_turn))
        return reply

    def _refused(self, seat: int, reply: Reply, refusal: IllegalAction, deal: int) -> Reply:
        """The game has refused an answer that fitted `legal`, which forfeits the turn like any illegal one."""
        if reply.fault:
            raise CutcardError(DEFAULT_REFUSED)
        fault = f"illegal answer: {shortened(writable(str(refusal)))}"
        if seat in self._records:
            self._records[seat].faults[-1] = fault
        self._match.on_update(Forfeit(self._lineup[seat], fault, self._number, deal))
        return Reply(fault=fault)

    async def _hand_over(self, happened: Iterable[list[Event]], deal: int) -> None:
        """Give the events of each seat that has a record to that, and the result to its bot."""
        for (seat, record), events in zip(self._records.items(), happened, strict=True):
            if (result := record.add_hand(events, deal)) and seat in self._with_hand_over:
                await self._ask(seat, result, deal)
