"""The tables of one process. Their number can rise and fall while the rest play on."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine
from math import inf
from time import perf_counter
from typing import Any

from cutcard_tools.load.generator.stats import WorkerStats
from cutcard_tools.load.generator.table import LoadTable
from cutcard_tools.load.mix import Mix

SEATING_AT_ONCE = 24
"""How many tables are seated at once. It is small enough for any listening socket's backlog."""

LEAVING_AT_ONCE = 12
"""How many tables leave at once while others play. More would be a burst that shows in the others' latency."""

POLL_S = 0.01

Spawn = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


async def drained(left: Callable[[], int], patience_s: float) -> bool:
    """Wait until nothing is left. Return False if that comes no nearer for `patience_s`."""
    least, since = inf, perf_counter()
    while count := left():
        if count < least:
            least, since = count, perf_counter()
        elif perf_counter() - since > patience_s:
            return False
        await asyncio.sleep(POLL_S)
    return True


class Crowd:
    """Has every table whose number, modulo the number of processes, is `share`. The last to come is the first to go."""

    def __init__(self, stats: WorkerStats, share: int, spawn: Spawn, on_seated: Callable[[LoadTable], None]) -> None:
        self._stats, self._spawn, self._on_seated = stats, spawn, on_seated
        self._mix = Mix(stats.plan)
        self.numbers = range(share, stats.plan.tables, stats.plan.processes)
        self.tables: list[LoadTable] = []
        """In the order of their numbers, with those that could not be seated."""
        self.departing: list[LoadTable] = []
        self.is_stuck = False
        """Whether seating has been given up, because no dealer answers."""
        self._seated: set[LoadTable] = set()
        self.seated: Counter[int] = Counter()
        """How many tables of each kind are seated."""
        self._wanted = 0
        self._last_seated_at = 0.0
        self._arrivals: set[asyncio.Task[None]] = set()
        self._departure: asyncio.Task[None] | None = None

    @property
    def is_changing(self) -> bool:
        return bool(self._arrivals or self._departure)

    def resize(self, tables: int) -> None:
        """Begin to seat tables or see them off, until the whole test has so many."""
        self._wanted = len(range(self.numbers.start, tables, self.numbers.step))
        self._change()

    def hold(self) -> None:
        """Stay at the present size, without the tables that are still sitting down."""
        self._wanted = len(self.tables)
        for task in self._arrivals:
            task.cancel()

    async def leave(self, patience_s: float) -> None:
        self.hold()
        if self._departure:
            self._departure.cancel()
        await self._see_off(self.tables + self.departing, patience_s)

    def _change(self) -> None:
        while len(self.tables) < self._wanted and len(self._arrivals) < SEATING_AT_ONCE and not self.is_stuck:
            number = self.numbers[len(self.tables)]
            self.tables.append(table := LoadTable(self._stats, number, self._mix.kind_of(number)))
            self._arrivals.add(task := self._spawn(self._seat(table)))
            task.add_done_callback(self._changed)
        if len(self.tables) > self._wanted and not self._departure:
            staying = max(self._wanted, len(self.tables) - LEAVING_AT_ONCE)
            self.tables, self.departing = self.tables[:staying], self.tables[staying:]
            for table in self.departing:
                table.is_departing = True
            self._departure = self._spawn(self._depart())
            self._departure.add_done_callback(self._changed)

    def _changed(self, task: asyncio.Task[None]) -> None:
        self._arrivals.discard(task)
        if task is self._departure:
            self._departure = None
        self._change()

    async def _seat(self, table: LoadTable) -> None:
        stats, began = self._stats, perf_counter()
        in_time = await table.sit()
        if table.is_departing:
            return
        if table.playing:
            self._seated.add(table)
            self.seated[table.kind] += 1
            self._last_seated_at = perf_counter()
            self._on_seated(table)
            return
        stats.count("unseated")
        if not in_time:
            stats.last_problem = stats.last_problem or f"no answer in {stats.plan.timeout:g} s"
        if not stats.reached or not (in_time or self._last_seated_at > began):
            self.is_stuck = True

    async def _depart(self) -> None:
        tables, patience_s = self.departing, self._stats.plan.patience_s
        await drained(lambda: sum(table.playing and not table.quiet for table in tables), patience_s)
        for table in tables:
            table.count_unanswered(perf_counter())
        await self._see_off(tables, patience_s)
        for table in self._seated.intersection(tables):
            self._seated.remove(table)
            self.seated[table.kind] -= 1
        self.departing = []

    async def _see_off(self, tables: list[LoadTable], patience_s: float) -> None:
        """Check each place's view one last time, and then give the places up, so that the tables can be deleted."""
        everyone = [player for table in tables for player in table.players]

        def unanswered() -> int:
            return sum(player.closing_commands for player in everyone)

        for table in tables:
            for player in table.players if table.playing else ():
                player.look()
        answering = await drained(unanswered, patience_s)
        for table in tables:
            table.leave()
        if not (answering and await drained(unanswered, patience_s)):
            self._stats.count("not_left")
            await self._stats.watchdog.verdicts()
        for player in everyone:
            player.hang_up()
