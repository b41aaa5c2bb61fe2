"""How strong a poker hand is, and what it is called."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

from cutcard import Card, Pack, Rank

DISTINCT_HANDS = 7462

# By treys' class of hand.
_NAMES = (
    "a royal flush",
    "a straight flush, {top} high",
    "four {tops}",
    "a full house, {tops} full of {seconds}",
    "a flush, {top} high",
    "a straight, {top} high",
    "three {tops}",
    "two pair, {tops} and {seconds}",
    "a pair of {tops}",
    "{top} high",
)


@cache
def _treys() -> tuple[Any, dict[Card, int]]:
    import treys  # Its tables take a moment to build, which a server that deals no poker should not pay.

    return treys.Evaluator(), {card: treys.Card.new(card.code) for card in Pack.of().cards}


def strength(cards: Sequence[Card]) -> int:
    """The strength of the best five of five to seven cards. The higher wins."""
    evaluator, numbers = _treys()
    return DISTINCT_HANDS - int(evaluator.evaluate([numbers[card] for card in cards], []))


def describe(cards: Sequence[Card]) -> tuple[str, list[Card]]:
    """The name of the best hand among these cards, and its five cards, the most significant first."""
    five = max(combinations(cards, 5), key=strength)
    ranks = [card.rank for card in five]
    best = sorted(five, key=lambda card: (ranks.count(card.rank), card.rank), reverse=True)
    if sorted(ranks) == [Rank.TWO, Rank.THREE, Rank.FOUR, Rank.FIVE, Rank.ACE]:
        best.append(best.pop(0))
    kind = _treys()[0].get_rank_class(DISTINCT_HANDS - strength(five))
    top, second = best[0].rank, best[3].rank
    return _NAMES[kind].format(top=top.name.lower(), tops=_plural(top), seconds=_plural(second)), best


def _plural(rank: Rank) -> str:
    return rank.name.lower() + ("es" if rank is Rank.SIX else "s")
