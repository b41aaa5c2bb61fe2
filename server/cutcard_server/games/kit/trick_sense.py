"""What a house bot can work out in any `TrickGame`, from its seat's turn alone."""

from functools import cached_property
from typing import Any

from cutcard import Card
from cutcard.turns import Turn
from cutcard_server.games.kit.ranking import Ranking
from cutcard_server.games.kit.tricks import TRICK


class TrickSense:
    """A turn in which a card is to be played."""

    def __init__(self, turn: Turn[Any], ranking: Ranking) -> None:
        self.turn, self.ranking = turn, ranking
        self.cards = ranking.lowest_first(map(Card.parse, turn.legal[0].cards or ()))
        """The legal cards."""
        self.trick = [card for card in turn.pile(TRICK) if card]
        self.order: list[int] = turn.public["order"]
        self.is_last = len(self.trick) == len(self.order) - 1
        self.gone = {code for each in turn.public["played"] for code in each["cards"]}
        self.gone |= {card.code for card in self.trick}

    @cached_property
    def unseen(self) -> list[Card]:
        """The cards that this seat neither holds nor has seen played."""
        held = {card.code for card in self.turn.hand}
        codes = (rank + suit for rank in self.ranking.ranks for suit in "cdhs")
        return [Card.parse(code) for code in codes if code not in self.gone and code not in held]

    @property
    def best(self) -> Card:
        """The card that is winning. There is none before the lead."""
        return self.trick[self.ranking.winner(self.trick)]

    @property
    def winning_seat(self) -> int | None:
        return self.order[self.ranking.winner(self.trick)] if self.trick else None

    def higher_unseen(self, card: Card) -> int:
        """How many cards of its suit that beat this one may be in other hands."""
        others = self.ranking.in_suit(self.unseen, self.ranking.suit_of(card))
        return sum(self.ranking.beats(other, card) for other in others)

    def to_win(self, partner: int | None = None) -> Card:
        """Try for the trick as cheaply as is safe, and leave it to a partner who has it."""
        if not self.trick:
            plain = [card for card in self.cards if not self.ranking.is_trump(card)] or self.cards
            return next((card for card in self.cards if not self.higher_unseen(card)), plain[0])
        winners = [card for card in self.cards if self.ranking.beats(card, self.best)]
        partner_has_it = self.winning_seat == partner and (self.is_last or not self.higher_unseen(self.best))
        if partner_has_it or not winners:
            return self.cards[0]
        trumping = self.ranking.suit_of(winners[0]) != self.ranking.suit_of(self.trick[0])
        if self.is_last or trumping:
            return winners[0]
        return next((card for card in winners if not self.higher_unseen(card)), winners[0])

    def to_lose(self) -> Card:
        """Try to lose the trick, and get rid of a high card in doing so."""
        if not self.trick:
            return max(self.cards, key=lambda card: (not self.ranking.is_trump(card), self.higher_unseen(card)))
        losers = [card for card in self.cards if not self.ranking.beats(card, self.best)]
        return losers[-1] if losers else self.cards[-1] if self.is_last else self.cards[0]
