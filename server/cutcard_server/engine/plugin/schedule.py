"""A tournament's levels, as a game gives them to the dealer."""

from typing import Any

from msgspec import Struct


class Schedule(Struct, frozen=True, kw_only=True):
    """Each level is the options that it sets. The last one lasts for ever."""

    levels: list[dict[str, Any]]
    level_ms: int = 0
    level_hands: int = 0
    """How long a level lasts. One of these two is 0."""
    rebuy_levels: int = 0
    """During the first so many levels, a player who is out may rebuy, and a newcomer may enter."""

    def allows_rebuys(self, level: int, hands_begun: int) -> bool:
        return not hands_begun or level <= self.rebuy_levels
