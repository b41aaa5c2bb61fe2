"""Runs a load test: it seats the tables, measures one period or searches through several, and leaves."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import inf
from time import perf_counter

from cutcard.errors import BadMessage, CutcardError
from cutcard_tools.load import assessment, server_metrics
from cutcard_tools.load.figures import Period
from cutcard_tools.load.generator.processes import WorkerPool
from cutcard_tools.load.generator.stats import MOST_DETAILS, Violation, WorkerReport
from cutcard_tools.load.generator.worker import Worker
from cutcard_tools.load.mix import Mix
from cutcard_tools.load.neighbour.messages import NeighbourPlan
from cutcard_tools.load.neighbour.process import NeighbourProcess, second_address
from cutcard_tools.load.plan import WARM_UP_THINKS, Limit, LoadPlan, Scenario, Stage
from cutcard_tools.load.result import LoadResult
from cutcard_tools.load.schedule import Schedule
from cutcard_tools.load.search import search
from cutcard_tools.load.series import Series

POLL_S = 0.05
METRICS_S = 1.0
NEIGHBOUR_SET_UP_S = 30

HURRIED_S = 1.0
"""How long to wait for the last replies after Ctrl-C, or when the dealer has already failed to answer."""


class LoadRun:
    """One load test. Its public attributes say how far it is, for a display."""

    def __init__(self, plan: LoadPlan) -> None:
        self.plan = plan
        self.stage, self.progress = "starting", 0.0
        self.series = Series(plan, perf_counter())
        self.errors: Counter[str] = Counter()
        self.violations: Counter[str] = Counter()
        self.memory: int | None = None
        self.stopping = False
        """Set this to end early and still get a result."""
        self._pool = WorkerPool(plan)
        self._mix = Mix(plan)
        self._reports: list[WorkerReport] = []
        self._period: Period | None = None
        self._details: list[Violation] = []
        self._counts: Counter[str] = Counter()
        self._peak: int | None = None
        self._last_problem = ""
        self._answering = True
        self._frozen: dict[str, None] = {}
        """The URLs that have stopped answering at some time."""
        self._all_frozen = False

    @property
    def connections(self) -> int:
        return self.series.connections

    async def result(self) -> LoadResult:
        """Run the test. Raises `CutcardError` if not one table could be seated, and `BadMessage` if the plan is why."""
        async with self._pool:
            before = await self._read()
            sampling = asyncio.create_task(self._keep_reading())
            try:
                result = await self._run_phases()
            finally:
                sampling.cancel()
        result.server.memory_before_bytes = before.memory_bytes if before else None
        result.server.memory_peak_bytes = self._peak
        result.errors = dict(self.errors.most_common())
        result.violations, result.violations_by_kind = self.violations.total(), dict(self.violations.most_common())
        result.violation_details, result.series = self._details, self.series.points
        result.frozen = list(self._frozen)
        assessment.judge(self.plan, result, self._counts, self._last_problem, all_frozen=self._all_frozen)
        return result

    async def _run_phases(self) -> LoadResult:
        plan = self.plan
        self.series = Series(plan, perf_counter())
        await self._seat(self._tables_for(plan.first_level), plan.ramp)
        code, _, message = self._last_problem.partition(": ")
        if "bad_message" in self.errors or not (self._seated or self.stopping):
            await self._leave()
            if code == "bad_message":
                is_ours = "top_up" in message and "its options are" not in message
                raise BadMessage(f"{message}; the load test sets top_up itself" if is_ours else message)
            raise CutcardError(assessment.none_seated(plan, self.errors, self._last_problem, list(self._frozen)))
        if plan.search:
            result = await search(plan, self._attempt)
        elif plan.scenario is Scenario.NEIGHBOUR and not self._ending:
            result = await self._measure_beside_neighbour()
        else:
            result = await self._measure(plan.level or self._mix.people(plan.tables))
        result.stopped_early = self._ending
        await self._leave()
        return result

    def _tables_for(self, level: float) -> int:
        plan = self.plan
        return plan.tables if plan.rate or not plan.people else self._mix.tables_within_plan(level)

    async def _seat(self, tables: int, ramp_s: float = 0) -> None:
        self.stage = "ramping up" if ramp_s else "seating"
        await self._ask(partial(Worker.seat, tables=tables, ramp_s=ramp_s))
        while self._busy and not self._ending and "bad_message" not in self.errors:
            await self._poll(POLL_S / 2)
            self.progress = min(1, self._seated / tables)

    async def _attempt(self, level: float) -> tuple[LoadResult, Limit | None]:
        tables = self._tables_for(level)
        if not self._answering:  # Let the backlog of the previous attempt drain first.
            await self._settle(self.plan.patience_s)
        if not self.plan.rate and tables != self._seated and not self._ending:
            await self._seat(tables)
        is_gone = not self.connections
        result = await self._measure(level, skip=is_gone)
        if self._ending or is_gone:
            return result, Limit.STOPPED if self.stopping else Limit.NO_ANSWER
        is_short = not self.plan.rate and result.tables < tables
        return result, assessment.obstacle(self.errors, self._counts) if is_short else None

    async def _measure_beside_neighbour(self) -> LoadResult:
        plan, source = self.plan, second_address(self.plan.urls[0])
        neighbour_plan = NeighbourPlan(
            url=plan.urls[0],
            kind=plan.neighbour,
            spread=plan.spread,
            seconds=plan.seconds,
            set_up_s=min(plan.seconds, NEIGHBOUR_SET_UP_S),
            source=source,
            spare_connections=0 if source else self._mix.connections(plan.tables) + 1,  # One more reads /metrics.
            create_key=plan.create_key,
            leave_s=plan.timeout,
        )
        async with NeighbourProcess(neighbour_plan) as neighbour:
            self.stage = "the neighbour sets up"
            while neighbour.setting_up and not self._ending:
                await self._poll(POLL_S)
            result = await self._measure(plan.level)
            self.stage = "the neighbour leaves"
            result.neighbour = await neighbour.stop()
        return result

    async def _measure(self, level: float, *, skip: bool = False) -> LoadResult:
        """Go through the plan's stages, or if it has none, hold this level."""
        plan, trying = self.plan, f"{level:,.0f} {'a second' if self.plan.rate else 'people'}"
        if plan.is_human and plan.first_level and not (skip or self._ending):
            self.stage = f"warming up {trying}" if plan.search else "warming up"
            await self._ask(Worker.warm_up)
            await self._wait(perf_counter(), perf_counter() + WARM_UP_THINKS * plan.think)
        first = await self._read()
        await self._ask()
        self._mark(early=True)
        schedule = Schedule(perf_counter(), plan.stages or [Stage(plan.seconds, level, level)])
        period = self._period = Period(plan, schedule, self._reports)
        readings: list[asyncio.Task[server_metrics.MetricsSample | None]] = []
        if not (skip or self._ending):
            await self._ask(partial(Worker.measure, schedule=schedule))
            for index, (start, stage) in enumerate(zip(schedule.starts, schedule.stages, strict=True)):
                if index and not self._ending:
                    readings.append(asyncio.create_task(self._read()))
                numbered = f"stage {index + 1} of {len(plan.stages)}"
                self.stage = f"trying {trying}" if plan.search else numbered if plan.stages else "measuring"
                await self._wait(start, start + stage.seconds)
        period.end = min(period.end, perf_counter())
        await self._ask(Worker.stop)
        self.stage, self.progress = "waiting for the last replies", 1
        # In a search, a reply that is later than this has already failed the attempt.
        await self._settle(min(plan.patience_s, max(HURRIED_S, (plan.max_p99 or 0) / 500) if plan.search else inf))
        self._answering = not self._busy
        await self._ask(Worker.count_unanswered)
        self._mark(early=True)
        self._period = None
        return period.result([first, *await asyncio.gather(*readings, self._read())], self.series.origin)

    async def _wait(self, start: float, end: float) -> None:
        while (left := end - perf_counter()) > 0 and not self._ending:
            self.progress = 1 - left / (end - start)
            await self._poll(min(POLL_S, left))

    async def _settle(self, timeout_s: float) -> None:
        began = perf_counter()
        while self._busy and perf_counter() - began < min(timeout_s, HURRIED_S if self._ending else inf):
            await self._poll(POLL_S / 5 if perf_counter() - began < HURRIED_S else POLL_S)

    async def _leave(self) -> None:
        self.stage = "leaving"
        hurried = self._ending or not self._seated or not (self._answering or self.plan.search)
        await self._ask(partial(Worker.leave, patience_s=min(self.plan.patience_s, HURRIED_S if hurried else inf)))
        while self._busy:
            await asyncio.sleep(POLL_S / 5)
            await self._ask(Worker.hurry if self.stopping else None)

    @property
    def _ending(self) -> bool:
        return self.stopping or self._all_frozen

    @property
    def _busy(self) -> bool:
        return any(report.busy for report in self._reports)

    @property
    def _seated(self) -> int:
        return sum(sum(report.seated.values()) for report in self._reports)

    async def _poll(self, after_s: float) -> None:
        await asyncio.sleep(after_s)
        await self._ask()
        if not self._period or self._period.end - perf_counter() > POLL_S or self.progress == 1:
            self._mark()

    def _mark(self, *, early: bool = False) -> None:
        now = perf_counter()
        self.series.mark(now, self._period.schedule.level(now) if self._period else None, self.memory, early=early)

    async def _ask(self, call: Callable[[Worker], None] | None = None) -> None:
        self._reports = reports = await self._pool.ask(call)
        self.series.add(reports)
        if self._period:
            self._period.add(reports, perf_counter())
        for report in reports:
            self.errors.update(report.errors)
            self.violations.update(report.violations)
            self._counts.update(report.counts)
            self._details += report.details[: MOST_DETAILS - len(self._details)]
            self._last_problem = report.last_problem or self._last_problem
            self._frozen |= dict.fromkeys(report.frozen)
            self._all_frozen |= len(report.frozen) == len(self.plan.urls)

    async def _read(self) -> server_metrics.MetricsSample | None:
        reading = None if self._all_frozen else await server_metrics.read(self.plan.urls)
        self.memory = reading.memory_bytes if reading else None
        self._peak = max(self._peak or 0, self.memory or 0) or None
        return reading

    async def _keep_reading(self) -> None:
        while True:
            await asyncio.sleep(max(METRICS_S, self.series.step_s))
            await self._read()
