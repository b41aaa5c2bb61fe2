"""Adds up the workers' reports into the figures of one measured period, and into the series over time."""

from collections import Counter
from math import ceil

from cutcard_tools.load.generator.stats import WorkerReport
from cutcard_tools.load.histogram import Histogram
from cutcard_tools.load.plan import LoadPlan
from cutcard_tools.load.result import GameResult, Generator, Interruptions, Latency, LoadResult, Point, Server
from cutcard_tools.load.server_metrics import MetricsSample

BUSY_PERCENT = 90
"""A generator process that uses this much of a core counts as the bottleneck."""

LAG_MS = 10
"""It also counts as the bottleneck if its own p99 lag is above this, and is at least half of the measured p99."""


class Period:
    """One measured period. It lasts until the last reply, so a dealer that falls behind gets its true rate."""

    def __init__(self, plan: LoadPlan, rate: float | None, start: float, before: list[WorkerReport]) -> None:
        self._plan, self._rate = plan, rate
        self.start, self.end = start, start + plan.seconds
        self._before = self._latest = before
        self._last_reply = self._cpu_until = start
        self._replies, self._told, self._lags, self._outages = Histogram(), Histogram(), Histogram(), Histogram()
        self._next_turns = Histogram()
        self._counts: Counter[str] = Counter()

    def add(self, reports: list[WorkerReport], now: float) -> None:
        if self._cpu_until < self.end:  # Leave out the idle wait for last replies, which would hide a busy generator.
            self._latest, self._cpu_until = reports, now
        for report in reports:
            self._replies.add(report.replies)
            self._told.add(report.told + report.untold)
            for waited, count in report.unanswered:
                self._replies.add([waited], count)
                self._told.add([waited], count)
                self._counts["unanswered"] += count
            self._next_turns.add(report.next_turns)
            self._lags.add(report.lags)
            self._outages.add(report.outages)
            self._counts.update(report.counts, commands=len(report.replies), untold=len(report.untold))
            self._last_reply = max(self._last_reply, report.last_reply)

    def result(self, first: MetricsSample | None, last: MetricsSample | None) -> LoadResult:
        plan, counts, reply = self._plan, self._counts, self._replies.percentiles()
        seconds = max(self.end, self._last_reply) - self.start
        tables = sum(report.seated for report in self._before)
        return LoadResult(
            urls=plan.urls,
            scenario=plan.scenario,
            codec=plan.codec,
            tables=tables,
            seats=plan.seats,
            watchers=plan.watchers,
            connections=tables * plan.places,
            rate=self._rate,
            seconds=round(seconds, 3),
            commands=counts["commands"],
            commands_per_s=round(counts["commands"] / seconds, 1) if seconds else 0,
            refused=counts["refused"],
            unanswered=counts["unanswered"],
            untold=counts["untold"],
            cuts=counts["cuts"],
            late_cuts=counts["late_cuts"],
            latency_ms=Latency(reply.p50, reply.p99, reply.p999, reply.max, self._told.percentiles()),
            interruptions=Interruptions(
                counts["dropped"],
                counts["broken"],
                counts["failed_connects"],
                counts["not_back"],
                self._outages.percentiles(),
            ),
            server=self._server(first, last),
            generator=self._generator(reply.p99),
            game=self._game(round(seconds, 3)) if plan.game else None,
        )

    def _game(self, seconds: float) -> GameResult:
        hands = self._counts["hands"]
        rate = round(hands / seconds, 1) if seconds else 0
        return GameResult(self._plan.game, hands, rate, self._next_turns.percentiles(), self._counts["stalled"])

    def _server(self, first: MetricsSample | None, last: MetricsSample | None) -> Server:
        server = Server(memory_bytes=last.memory_bytes if last else None)
        if first and last and first.start_times == last.start_times and first.cpu_s <= last.cpu_s:
            used, commands = last.cpu_s - first.cpu_s, self._counts["commands"]
            server.cpu_s = round(used, 3)
            server.cpu_percent = round(100 * used / (last.when - first.when), 1)
            server.cpu_us_per_command = round(1e6 * used / commands, 1) if commands else None
        return server

    def _generator(self, p99: float | None) -> Generator:
        used = max(after.cpu_s - before.cpu_s for before, after in zip(self._before, self._latest, strict=True))
        percent = round(100 * used / (self._cpu_until - self.start), 1) if self._cpu_until > self.start else 0
        lag = self._lags.percentiles().p99
        late = lag is not None and p99 is not None and lag > LAG_MS and lag >= p99 / 2
        return Generator(self._plan.processes, percent, lag, percent >= BUSY_PERCENT or late)


class Series:
    """Groups replies by the time of their arrival, so that a stall shows as a gap followed by a peak."""

    MOST_POINTS = 1_000

    def __init__(self, plan: LoadPlan, origin: float) -> None:
        self.points: list[Point] = []
        self.step_s = max(min(1, plan.seconds / 20), 0.1, (plan.ramp + plan.seconds) / self.MOST_POINTS)
        self._origin = self._since = origin
        self._waits: list[int] = []
        self._errors = 0

    def add(self, reports: list[WorkerReport]) -> None:
        for report in reports:
            self._waits += report.replies + report.unmeasured
            self._errors += sum(report.errors.values())

    def mark(self, now: float, measured: bool, connections: int, memory: int | None, *, early: bool = False) -> None:
        """Close the current interval, if it is over or must end `early`."""
        length = now - self._since
        if length >= self.step_s * (0.001 if early else 0.95):
            waits = sorted(self._waits)
            p50, p99, most = (waits[ceil(len(waits) * part) - 1] / 1000 if waits else None for part in (0.5, 0.99, 1))
            rate, t = round(len(waits) / length, 1), round(now - self._origin, 3)
            self.points.append(Point(t, measured, rate, p50, p99, most, self._errors, connections, memory))
            self._since, self._waits, self._errors = now, [], 0
