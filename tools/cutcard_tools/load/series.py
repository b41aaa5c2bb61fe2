"""The figures of a run over time, in intervals of about a second."""

from math import ceil

from cutcard_tools.load.generator.stats import WorkerReport
from cutcard_tools.load.plan import LoadPlan
from cutcard_tools.load.result import Point


class Series:
    """Groups replies by the time of their arrival, so that a stall shows as a gap followed by a peak."""

    MOST_POINTS = 1_000

    def __init__(self, plan: LoadPlan, origin: float) -> None:
        self.points: list[Point] = []
        self.step_s = max(min(1, plan.seconds / 20), 0.1, (plan.ramp + plan.seconds) / self.MOST_POINTS)
        self.origin = self._since = origin
        self.connections = self.people = 0
        self._plan = plan
        self._waits: list[int] = []
        self._errors = 0

    def add(self, reports: list[WorkerReport]) -> None:
        for report in reports:
            self._waits += report.unmeasured
            for tally in report.tallies.values():
                self._waits += tally.replies
            self._errors += sum(report.errors.values())
        self.connections = sum(report.connected for report in reports)
        self.people = sum(self._plan.people_at(report.seated) for report in reports)

    def mark(self, now: float, planned: float | None, memory: int | None, *, early: bool = False) -> None:
        """Close the current interval, if it is over or must end `early`. Only a measured one has a planned level."""
        length = now - self._since
        if length < self.step_s * (0.001 if early else 0.95):
            return
        waits = sorted(self._waits)
        p50, p99, most = (waits[ceil(len(waits) * part) - 1] / 1000 if waits else None for part in (0.5, 0.99, 1))
        point = Point(
            t=round(now - self.origin, 3),
            measured=planned is not None,
            planned=planned and round(planned, 1),
            commands_per_s=round(len(waits) / length, 1),
            p50_ms=p50,
            p99_ms=p99,
            max_ms=most,
            errors=self._errors,
            people=self.people,
            connections=self.connections,
            server_memory_bytes=memory,
        )
        self.points.append(point)
        self._since, self._waits, self._errors = now, [], 0
