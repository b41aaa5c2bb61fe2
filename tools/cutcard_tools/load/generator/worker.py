"""Runs the scenario at one process's share of the tables."""

import asyncio
import random
from collections.abc import Callable, Coroutine
from itertools import count
from math import ceil, inf
from time import perf_counter, process_time
from typing import Any

from cutcard_tools.load.generator.game_play import RandomSeat
from cutcard_tools.load.generator.pacing import ClosedLoop, Timetable
from cutcard_tools.load.generator.stats import TEXT_CHARS, WorkerReport, WorkerStats, micros
from cutcard_tools.load.generator.table import LoadTable
from cutcard_tools.load.plan import LoadPlan, Scenario

SEATING_AT_ONCE = 24
"""How many tables are seated at once. It is small enough for any listening socket's backlog."""

TIMER_S = 0.001
"""The shortest sleep. The event loop treats a shorter one as zero, and would spin."""

TICK_S = 0.01
CHURN_AWAY_S = 0.05
"""The longest that a churned connection stays away, so that it has events to catch up on."""


class Worker:
    """Has every table whose number, modulo the number of processes, is `share`.

    Its times come from `perf_counter`, which all processes of a machine share.
    """

    def __init__(self, plan: LoadPlan, share: int, crash: Callable[[BaseException], None]) -> None:
        self._plan = plan
        self._stats = stats = WorkerStats(plan)
        self._crash = crash
        self._tables = [LoadTable(stats, number) for number in range(share, plan.tables, plan.processes)]
        self._timetables = {table: Timetable(table) for table in self._tables if plan.rate or plan.search}
        self._started: set[LoadTable] = set()
        self._seated = 0
        self._playing: list[asyncio.Task[None]] = []
        self._phase_task: asyncio.Task[None]

    def seat(self) -> None:
        self._phase_task = self._spawn(self._sit())

    def stop(self) -> None:
        """Stop seating tables or sending commands now."""
        self._stats.end = min(self._stats.end, perf_counter())
        self._phase_task.cancel()

    def count_unanswered(self) -> None:
        """Stop waiting for replies, and count the commands that are still unanswered."""
        for table in self._tables:
            table.count_unanswered(perf_counter())
        for timetable in self._timetables.values():
            timetable.count_unanswered(perf_counter())
        self._stats.start = inf

    def leave(self, timeout_s: float) -> None:
        self.stop()
        self._phase_task = self._spawn(self._leave(timeout_s))

    def report_after(self, call: Callable[["Worker"], None] | None) -> WorkerReport:
        if call:
            call(self)
        now, stats = perf_counter(), self._stats
        report, stats.report = stats.report, WorkerReport()
        report.busy = not self._phase_task.done() or (now >= stats.end and not self._quiet())
        report.last_problem = stats.last_problem[:TEXT_CHARS]
        report.seated, report.connected, report.cpu_s = self._seated, stats.connected, process_time()
        return report

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: task.cancelled() or ((error := task.exception()) and self._crash(error)))
        return task

    def _quiet(self) -> bool:
        owing = any(each.table.playing and each.due < self._stats.end for each in self._timetables.values())
        return not owing and all(table.quiet for table in self._tables if table.playing)

    async def _sit(self) -> None:
        plan, began, waiting = self._plan, perf_counter(), iter(self._tables)
        if plan.ramp and plan.rate:
            self._playing = [self._spawn(self._keep_time(began, plan.rate))]

        async def seat_tables() -> None:
            for table in waiting:
                await asyncio.sleep(began + plan.ramp * table.number / plan.tables - perf_counter())
                if not await table.sit():
                    self._stats.last_problem = self._stats.last_problem or f"no answer in {plan.timeout:g} s"
                elif table.playing:
                    self._seated += 1
                    if plan.ramp:
                        self._warm_up(table, began)
                    continue
                elif self._stats.reached:
                    continue
                for _ in waiting:  # The dealer is unreachable, so skip the remaining tables.
                    pass

        await asyncio.gather(*(seat_tables() for _ in range(SEATING_AT_ONCE)))
        if self._seated:
            await asyncio.sleep(began + plan.ramp - perf_counter())

    def _warm_up(self, table: LoadTable, began: float) -> None:
        if rate := self._plan.rate:
            period, first = self._plan.tables / rate, began + table.number / rate
            self._timetables[table].set(first + ceil((perf_counter() - first) / period) * period, period)
        elif not self._plan.search:
            self._start_closed_loop(table)

    def _start_closed_loop(self, table: LoadTable) -> None:
        if table in self._started or self._plan.scenario is Scenario.IDLE:
            return
        self._started.add(table)
        if self._plan.game:
            for player in table.players[: self._plan.seats]:
                RandomSeat(table, player)
        else:
            ClosedLoop(table)

    def measure(self, start: float, end: float, rate: float | None) -> None:
        """Measure the commands that fall due from `start` to `end`."""
        # The margin keeps out a command that falls due exactly at the end, whatever the rounding.
        self._stats.start, self._stats.end = start, end - 1e-6
        for task in self._playing:
            task.cancel()
        self._playing = [self._spawn(self._measure_lag())]
        for table in self._tables:
            if table.playing and rate:
                self._timetables[table].set(start + table.number / rate, self._plan.tables / rate)
            elif table.playing:
                self._start_closed_loop(table)
        if rate:
            self._playing.append(self._spawn(self._keep_time(start, rate)))
        if self._plan.scenario is Scenario.CHURN:
            self._playing.append(self._spawn(self._churn(start)))
        elif self._plan.scenario is Scenario.STORM:
            self._playing.append(self._spawn(self._storm(start)))

    async def _until(self, moment: float) -> bool:
        """Sleep until `moment`. Return False if the measured period ends first."""
        while moment < self._stats.end and (left := moment - perf_counter()) > 0:
            await asyncio.sleep(max(TIMER_S, left))
        return moment < self._stats.end

    async def _keep_time(self, start: float, rate: float) -> None:
        """Wake the tables in turn: command k of the whole test is due at k / rate, at table k modulo tables."""
        period, lap = self._plan.tables / rate, 0
        while True:
            began = perf_counter()
            for table, timetable in self._timetables.items():
                if not await self._until(start + lap * period + table.number / rate):
                    break
                timetable.catch_up(None, perf_counter())
            if start + lap * period >= self._stats.end:
                break
            # A woken table sends all its overdue commands, so skip the laps that are already past.
            lap = max(lap + 1, int((began - start) / period))
            await asyncio.sleep(0)
        for timetable in self._timetables.values():
            timetable.catch_up(None, perf_counter())

    async def _measure_lag(self) -> None:
        """Measure how late this process's timers fire. Its sending and reading are late by the same amount."""
        for beat in count(1):
            moment = self._stats.start + beat * TICK_S
            if not await self._until(moment):
                return
            self._stats.report.lags.append(micros(perf_counter() - moment))

    async def _churn(self, start: float) -> None:
        players = [player for table in self._tables if table.playing for player in table.players]
        moment = start
        while players and await self._until(moment := moment + self._plan.drop_every / len(players)):
            random.choice(players).drop(random.uniform(0, CHURN_AWAY_S))

    async def _storm(self, start: float) -> None:
        for storm in count(1):
            if not await self._until(start + storm * self._plan.drop_every):
                return
            for table in self._tables:
                for player in table.players if table.playing else ():
                    player.drop(0)

    async def _leave(self, timeout_s: float) -> None:
        """Check each place's view one last time, and then give the places up, so that the tables can be deleted."""
        everyone = [player for table in self._tables for player in table.players]

        async def answers() -> bool:
            left, since = inf, perf_counter()
            while waiting := sum(player.closing_commands for player in everyone):
                if waiting < left:
                    left, since = waiting, perf_counter()
                elif perf_counter() - since > timeout_s:
                    return False
                await asyncio.sleep(TICK_S)
            return True

        for table in self._tables:
            for player in table.players if table.playing else ():
                player.look()
        answering = await answers()
        for table in self._tables:
            table.leave()
        if not (answering and await answers()):
            self._stats.count("not_left")
        for player in everyone:
            player.hang_up()
