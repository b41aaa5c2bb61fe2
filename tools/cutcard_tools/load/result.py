"""The result of a load test, as `--json` prints it. docs/load-testing.md explains the less obvious fields."""

from msgspec import Struct

from cutcard_tools.load.generator.stats import Violation
from cutcard_tools.load.neighbour.messages import NeighbourReport
from cutcard_tools.load.plan import Limit

BEHIND = 0.95
"""A run that reaches less than this part of its rate has fallen behind."""


class Percentiles(Struct):
    """Milliseconds, or null where nothing was measured."""

    p50: float | None
    p99: float | None
    p999: float | None
    max: float | None


class Latency(Percentiles):
    last_seat: Percentiles


class Server(Struct):
    cpu_s: float | None = None
    cpu_percent: float | None = None
    cpu_us_per_command: float | None = None
    memory_bytes: int | None = None
    memory_before_bytes: int | None = None
    memory_peak_bytes: int | None = None


class Generator(Struct):
    processes: int
    cpu_percent: float
    lag_p99_ms: float | None
    was_limit: bool


class Interruptions(Struct):
    dropped: int
    broken: int
    failed_connects: int
    not_back: int
    away_ms: Percentiles


class Point(Struct):
    """The interval that ends `t` seconds after the first table began to sit down."""

    t: float
    measured: bool
    planned: float | None
    commands_per_s: float
    p50_ms: float | None
    p99_ms: float | None
    max_ms: float | None
    errors: int
    people: int
    connections: int
    server_memory_bytes: int | None


class Attempt(Struct):
    rate: float | None
    people: int
    commands_per_s: float
    p99_ms: float | None
    server_cpu_percent: float | None
    held: bool
    generator_was_limit: bool


class Search(Struct):
    """It has looked for either a `rate` or a number of `people`."""

    rate: float | None
    people: int | None
    max_p99_ms: float
    ended_by: Limit
    attempts: list[Attempt]


class Figures(Struct, kw_only=True):
    """What is known of any set of commands."""

    commands: int
    commands_per_s: float
    refused: int
    unanswered: int
    latency_ms: Latency


class GameResult(Figures, kw_only=True):
    name: str
    tables: int
    seats: int
    people: int
    hands: int
    hands_per_s: float
    next_turn_ms: Percentiles
    stalled: int


class StageResult(Figures, kw_only=True):
    """The stage that began at `t` in the series, with a level that was planned to go from `first` to `last`."""

    t: float
    seconds: float
    first: float
    last: float
    people: int | None
    server_cpu_percent: float | None


class LoadResult(Figures, kw_only=True):
    urls: list[str]
    scenario: str
    codec: str
    tables: int
    seats: int
    watchers: int
    people: int
    connections: int
    rate: float | None
    think_s: float | None
    seconds: float
    untold: int
    cuts: int
    late_cuts: int
    proofs: int
    errors: dict[str, int] = {}
    violations: int = 0
    violations_by_kind: dict[str, int] = {}
    violation_details: list[Violation] = []
    interruptions: Interruptions
    server: Server
    generator: Generator
    game: GameResult | None = None
    games: list[GameResult] = []
    stages: list[StageResult] = []
    search: Search | None = None
    neighbour: NeighbourReport | None = None
    frozen: list[str] = []
    stopped_early: bool = False
    warnings: list[str] = []
    failures: list[str] = []
    series: list[Point] = []

    @property
    def is_behind(self) -> bool:
        """Whether it fell short of its rate, by more than the rounding to whole commands."""
        return bool(self.rate and self.commands + self.refused + 1 < BEHIND * self.rate * self.seconds)
