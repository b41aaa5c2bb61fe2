"""Runs the scenario at one process's share of the tables."""

import asyncio
import random
from collections.abc import Callable, Coroutine
from itertools import count
from math import inf
from time import perf_counter, process_time
from typing import Any

from cutcard_tools.load.generator.crowd import Crowd, drained
from cutcard_tools.load.generator.game_play import GamePlay
from cutcard_tools.load.generator.pacing import FreePlay, Timetable
from cutcard_tools.load.generator.stats import TEXT_CHARS, WorkerReport, WorkerStats, micros
from cutcard_tools.load.generator.table import LoadTable
from cutcard_tools.load.mix import Mix
from cutcard_tools.load.plan import LoadPlan, Scenario, Stage
from cutcard_tools.load.schedule import Schedule

TIMER_S = 0.001
"""The shortest sleep. The event loop treats a shorter one as zero, and would spin."""

TICK_S = 0.01
CHURN_AWAY_S = 0.05
"""The longest that a churned connection stays away, so that it has events to catch up on."""

LONG_S = 1e8
"""The length of a warm-up's timetable, which runs until the measured one replaces it."""


class Worker:
    """Has a `Crowd`, and says when its tables play.

    Its times come from `perf_counter`, which all processes of a machine share.
    """

    def __init__(self, plan: LoadPlan, share: int, crash: Callable[[BaseException], None]) -> None:
        self._plan = plan
        self._stats = WorkerStats(plan)
        self._crash = crash
        self._crowd = Crowd(self._stats, share, self._spawn, self._on_seated)
        self._timetables: dict[int, Timetable] = {}
        """By table number."""
        self._schedule: Schedule | None = None
        """What the timetables follow."""
        self._is_playing = False
        self._playing: list[asyncio.Task[None]] = []
        self._watching: list[asyncio.Task[None]] = []
        self._phase_task: asyncio.Task[None]

    def seat(self, tables: int, ramp_s: float) -> None:
        """Bring the whole test to so many tables. With a ramp, they come one by one and play as they come."""
        self._watching = self._watching or [self._spawn(each.watch()) for each in self._stats.watchdog.endpoints]
        self._phase_task = self._spawn(self._sit(tables, ramp_s))

    def warm_up(self, rate: float | None = None) -> None:
        """Play, unmeasured."""
        self._stats.end = inf
        self._play(Schedule(perf_counter(), [Stage(LONG_S, rate, rate)]) if rate else None)

    def measure(self, schedule: Schedule) -> None:
        """Play, and measure the commands that fall due within the schedule."""
        plan = self._plan
        self._stats.measure(schedule)
        self._play(schedule if plan.rate else None)
        self._playing.append(self._spawn(self._measure_lag()))
        if plan.stages and not plan.rate:
            self._playing.append(self._spawn(self._follow_stages(schedule)))
        if plan.scenario is Scenario.CHURN:
            self._playing.append(self._spawn(self._churn(schedule.start)))
        elif plan.scenario is Scenario.STORM:
            self._playing.append(self._spawn(self._storm(schedule.start)))

    def stop(self) -> None:
        """Stop seating tables or sending commands now."""
        self._stats.end, self._is_playing = min(self._stats.end, perf_counter()), False
        self._phase_task.cancel()
        self._crowd.hold()

    def count_unanswered(self) -> None:
        """Stop waiting for replies, and count the commands that are still unanswered."""
        for table in self._crowd.tables + self._crowd.departing:
            table.count_unanswered(perf_counter())
        for timetable in self._timetables.values():
            timetable.count_unanswered(perf_counter())
        self._stats.start = inf

    def leave(self, patience_s: float) -> None:
        self.stop()
        self._phase_task = self._spawn(self._leave(patience_s))

    def hurry(self) -> None:
        """Do not wait to learn whether a silent dealer is frozen."""
        self._stats.watchdog.is_hurried = True

    def report_after(self, call: Callable[["Worker"], None] | None) -> WorkerReport:
        if call:
            call(self)
        now, stats = perf_counter(), self._stats
        report, stats.report = stats.report, WorkerReport()
        report.busy = not self._phase_task.done() or (now >= stats.end and not self._quiet())
        report.last_problem, report.frozen = stats.last_problem[:TEXT_CHARS], stats.watchdog.frozen
        report.seated, report.connected, report.cpu_s = dict(self._crowd.seated), stats.connected, process_time()
        return report

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: task.cancelled() or ((error := task.exception()) and self._crash(error)))
        return task

    def _quiet(self) -> bool:
        if self._crowd.is_changing or any(each.is_behind for each in self._timetables.values()):
            return False
        return all(table.quiet for table in self._crowd.tables if table.playing)

    async def _sit(self, tables: int, ramp_s: float) -> None:
        plan, crowd, began = self._plan, self._crowd, perf_counter()
        for table in crowd.tables:  # Those of an earlier attempt rest until the new ones are ready.
            table.play.is_started = False
        self._stats.end, crowd.is_stuck = inf, False
        if ramp_s:
            self.warm_up(plan.first_level if plan.rate else None)
        while (elapsed := perf_counter() - began) < ramp_s and not crowd.is_stuck:
            crowd.resize(int(tables * elapsed / ramp_s) + 1)
            await asyncio.sleep(TICK_S)
        crowd.resize(tables)
        while crowd.is_changing:
            await asyncio.sleep(TICK_S)
        await drained(lambda: sum(table.play.head_start for table in crowd.tables if table.playing), plan.patience_s)

    def _on_seated(self, table: LoadTable) -> None:
        plan = self._plan
        table.play = play = GamePlay(table) if plan.games else FreePlay(table)
        if plan.rate:
            self._timetables[table.number] = timetable = Timetable(table)
            if self._schedule:
                timetable.follow(self._schedule, perf_counter())
            return
        if isinstance(play, GamePlay) and plan.is_human and self._stats.start == inf:
            play.take_head_start()
        if self._is_playing:
            play.start()

    def _play(self, timetable: Schedule | None) -> None:
        for task in self._playing:
            task.cancel()
        self._playing, self._schedule = [], timetable
        if timetable:
            for each in self._timetables.values():
                each.follow(timetable, timetable.start)
            self._playing.append(self._spawn(self._keep_time(timetable)))
        elif not (self._is_playing or self._plan.rate):
            for table in self._crowd.tables:
                if table.playing:
                    table.play.start()
        self._is_playing = True

    async def _until(self, moment: float) -> bool:
        """Sleep until `moment`. Return False if the measured period ends first."""
        while moment < self._stats.end and (left := moment - perf_counter()) > 0:
            await asyncio.sleep(max(TIMER_S, left))
        return moment < self._stats.end

    async def _keep_time(self, schedule: Schedule) -> None:
        """Wake the tables in turn: command k of the whole test is due at table k modulo tables."""
        tables, lap = self._plan.tables, 0
        while schedule.due(lap * tables + self._crowd.numbers.start) < self._stats.end:
            began = perf_counter()
            for number in self._crowd.numbers:
                if not await self._until(schedule.due(lap * tables + number)):
                    break
                if timetable := self._timetables.get(number):
                    timetable.catch_up(perf_counter())
            # A woken table sends all its overdue commands, so skip the laps that are already past.
            lap = max(lap + 1, int(schedule.count(began) / tables))
            await asyncio.sleep(0)
        for timetable in self._timetables.values():
            timetable.catch_up(perf_counter())

    async def _follow_stages(self, schedule: Schedule) -> None:
        mix = Mix(self._plan)
        while await self._until(perf_counter() + TICK_S) and (now := perf_counter()) < self._stats.end:
            self._crowd.resize(mix.tables_for(schedule.level(now)))

    async def _measure_lag(self) -> None:
        """Measure how late this process's timers fire. Its sending and reading are late by the same amount."""
        for beat in count(1):
            moment = self._stats.start + beat * TICK_S
            if not await self._until(moment):
                return
            self._stats.report.lags.append(micros(perf_counter() - moment))

    async def _churn(self, moment: float) -> None:
        crowd, plan = self._crowd, self._plan
        while True:
            places = plan.people_at(crowd.seated) + crowd.seated.total() * plan.watchers
            if not await self._until(moment := moment + (plan.drop_every / places if places else TICK_S)):
                return
            if places and crowd.tables and (table := random.choice(crowd.tables)).playing:
                random.choice(table.players).drop(random.uniform(0, CHURN_AWAY_S))

    async def _storm(self, start: float) -> None:
        for storm in count(1):
            if not await self._until(start + storm * self._plan.drop_every):
                return
            for table in self._crowd.tables:
                for player in table.players if table.playing else ():
                    player.drop(0)

    async def _leave(self, patience_s: float) -> None:
        await self._crowd.leave(patience_s)
        for task in self._watching + self._playing:
            task.cancel()
