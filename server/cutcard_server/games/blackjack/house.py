"""The house: the rules that a table may choose, keeping the shoe, and playing the dealer's hand."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from cutcard_server.engine.plugin.interface import MOST_CHIPS, Chips, Felt, Options
from cutcard_server.games.blackjack.counting import POINTS, Count, Spot

DEALER = "dealer"
DISCARD = "discard"

CARDS_A_DECK = len(POINTS)
POINTS_A_DECK = sum(POINTS.values())
MOST_SPOT_POINTS = 30
"""A ten drawn to 20."""
MOST_DEALER_POINTS = 26
"""A ten drawn to 16."""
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


class House(Struct, omit_defaults=True):
    dealer: Count
    """The dealer's face-up cards. The hole card is kept only on the felt."""
    cut_card_out: bool = False
    shoes: int = 0

    def clear(self, felt: Felt, spots: Sequence[Spot], options: BlackjackOptions) -> None:
        """Take away the last hand's cards, and shuffle if it is time."""
        self.dealer = Count()
        if self.cut_card_out or not self.shoes or not options.penetration:
            felt.shuffle()
            self.cut_card_out, self.shoes = False, self.shoes + 1
            if options.penetration:
                felt.announce("The dealer shuffles a fresh shoe")
            return
        for spot in spots:
            felt.move(spot.pile, DISCARD)
        felt.move(DEALER, DISCARD)

    def deal(self, felt: Felt, spots: Sequence[Spot]) -> None:
        """Two cards each, in rotation, the dealer's last and face down."""
        for spot in spots:
            self.draw(felt, spot.pile, spot)
        self.draw(felt, DEALER, self.dealer)
        for spot in spots:
            self.draw(felt, spot.pile, spot)
        self.draw(felt, DEALER, None)

    def draw(self, felt: Felt, pile: str, count: Count | None) -> None:
        """Deal one card face up and add it to `count`. If `count` is None, deal it face down."""
        if not felt.size("deck"):
            felt.announce("The shoe is empty, so the dealer shuffles the discards")
            # Everyone has seen these cards. Unless they go back face up, nobody can check the shuffle.
            felt.move(DISCARD, DISCARD, up=True)
            felt.move(DISCARD, "deck")
            felt.shuffle(gather=False)
            self.cut_card_out = True
        felt.deal(1, (pile,), up=count is not None)
        if count is not None:
            count.add(felt.cards(pile)[-1])

    def has_natural(self, felt: Felt) -> bool:
        return self.dealer.total >= 10 and self.dealer.points + POINTS[felt.cards(DEALER)[1].code] == 11

    def play(self, felt: Felt, options: BlackjackOptions, *, draw: bool = True) -> None:
        """Turn the hole card and, unless no bet depends on it, draw to 17."""
        dealer, hole = self.dealer, felt.cards(DEALER)[1]
        felt.move(DEALER, DEALER, [hole], up=True)
        dealer.add(hole)
        while draw and (dealer.total < 17 or (dealer.total == 17 and dealer.soft and options.hit_soft_17)):
            self.draw(felt, DEALER, dealer)
        pack = CARDS_A_DECK * options.decks
        if not self.cut_card_out and 100 * (pack - felt.size("deck")) > options.penetration * pack:
            self.cut_card_out = True


def cards_last_another_split(spots: Sequence[Spot], decks: int) -> bool:
    """Whether the pack could finish the hand with one more spot, however everyone drew.

    It counts points, which bound a hand far more tightly than cards do, and only those that everyone can see.
    """
    needed = sum(spot.points if spot.done else MOST_SPOT_POINTS for spot in spots)
    return needed + MOST_SPOT_POINTS + MOST_DEALER_POINTS <= POINTS_A_DECK * decks
