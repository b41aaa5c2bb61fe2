"""The options of a table of poker."""

from math import ceil
from typing import Annotated, Literal

from msgspec import Meta

from cutcard_server.engine.plugin.interface import MOST_CHIPS, Chips, Options, Schedule
from cutcard_server.games.poker.levels import MOST_LEVELS, levels_of, usual_minutes

FORCED_BETS = ("small_blind", "big_blind", "ante", "big_blind_ante")

Limit = Literal["no", "pot", "fixed"]
SomeChips = Annotated[int, Meta(ge=1, le=MOST_CHIPS)]


class PokerOptions(Options, frozen=True, kw_only=True):
    chips: SomeChips = 1000
    limit: Limit = "no"
    small_blind: Chips = 5
    big_blind: SomeChips = 10
    ante: Chips = 0
    """Paid by every player."""
    big_blind_ante: Chips = 0
    """Paid by the big blind alone, for the whole table."""
    straddle: Literal["off", "optional", "always"] = "off"
    """Whether the seat after the big blind posts twice that blind: never, if its player has asked to, or always."""
    auto_muck: bool = True
    """A beaten hand is mucked at the showdown without asking."""
    new_players: Literal["free", "post", "wait"] = "free"
    """Whether someone who comes after the first hand plays at once, posts a big blind, or waits for it."""
    tournament: Annotated[str, Meta(max_length=1_000)] = ""
    """The schedule of the blinds, which makes the table a tournament."""
    level_minutes: Annotated[float, Meta(ge=0, le=1_440)] = 0
    level_hands: Annotated[int, Meta(ge=0, le=10_000)] = 0
    rebuy_levels: Annotated[int, Meta(ge=0, le=MOST_LEVELS)] = 0

    def schedule(self) -> Schedule | None:
        if not self.tournament:
            return None
        if self.level_minutes and self.level_hands:
            raise ValueError("give level_minutes or level_hands, not both")
        if self.top_up or self.min_buy_in or self.max_buy_in or self.new_players != "free" or self.straddle != "off":
            raise ValueError("a tournament has no top_up, min_buy_in, max_buy_in, new_players or straddle")
        minutes = 0 if self.level_hands else self.level_minutes or usual_minutes(self.tournament)
        levels = levels_of(self.tournament, {name: getattr(self, name) for name in FORCED_BETS})
        if self.rebuy_levels >= len(levels):
            raise ValueError(f"rebuy_levels must be fewer than the {len(levels)} levels, or the tournament cannot end")
        level_ms = ceil(minutes * 60_000)
        return Schedule(levels=levels, level_ms=level_ms, level_hands=self.level_hands, rebuy_levels=self.rebuy_levels)

    def __post_init__(self) -> None:
        # A tournament's checks are left to `schedule`, since options are decoded at each turn.
        if not self.tournament and (self.level_minutes or self.level_hands or self.rebuy_levels):
            raise ValueError("level_minutes, level_hands and rebuy_levels are for a tournament")
        if self.small_blind > self.big_blind:
            raise ValueError(f"small_blind ({self.small_blind}) cannot be more than big_blind ({self.big_blind})")
        if self.ante and self.big_blind_ante:
            raise ValueError("give ante or big_blind_ante, not both")
