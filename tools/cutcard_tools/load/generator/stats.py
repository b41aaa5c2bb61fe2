"""What the tables of one process share: the plan, the measured period, and the report that they write into."""

from math import inf

from msgspec import Struct

from cutcard_tools.load.generator.messages import Codec, GameMessage, Message
from cutcard_tools.load.generator.watchdog import Watchdog
from cutcard_tools.load.plan import LoadPlan
from cutcard_tools.load.schedule import Schedule

MOST_DETAILS = 20
"""How many violations are described in detail. All of them are counted."""
TEXT_CHARS = 200
"""Text that quotes the dealer is cut to this length."""


def micros(seconds: float) -> int:
    return int(seconds * 1e6)


class Violation(Struct):
    kind: str
    table: int
    place: int
    seq: int
    detail: str


class Tally(Struct):
    """What became of the commands that fell due in one stage, at one kind of table. Times are microseconds."""

    replies: list[int] = []
    told: list[int] = []
    unanswered: list[tuple[int, int]] = []
    """Pairs of a waiting time and the number of commands that had waited that long."""
    untold: list[int] = []
    next_turns: list[int] = []
    counts: dict[str, int] = {}

    def count(self, what: str) -> None:
        self.counts[what] = self.counts.get(what, 0) + 1


class WorkerReport(Struct):
    """One process's current state, and what it has seen since its last report. Times in lists are microseconds."""

    busy: bool = False
    """Still seating, waiting for an answer, or leaving."""
    seated: dict[int, int] = {}
    """The tables of each kind."""
    connected: int = 0
    frozen: list[str] = []
    cpu_s: float = 0
    last_reply: float = 0

    tallies: dict[tuple[int, int], Tally] = {}
    """By stage and kind of table."""
    unmeasured: list[int] = []
    lags: list[int] = []
    outages: list[int] = []
    counts: dict[str, int] = {}
    errors: dict[str, int] = {}
    violations: dict[str, int] = {}
    details: list[Violation] = []
    last_problem: str = ""
    """Why the latest failed attempt to connect or to seat a table failed."""


class WorkerStats:
    def __init__(self, plan: LoadPlan) -> None:
        self.plan = plan
        self.codec = Codec[Message](plan.codec, GameMessage if plan.games else Message)
        self.watchdog = Watchdog(plan)
        self.report = WorkerReport()
        self._schedule: Schedule
        self.start = inf
        """Commands that fall due at or after this time are measured."""
        self.end = inf
        """No command falls due at or after this time."""
        self.connected = 0
        self.last_problem = ""
        self.reached = False
        """Whether any dealer has ever taken a connection."""

    def measure(self, schedule: Schedule) -> None:
        # The margin keeps out a command that falls due exactly at the end, whatever the rounding.
        self._schedule, self.start, self.end = schedule, schedule.start, schedule.end - 1e-6

    def tally(self, kind: int, moment: float) -> Tally:
        """Where to enter what fell due at this moment. If that is not measured, the tally is one that nobody reads."""
        if moment < self.start:
            return Tally()
        key, tallies = (self._schedule.stage_at(moment), kind), self.report.tallies
        return tallies.get(key) or tallies.setdefault(key, Tally())

    def count(self, what: str) -> None:
        self.report.counts[what] = self.report.counts.get(what, 0) + 1

    def error(self, code: str) -> None:
        code = code[:40]
        self.report.errors[code] = self.report.errors.get(code, 0) + 1

    def violation(self, kind: str, table: int, place: int, seq: int, detail: str) -> None:
        self.report.violations[kind] = self.report.violations.get(kind, 0) + 1
        if len(self.report.details) < MOST_DETAILS:
            self.report.details.append(Violation(kind, table, place, seq, detail[:TEXT_CHARS]))

    def answered(self, kind: int, due: float, now: float) -> None:
        if due >= self.start:
            self.tally(kind, due).replies.append(micros(now - due))
            self.report.last_reply = now
        else:
            self.report.unmeasured.append(micros(now - due))
