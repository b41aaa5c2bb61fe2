"""What each number of an observation and each action of an environment means, as data that can be saved."""

from typing import Any, Protocol, cast

from msgspec import Struct

from cutcard.turns import Legal, Turn
from cutcard_server.engine.plugin.packages import module_of
from cutcard_server.games import Game

OWN_MODULE = "rl_features"


class Layout(Struct, frozen=True, kw_only=True):
    game: str
    installed: bool
    """False if the game was given as a class. A server may then know it by another name."""
    seats: int
    cards: list[str]
    """The codes of the pack's cards, each once."""
    own_features: bool
    """Whether the game's own `rl_features` made the features and the sizes."""
    piles: list[str]
    """The piles whose cards are features. `hand:+1` is the hand of the seat to the observer's left."""
    numbers: dict[str, float]
    """The name of each other feature, and what its value is divided by."""
    actions: list[str]
    exact: list[str]
    """The actions that have few amounts, each of which is offered."""
    sized: list[str]
    """The actions that have many amounts, of which a few sizes are offered."""
    in_steps: list[str]
    """The actions that take several steps of the environment."""


class OwnFeatures(Protocol):
    """The module `rl_features` in a game's package. It is given only a `Turn`, so it cannot use a hidden card."""

    PILES: list[str]
    """The piles whose visible cards are features."""
    LARGEST: float
    """No number is larger than this, or smaller than minus this."""
    SIZES: list[str]
    """The names of the amounts that are offered where an action has many."""

    def names(self, seats: int) -> list[str]:
        """The name of each number."""

    def numbers(self, turn: Turn[Any], seats: int) -> list[float]:
        """`seats` is the size of the table in training. The turn may come from a table of another size."""

    def amounts(self, turn: Turn[Any], legal: Legal) -> list[int]:
        """The amount for each of `SIZES`. Those that are not legal are not offered."""


def own_features(game: type[Game]) -> OwnFeatures | None:
    """A module that serves several games has a class `Features` instead, which is made with the game's class."""
    module = module_of(game, OWN_MODULE)
    return cast("OwnFeatures | None", module.Features(game) if module and hasattr(module, "Features") else module)
