"""Runs a load test: it seats the tables, measures one period or searches through several, and leaves."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import inf
from time import perf_counter

from cutcard.errors import BadMessage, CutcardError
from cutcard_tools.load import assessment, server_metrics
from cutcard_tools.load.figures import Period, Series
from cutcard_tools.load.generator.processes import WorkerPool
from cutcard_tools.load.generator.stats import MOST_DETAILS, Violation, WorkerReport
from cutcard_tools.load.generator.worker import Worker
from cutcard_tools.load.neighbour.messages import NeighbourPlan
from cutcard_tools.load.neighbour.process import NeighbourProcess, second_address
from cutcard_tools.load.plan import LoadPlan, Scenario
from cutcard_tools.load.result import LoadResult
from cutcard_tools.load.search import search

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
        self.connections = 0
        self.memory: int | None = None
        self.stopping = False
        """Set this to end early and still get a result."""
        self._pool = WorkerPool(plan)
        self._reports: list[WorkerReport] = []
        self._period: Period | None = None
        self._details: list[Violation] = []
        self._counts: Counter[str] = Counter()
        self._peak: int | None = None
        self._last_problem = ""
        self._answering = True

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
        assessment.judge(self.plan, result, self._counts, self._last_problem)
        return result

    async def _run_phases(self) -> LoadResult:
        plan = self.plan
        await self._ask(Worker.seat)
        self.series, self.stage = Series(plan, perf_counter()), "ramping up" if plan.ramp else "seating"
        while self._busy and not self.stopping:
            await self._poll(POLL_S / 2)
            self.progress = self._seated / plan.tables
        if not self._seated and not self.stopping:
            await self._leave()
            code, _, message = self._last_problem.partition(": ")
            if code == "bad_message":
                is_ours = "top_up" in message and "its options are" not in message
                raise BadMessage(f"{message}; the load test sets top_up itself" if is_ours else message)
            raise CutcardError(assessment.none_seated(self.errors, self._last_problem))
        if plan.search:
            result = await search(plan, self._measure, lambda: self.stopping)
        elif plan.scenario is Scenario.NEIGHBOUR and not self.stopping:
            result = await self._measure_beside_neighbour()
        else:
            result = await self._measure(plan.rate)
        result.stopped_early = self.stopping
        await self._leave()
        return result

    async def _measure_beside_neighbour(self) -> LoadResult:
        plan, source = self.plan, second_address(self.plan.urls[0])
        neighbour_plan = NeighbourPlan(
            url=plan.urls[0],
            kind=plan.neighbour,
            spread=plan.spread,
            seconds=plan.seconds,
            set_up_s=min(plan.seconds, NEIGHBOUR_SET_UP_S),
            source=source,
            spare_connections=0 if source else plan.tables * plan.places + 1,  # One more reads /metrics.
            create_key=plan.create_key,
            leave_s=plan.timeout,
        )
        async with NeighbourProcess(neighbour_plan) as neighbour:
            self.stage = "the neighbour sets up"
            while neighbour.setting_up and not self.stopping:
                await self._poll(POLL_S)
            result = await self._measure(plan.rate)
            self.stage = "the neighbour leaves"
            result.neighbour = await neighbour.stop()
        return result

    async def _measure(self, rate: float | None) -> LoadResult:
        plan = self.plan
        if not self._answering:  # Let the backlog of a search's previous attempt drain first.
            await self._settle(plan.timeout)
        first = await self._read()
        await self._ask()
        self._mark(early=True)
        period = self._period = Period(plan, rate, perf_counter(), self._reports)
        self.stage = f"trying {rate:,.0f} a second" if plan.search else "measuring"
        if not self.stopping:
            await self._ask(partial(Worker.measure, start=period.start, end=period.end, rate=rate))
        while (left := period.end - perf_counter()) > 0 and not self.stopping:
            self.progress = 1 - left / plan.seconds
            await self._poll(min(POLL_S, left))
        period.end = min(period.end, perf_counter())
        await self._ask(Worker.stop)
        self.stage, self.progress = "waiting for the last replies", 1
        # In a search, a reply that is later than this has already failed the attempt.
        await self._settle(min(plan.timeout, max(HURRIED_S, (plan.max_p99 or 0) / 500) if plan.search else inf))
        self._answering = not self._busy
        await self._ask(Worker.count_unanswered)
        self._mark(early=True)
        self._period = None
        return period.result(first, await self._read())

    async def _settle(self, timeout_s: float) -> None:
        began = perf_counter()
        while self._busy and perf_counter() - began < min(timeout_s, HURRIED_S if self.stopping else inf):
            await self._poll(POLL_S / 5)

    async def _leave(self) -> None:
        self.stage = "leaving"
        hurried = self.stopping or not self._seated or not (self._answering or self.plan.search)
        await self._ask(partial(Worker.leave, timeout_s=min(self.plan.timeout, HURRIED_S if hurried else inf)))
        while self._busy:
            await asyncio.sleep(POLL_S / 5)
            await self._ask()

    @property
    def _busy(self) -> bool:
        return any(report.busy for report in self._reports)

    @property
    def _seated(self) -> int:
        return sum(report.seated for report in self._reports)

    async def _poll(self, after_s: float) -> None:
        await asyncio.sleep(after_s)
        await self._ask()
        if not self._period or self._period.end - perf_counter() > POLL_S or self.progress == 1:
            self._mark()

    def _mark(self, *, early: bool = False) -> None:
        self.series.mark(perf_counter(), self._period is not None, self.connections, self.memory, early=early)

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
        self.connections = sum(report.connected for report in reports)

    async def _read(self) -> server_metrics.MetricsSample | None:
        reading = await server_metrics.read(self.plan.urls)
        self.memory = reading.memory_bytes if reading else None
        self._peak = max(self._peak or 0, self.memory or 0) or None
        return reading

    async def _keep_reading(self) -> None:
        while True:
            await asyncio.sleep(max(METRICS_S, self.series.step_s))
            await self._read()
