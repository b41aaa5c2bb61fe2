"""The house rules that a table may choose."""

from typing import Annotated

from msgspec import Meta

from cutcard_server.engine.plugin.interface import MOST_CHIPS, Chips, Options

MOST_DECKS = 8

Bet = Annotated[int, Meta(ge=2, le=MOST_CHIPS)]


class BlackjackOptions(Options, frozen=True, kw_only=True):
    chips: Chips = 1000
    min_bet: Bet = 10
    max_bet: Bet = 500
    decks: Annotated[int, Meta(ge=1, le=MOST_DECKS)] = 6
    penetration: Annotated[int, Meta(ge=0, le=90)] = 75
    """The percentage of the shoe that lies before the cut card. With 0, every hand has a fresh shoe."""
    hit_soft_17: bool = False
    surrender: bool = False
    """Late surrender: after the dealer's peek."""
    six_to_five: bool = False
    """A natural pays 6:5 instead of 3:2."""

    @property
    def bet_step(self) -> int:
        """Bets are multiples of this, so that a natural, insurance and surrender all come to whole chips."""
        return 10 if self.six_to_five else 2

    def __post_init__(self) -> None:
        if self.min_bet % self.bet_step or self.max_bet % self.bet_step:
            raise ValueError(f"min_bet and max_bet must be multiples of {self.bet_step}, so that payouts are whole")
        if self.min_bet > min(self.max_bet, self.chips):
            raise ValueError("min_bet must not be more than max_bet or chips")
