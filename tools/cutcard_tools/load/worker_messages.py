"""What passes between the command and its generator processes: orders one way, and a tally back for each."""

from msgspec import Struct

from cutcard_tools.load.plan import LoadPlan

MOST_DETAILS = 20
"""Violations that are described. All are counted."""


class Request(Struct, tag=True):
    """Times in orders and tallies are `perf_counter`'s, which all processes of a machine share."""


class SeatTables(Request):
    """Seat every table whose number leaves `share` when divided by the number of processes."""

    plan: LoadPlan
    share: int


class Measure(Request):
    """Measure the commands that fall due from `start` to `end`."""

    start: float
    end: float
    rate: float | None


class Stop(Request):
    """End the seating, or the play, now."""


class CountUnanswered(Request):
    """Wait no longer: count what is unanswered."""


class Leave(Request):
    timeout_s: float


class Poll(Request):
    """Only send the tally."""


AnyRequest = SeatTables | Measure | Stop | CountUnanswered | Leave | Poll


class Violation(Struct):
    kind: str
    table: int
    place: int
    seq: int
    detail: str


class WorkerReport(Struct):
    """How one process stands, and what it has seen since its last tally. Lists hold microseconds."""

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
    """How long commands had waited, and how many of them."""
    untold: list[int] = []
    lags: list[int] = []
    outages: list[int] = []
    counts: dict[str, int] = {}
    errors: dict[str, int] = {}
    violations: dict[str, int] = {}
    details: list[Violation] = []
    last_problem: str = ""
    """The latest reason for which a connection or a table could not be had."""
