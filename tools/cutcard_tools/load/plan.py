"""What a load test is asked to do."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

USUAL_SEATS = 4
MOST_SEATS = 12
MOST_SECONDS = 7 * 86_400
MOST_RATE = 10_000_000
RANGES = {
    "tables": (1, 200_000),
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


class LoadPlan(Struct, frozen=True, kw_only=True):
    """The flags of `cutcard load`. Times are in seconds, except `max_p99`, which is in milliseconds."""

    urls: list[str]
    scenario: Scenario = Scenario.DEAL
    tables: int = 100
    seats: int = USUAL_SEATS
    """With a game this may be 0, until `fit_to_game` has asked the dealer."""
    watchers: int = 0
    seconds: float = 10
    ramp: float = 0
    rate: float | None = None
    cut: bool = False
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
    game: str = ""
    options: dict[str, Any] = {}
    house: bool = False

    @property
    def places(self) -> int:
        """The connections of one table."""
        return (self.seats or MOST_SEATS) + self.watchers

    @property
    def hand(self) -> int:
        """The size of a hand: five, or fewer if the pack is too small. `people` leaves a card for each seat to draw."""
        to_draw = 1 if self.scenario is Scenario.PEOPLE else 0
        return min(5, 52 // self.seats - to_draw)
