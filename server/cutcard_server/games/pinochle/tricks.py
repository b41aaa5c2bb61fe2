"""Which cards may be played to a trick, which one wins it, and what it is worth."""

from collections.abc import Iterable, Sequence

from cutcard import Card
from cutcard_server.games.kit.ranking import Ranking, ranking_of

RANKS = "9JQKTA"
LAST_TRICK_POINTS = 10


def ranking(trump: str) -> Ranking:
    return ranking_of(trump, RANKS)


def playable(hand: list[Card], trick: Sequence[Card], trump: str) -> list[Card]:
    """Follow suit, or else trump, and in both cases beat if you can."""
    if not trick:
        return hand
    order = ranking(trump)
    best = trick[order.winner(trick)]
    bound = order.in_suit(hand, order.suit_of(trick[0])) or order.in_suit(hand, trump)
    return [card for card in bound if order.beats(card, best)] or bound or hand


def card_points(cards: Iterable[Card]) -> int:
    return sum([10 for card in cards if card.code[0] in "ATK"])
