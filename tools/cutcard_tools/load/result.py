"""The result of a load test, as `--json` prints it. docs/load-testing.md explains the less obvious fields."""

from msgspec import Struct

from cutcard_tools.load.generator.stats import Violation
from cutcard_tools.load.neighbour.messages import NeighbourReport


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
    commands_per_s: float
    p50_ms: float | None
    p99_ms: float | None
    max_ms: float | None
    errors: int
    connections: int
    server_memory_bytes: int | None


class Attempt(Struct):
    rate: float
    commands_per_s: float
    p99_ms: float | None
    held: bool
    generator_was_limit: bool


class Search(Struct):
    rate: float | None
    attempts: list[Attempt]


class GameResult(Struct):
    name: str
    hands: int
    hands_per_s: float
    next_turn_ms: Percentiles
    stalled: int


class LoadResult(Struct, kw_only=True):
    urls: list[str]
    scenario: str
    codec: str
    tables: int
    seats: int
    watchers: int
    connections: int
    rate: float | None
    seconds: float
    commands: int
    commands_per_s: float
    refused: int
    unanswered: int
    untold: int
    cuts: int
    late_cuts: int
    latency_ms: Latency
    errors: dict[str, int] = {}
    violations: int = 0
    violations_by_kind: dict[str, int] = {}
    violation_details: list[Violation] = []
    interruptions: Interruptions
    server: Server
    generator: Generator
    game: GameResult | None = None
    search: Search | None = None
    neighbour: NeighbourReport | None = None
    stopped_early: bool = False
    warnings: list[str] = []
    failures: list[str] = []
    series: list[Point] = []
