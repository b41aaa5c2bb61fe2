"""Adds up the workers' reports into the figures of one measured period: in all, for each game and for each stage."""

from collections import Counter, defaultdict
from typing import Any

from cutcard_tools.load.generator.stats import Tally, WorkerReport, micros
from cutcard_tools.load.histogram import Histogram
from cutcard_tools.load.plan import LoadPlan
from cutcard_tools.load.result import GameResult, Generator, Interruptions, Latency, LoadResult, Server, StageResult
from cutcard_tools.load.schedule import Schedule
from cutcard_tools.load.server_metrics import MetricsSample

BUSY_PERCENT = 90
"""A generator process that uses this much of a core counts as the bottleneck."""

LAG_MS = 10
"""It also counts as the bottleneck if its own p99 lag is above this, and is at least half of the measured p99."""


def _per_second(count: int, seconds: float) -> float:
    return round(count / seconds, 1) if seconds > 0 else 0


class _Totals:
    """The sum of any number of tallies."""

    def __init__(self, *parts: "_Totals") -> None:
        self.replies: Histogram = Histogram(*(part.replies for part in parts))
        self.told: Histogram = Histogram(*(part.told for part in parts))
        self.next_turns: Histogram = Histogram(*(part.next_turns for part in parts))
        self.counts: Counter[str] = sum((part.counts for part in parts), Counter())

    def add(self, tally: Tally, think_us: int) -> None:
        self.replies.add(tally.replies, every=think_us)
        self.told.add(tally.told + tally.untold, every=think_us)
        for waited, count in tally.unanswered:
            self.replies.add([waited], count, every=think_us)
            self.told.add([waited], count, every=think_us)
            self.counts["unanswered"] += count
        self.next_turns.add(tally.next_turns, every=think_us)
        self.counts.update(tally.counts, commands=len(tally.replies), untold=len(tally.untold))

    def figures(self, seconds: float) -> dict[str, Any]:
        """The fields of `Figures`."""
        counts, reply = self.counts, self.replies.percentiles()
        return {
            "commands": counts["commands"],
            "commands_per_s": _per_second(counts["commands"], seconds),
            "refused": counts["refused"],
            "unanswered": counts["unanswered"],
            "latency_ms": Latency(reply.p50, reply.p99, reply.p999, reply.max, self.told.percentiles()),
        }


