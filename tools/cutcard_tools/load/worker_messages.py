"""The messages between the command and its generator processes. Each request is answered with a `WorkerReport`."""

from msgspec import Struct

from cutcard_tools.load.plan import LoadPlan

MOST_DETAILS = 20
"""How many violations are described in detail. All of them are counted."""


class Request(Struct, tag=True):
    """Times in requests and reports come from `perf_counter`, which all processes of a machine share."""


class SeatTables(Request):
    """Seat every table whose number, modulo the number of processes, is `share`."""

    plan: LoadPlan
    share: int


class Measure(Request):
    """Measure the commands that fall due from `start` to `end`."""

    start: float
    end: float
    rate: float | None


class Stop(Request):
    """Stop seating tables or sending commands now."""


class CountUnanswered(Request):
    """Stop waiting for replies, and count the commands that are still unanswered."""


class Leave(Request):
    timeout_s: float


class Poll(Request):
    """Send a report, and do nothing else."""


AnyRequest = SeatTables | Measure | Stop | CountUnanswered | Leave | Poll


class Violation(Struct):
    kind: str
    table: int
    place: int
    seq: int
    detail: str


class WorkerReport(Struct):
    """One process's current state, and what it has seen since its last report. Times in lists are microseconds."""

    busy: bool = False
    """Still seating, waiting for an answer, or leaving."""
    seated: int = 0
    connected: int = 0
    cpu_s: float = 0
    last_reply: float = 0

    replies: list[int] = []
    unmeasured: list[int] = []
    told: list[int] = []
    unanswered: list[tuple[int, int]] = []
    """Pairs of a waiting time and the number of commands that had waited that long."""
    untold: list[int] = []
    next_turns: list[int] = []
    lags: list[int] = []
    outages: list[int] = []
    counts: dict[str, int] = {}
    errors: dict[str, int] = {}
    violations: dict[str, int] = {}
    details: list[Violation] = []
    last_problem: str = ""
    """Why the latest failed attempt to connect or to seat a table failed."""
