"""One copy of a bot in a match, with its clock. Only its link knows where it runs."""

from itertools import count
from math import inf
from time import monotonic
from typing import Any, Protocol

from cutcard.hand_result import HandResult
from cutcard.turns import Turn
from cutcard_tools.arena.match.benching import (
    ABSENT,
    CONNECTION_BROKE,
    NOT_CONNECTED,
    NOT_LOADED,
    OUT_OF_TIME,
    Bench,
)
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.messages import Reply, StartMessage

CLOCK_STEP_S = 0.002
"""A timer may ring so much too early."""


class Link(Protocol):
    """The way to one copy of a bot. A failure of the bot is a reply with a `fault`, never an exception.

    Any other reply to a turn has an `action` that fits it.
    """

    async def start(self, message: StartMessage) -> Reply: ...
    async def request(self, message: Turn[Any] | HandResult, seconds: float) -> Reply: ...
    async def stop(self, *, at_once: bool = False) -> None: ...


class SeatedBot:
    """Each copy has its own share of the bot's clock. By a common one, the copies could tell each other their cards."""

    def __init__(self, plan: MatchPlan, rotation: int, first_seat: int, link: Link, bench: Bench) -> None:
        self._plan, self._link, self._bench = plan, link, bench
        self._seeds = (plan.seed_for(rotation, first_seat, start) for start in count(1))
        self._left_s = inf if plan.clock is None else plan.clock / plan.seats
        self._running = self.has_hand_over = False
        self.record: SeatRecord | None = None

    async def load(self) -> str | None:
        """Returns why the bot cannot be loaded, if the plan benches such a bot. Otherwise that raises `BadBot`."""
        if self._bench.reason or self._left_s <= 0 or not (fault := await self._start()):
            return None
        if not self._plan.in_contest:
            raise BadBot(fault)
        self._bench.reason = ABSENT if fault in (NOT_CONNECTED, CONNECTION_BROKE) else NOT_LOADED
        return fault

    async def _start(self) -> str | None:
        reply = await self._link.start(StartMessage(self._plan.game, next(self._seeds)))
        self._running, self.has_hand_over = not reply.fault, self.has_hand_over or reply.has_hand_over
        if reply.fault:
            await self.stop(at_once=True)
        return reply.fault

    async def stop(self, *, at_once: bool = False) -> None:
        self._running = False
        await self._link.stop(at_once=at_once)

    async def ask(self, message: Turn[Any] | HandResult) -> Reply:
        """A bot that has ended is started again first, on its own clock."""
        is_turn, timeout = type(message) is not HandResult, self._plan.timeout
        if benched := self._bench.reason or (self._left_s <= 0 and OUT_OF_TIME):
            return Reply(fault=benched if is_turn else None)
        began = monotonic()
        fault = None if self._running else await self._start()
        if (left_s := self._left_s - (monotonic() - began)) <= 0 or fault:
            reply = Reply(fault=fault, stalled=True)
        else:
            if left_s != inf and isinstance(message, Turn):
                message.clock_s = round(left_s, 3)
            reply = await self._link.request(message, min(left_s, timeout))
        self._left_s -= monotonic() - began
        if reply.stalled:
            await self.stop(at_once=True)
            if self._left_s < CLOCK_STEP_S:
                self._left_s = 0
                return Reply(fault=OUT_OF_TIME if is_turn else None)
        self._bench.count(stalled=reply.stalled, is_turn=is_turn)
        return reply