class Period:
    """One measured period. It lasts until the last reply, so a dealer that falls behind gets its true rate."""

    def __init__(self, plan: LoadPlan, schedule: Schedule, before: list[WorkerReport]) -> None:
        self._plan, self.schedule = plan, schedule
        self.start, self.end = schedule.start, schedule.end
        self._think_us = micros(plan.think) if plan.is_human else 0
        """A table sends nothing while it waits, so without this a stall of any length would count as one action."""
        self._before = self._latest = before
        self._last_reply = self._cpu_until = self.start
        self._totals: defaultdict[tuple[int, int], _Totals] = defaultdict(_Totals)
        self._lags, self._outages = Histogram(), Histogram()
        self._counts: Counter[str] = Counter()
        self._seated = _seated(before)
        """The tables of each kind, when there were most."""
        self._people: dict[int, int] = {}
        """By stage, the people who were seated at its end."""

    def add(self, reports: list[WorkerReport], now: float) -> None:
        if self._cpu_until < self.end:  # Leave out the idle wait for last replies, which would hide a busy generator.
            self._latest, self._cpu_until = reports, now
            self._seated = max(self._seated, seated := _seated(reports), key=Counter.total)
            self._people[self.schedule.stage_at(now)] = self._plan.people_at(seated)
        for report in reports:
            for key, tally in report.tallies.items():
                self._totals[key].add(tally, self._think_us)
            self._lags.add(report.lags)
            self._outages.add(report.outages)
            self._counts.update(report.counts)
            self._last_reply = max(self._last_reply, report.last_reply)

    def result(self, readings: list[MetricsSample | None], origin: float) -> LoadResult:
        """There is a reading for the start of each stage that began, and one for the end. `origin` is the series'."""
        plan, counts, totals = self._plan, self._counts, _Totals(*self._totals.values())
        seconds = max(self.end, self._last_reply) - self.start
        tables, people = self._seated.total(), plan.people_at(self._seated)
        kinds = list(range(len(plan.games)))
        return LoadResult(
            urls=plan.urls,
            scenario=plan.scenario,
            codec=plan.codec,
            tables=tables,
            seats=max(kind.seats for kind in plan.kinds),
            watchers=plan.watchers,
            people=people,
            connections=people + tables * plan.watchers,
            rate=self._rate(),
            think_s=plan.think if plan.thinks else None,
            seconds=round(seconds, 3),
            **totals.figures(seconds),
            untold=totals.counts["untold"],
            cuts=counts["cuts"],
            late_cuts=counts["late_cuts"],
            proofs=counts["proofs"],
            interruptions=Interruptions(
                counts["dropped"],
                counts["broken"],
                counts["failed_connects"],
                counts["not_back"],
                self._outages.percentiles(),
            ),
            server=_server(readings[0], readings[-1], totals.counts["commands"]),
            generator=self._generator(totals.replies.percentiles().p99),
            game=self._game(kinds, seconds) if kinds else None,
            games=[self._game([kind], seconds) for kind in kinds],
            stages=[self._stage(index, readings, origin) for index in range(len(readings) - 1) if plan.stages],
        )

    def _rate(self) -> float | None:
        """The mean rate that was asked for."""
        if not self._plan.rate:
            return None
        if not self._plan.stages or self.end <= self.start:
            return self.schedule.stages[0].first
        return round(self.schedule.count(self.end) / (self.end - self.start), 2)

    def _game(self, kinds: list[int], seconds: float) -> GameResult:
        totals = _Totals(*(each for (_, kind), each in self._totals.items() if kind in kinds))
        games, seated = [self._plan.games[kind] for kind in kinds], {kind: self._seated[kind] for kind in kinds}
        return GameResult(
            name="+".join(each.game for each in games),
            tables=sum(seated.values()),
            seats=max(each.seats for each in games),
            people=self._plan.people_at(seated),
            **totals.figures(seconds),
            hands=totals.counts["hands"],
            hands_per_s=_per_second(totals.counts["hands"], seconds),
            next_turn_ms=totals.next_turns.percentiles(),
            stalled=totals.counts["stalled"],
        )

    def _stage(self, index: int, readings: list[MetricsSample | None], origin: float) -> StageResult:
        totals = _Totals(*(each for (stage, _), each in self._totals.items() if stage == index))
        stage, start = self.schedule.stages[index], self.schedule.starts[index]
        seconds = min(stage.seconds, self.end - start)
        return StageResult(
            t=round(start - origin, 3),
            seconds=round(seconds, 3),
            first=stage.first,
            last=stage.last if seconds > stage.seconds - 1e-3 else round(stage.level(seconds)),  # It was cut short.
            people=self._people.get(index),
            **totals.figures(seconds),
            server_cpu_percent=_server(readings[index], readings[index + 1], 0).cpu_percent,
        )

    def _generator(self, p99: float | None) -> Generator:
        used = max(after.cpu_s - before.cpu_s for before, after in zip(self._before, self._latest, strict=True))
        percent = round(100 * used / (self._cpu_until - self.start), 1) if self._cpu_until > self.start else 0
        lag = self._lags.percentiles().p99
        late = lag is not None and p99 is not None and lag > LAG_MS and lag >= p99 / 2
        return Generator(self._plan.processes, percent, lag, percent >= BUSY_PERCENT or late)


def _seated(reports: list[WorkerReport]) -> Counter[int]:
    return sum((Counter(report.seated) for report in reports), Counter())


def _server(first: MetricsSample | None, last: MetricsSample | None, commands: int) -> Server:
    server = Server(memory_bytes=last.memory_bytes if last else None)
    if first and last and first.start_times == last.start_times and first.cpu_s <= last.cpu_s:
        used = last.cpu_s - first.cpu_s
        server.cpu_s = round(used, 3)
        server.cpu_percent = round(100 * used / (last.when - first.when), 1) if last.when > first.when else 0
        server.cpu_us_per_command = round(1e6 * used / commands, 1) if commands else None
    return server
