"""What a load test is asked to do."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from msgspec import Struct

USUAL_SEATS = 4
MOST_SEATS = 12
MOST_SECONDS = 7 * 86_400
MOST_RATE = 10_000_000
MOST_TABLES = 200_000
MOST_PEOPLE = 1_000_000
MOST_WEIGHT = 1_000
MOST_STAGES = 100
RANGES = {
    "tables": (1, MOST_TABLES),
    "people": (1, MOST_PEOPLE),
    "watchers": (0, 10_000),
    "seconds": (0.1, MOST_SECONDS),
    "ramp": (0, MOST_SECONDS),
    "rate": (0.01, MOST_RATE),
    "think": (0, MOST_SECONDS),
    "drop_every": (0.01, MOST_SECONDS),
    "processes": (1, 64),
    "timeout": (0.1, MOST_SECONDS),
    "max_p99": (0.001, MOST_SECONDS * 1000),
    "min_rate": (0, MOST_RATE),
    "max_errors": (0, 2**53),
}
"""The least and the most that each flag takes."""
OWN_OPTIONS = ("top_up", "players", "hands", "manual_start", "manual_rematch")
"""The options of a game that the test must decide, to keep its tables playing."""
MIX = "mix"
"""The value of `--neighbour` that runs every kind of work at once."""

HUMAN_THINK_S = 3
"""The mean time that a person takes over a move."""
WARM_UP_THINKS = 3
"""At a human pace, the tables play for so many times `think` before they are measured."""
FAILOVER_TIMEOUTS = 2.5
"""With several URLs, a wait allows one `timeout` to notice a frozen dealer, and the rest to get on without it."""


class Scenario(StrEnum):
    DEAL = "deal"
    PEOPLE = "people"
    CHURN = "churn"
    IDLE = "idle"
    STORM = "storm"
    NEIGHBOUR = "neighbour"


class Encoding(StrEnum):
    MSGPACK = "msgpack"
    JSON = "json"


class Limit(StrEnum):
    """What ended a search."""

    LATENCY = "latency"
    REFUSALS = "refusals"
    DEALER_LIMIT = "dealer_limit"
    GENERATOR = "generator"
    OPEN_FILES = "open_files"
    PORTS = "ports"
    SEATING = "seating"
    TABLES = "tables"
    RANGE = "range"
    NO_ANSWER = "no_answer"
    STOPPED = "stopped"


class Stage(Struct, frozen=True):
    """A time in which the level goes evenly from `first` to `last`."""

    seconds: float
    first: float
    last: float

    @property
    def mean(self) -> float:
        return (self.first + self.last) / 2

    def level(self, elapsed: float) -> float:
        return self.first + (self.last - self.first) * elapsed / self.seconds


class TablePlan(Struct, frozen=True):
    """One kind of table: that of a game, or without one, a free table."""

    game: str = ""
    weight: int = 1
    seats: int = 0
    """With a game this may be 0, until `fit_to_games` has asked the dealer."""
    options: dict[str, Any] = {}
    house: bool = False


class LoadPlan(Struct, frozen=True, kw_only=True):
    """The flags of `cutcard load`. Times are in seconds, except `max_p99`, which is in milliseconds.

    Stages and searches vary the *level*. With a `rate` that is commands a second, and otherwise seated people.
    """

    urls: list[str]
    scenario: Scenario = Scenario.DEAL
    tables: int = 100
    """The most that are ever seated. With `people`, `sized` works it out."""
    ceiling: Limit = Limit.RANGE
    """What keeps a search from going higher than it may."""
    people: int | None = None
    """Like `rate`, this is the first level of a search, or the highest of the stages."""
    rate: float | None = None
    stages: list[Stage] = []
    seats: int = USUAL_SEATS
    """For games that name none of their own, and then 0 is the game's usual number."""
    watchers: int = 0
    seconds: float = 10
    ramp: float = 0
    cut: bool = False
    proofs: bool = False
    think: float = 1
    drop_every: float = 5
    neighbour: str = MIX
    spread: bool = False
    processes: int = 1
    codec: Encoding = Encoding.MSGPACK
    create_key: str | None = None
    timeout: float = 10
    search: bool = False
    max_p99: float | None = None
    min_rate: float | None = None
    max_errors: int | None = None
    games: list[TablePlan] = []
    options: dict[str, Any] = {}
    """For each game that has them."""

    @property
    def kinds(self) -> list[TablePlan]:
        return self.games or [TablePlan(seats=self.seats)]

    @property
    def most_places(self) -> int:
        """The connections of the largest table."""
        return max(kind.seats for kind in self.kinds) + self.watchers

    def people_at(self, tables: Mapping[int, int]) -> int:
        """`tables` has a count for each index into `kinds`."""
        kinds = self.kinds
        return sum(kinds[kind].seats * count for kind, count in tables.items())

    @property
    def level(self) -> float:
        return self.rate or self.people or 0

    @property
    def first_level(self) -> float:
        return self.stages[0].first if self.stages else self.level

    @property
    def is_human(self) -> bool:
        """Whether games are played at a human pace."""
        return bool(self.games and self.people and not self.rate)

    @property
    def thinks(self) -> bool:
        return not self.rate and (bool(self.games) or self.scenario is Scenario.PEOPLE)

    @property
    def patience_s(self) -> float:
        """How long to wait for a dealer that gets nothing done."""
        return self.timeout * (FAILOVER_TIMEOUTS if len(self.urls) > 1 else 1)

    @property
    def hand(self) -> int:
        """The size of a hand: five, or fewer if the pack is too small. `people` leaves a card for each seat to draw."""
        to_draw = 1 if self.scenario is Scenario.PEOPLE else 0
        return min(5, 52 // self.seats - to_draw)
