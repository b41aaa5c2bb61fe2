"""What a contest will play: its settings, the size of its tables, and what a match is."""

from typing import Any

from msgspec import Struct

from cutcard.errors import BadMessage
from cutcard_server.engine.plugin.registry import find_game
from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.match.plan import MatchPlan, seats_for, teams_of

LEAST_CLOCK_S = 60
HAND_FOR_CHIPS_S, OTHER_HAND_S = 1, 10
"""A hand's part of the usual clock. Poker and blackjack have a few turns in a hand, and other games dozens."""


class Settings(Struct, frozen=True, kw_only=True):
    """All that must be the same for two matches to count in one contest."""

    game: str
    hands: int
    seed: int
    options: dict[str, Any]
    timeout: float
    local: bool
    table_size: int
    logs: bool
    clock: float | None = None
    memory: int | None = None
    """Megabytes for each sandbox, if the bots have sandboxes."""


class Fixture(Struct, frozen=True):
    """One match of the contest."""

    key: str
    """The same in every run that would play this match with these very bots."""
    entrants: list[Entrant]
    plan: MatchPlan

    @property
    def title(self) -> str:
        return " v ".join(self.plan.names)

    @property
    def hands(self) -> int:
        return self.plan.deals * len(self.entrants)


def usual_clock(plan: MatchPlan) -> float:
    """Seconds for each bot."""
    hand_s = HAND_FOR_CHIPS_S if plan.options["chips"] else OTHER_HAND_S
    return float(max(LEAST_CLOCK_S, plan.deals * plan.seats * hand_s))


def table_sizes(game: str) -> list[int]:
    """How many entrants can play one match. An entrant is a whole team."""
    teams = teams_of(game)
    sizes = [teams] if teams else [size for size in range(2, find_game(game).seats[-1] + 1) if seats_for(game, size)]
    return [size for size in sizes if size > 1]


def table_size(game: str, entrants: int, wanted: int | None) -> int:
    """How many entrants play each match: two, unless the game needs more."""
    kind, sizes = find_game(game), table_sizes(game)
    if not (possible := [size for size in sizes if size <= entrants]):
        if not sizes:
            raise BadMessage(f"{game} has no sides that could play each other")
        raise BadMessage(f"a contest of {game} takes at least {sizes[0]} bots; add house or random to fill a table")
    if wanted is not None and wanted not in possible:
        raise BadMessage(f"with {entrants} bots at {game}, --table-size takes {' or '.join(map(str, possible))}")
    usual = [] if 2 in kind.seats else [kind.about.usual_seats]
    return wanted or next(size for size in (*usual, *kind.seats, *possible) if size in possible)
