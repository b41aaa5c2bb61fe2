"""Finds the best melds and lay-offs of a hand of gin rummy.

A set of cards is an integer with one bit for each card, because a bot tries many sets in each turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cutcard import Card

RANKS = "A23456789TJQK"

_SUIT_BITS = 16
"""More than 13, so that no run wraps round into the next suit."""

_CARDS = {
    1 << (_SUIT_BITS * row + column): Card.parse(rank + suit)
    for row, suit in enumerate("cdhs")
    for column, rank in enumerate(RANKS)
}
BIT = {card: bit for bit, card in _CARDS.items()}
_POINTS = {bit: min(RANKS.index(card.rank_str) + 1, 10) for bit, card in _CARDS.items()}
_FOURS = [sum(bit for bit, card in _CARDS.items() if card.rank_str == rank) for rank in RANKS]


class Arrangement(NamedTuple):
    deadwood: int
    """The points of the cards that are in none of the groups."""
    groups: tuple[int, ...]


def set_of(cards: Iterable[Card]) -> int:
    return sum(BIT[card] for card in cards)


def bits_of(cards: int) -> Iterator[int]:
    while cards:
        yield (lowest := cards & -cards)
        cards ^= lowest


def cards_in(cards: int) -> list[Card]:
    """By rank, with the ace low."""
    return sorted((_CARDS[bit] for bit in bits_of(cards)), key=lambda card: RANKS.index(card.rank_str))


def points_of(cards: int) -> int:
    return sum(_POINTS[bit] for bit in bits_of(cards))


def melds_in(hand: int) -> list[int]:
    """Every run and set of three or more. They may overlap."""
    melds = []
    for first in bits_of(hand & hand >> 1 & hand >> 2):
        melds += [first * 3 | more for more in _chains(first << 2, hand, upwards=True)]
    for four in _FOURS:
        if (held := hand & four).bit_count() >= 3:
            melds += [held, *(held ^ bit for bit in bits_of(held))] if held == four else [held]
    return melds


def _chains(start: int, hand: int, *, upwards: bool) -> Iterator[int]:
    """The card `start`, then it and its neighbour, and so on, for as long as the hand has them."""
    chain = 0
    while start & hand:
        yield (chain := chain | start)
        start = start << 1 if upwards else start >> 1


def lay_offs(hand: int, melds: Iterable[int]) -> list[int]:
    """Every group of the hand's cards that could be added to one of another player's melds."""
    groups: list[int] = []
    for meld in melds:
        if four := next((four for four in _FOURS if four & meld == meld), 0):
            groups += bits_of(four & hand)
        else:
            groups += _chains(1 << meld.bit_length(), hand, upwards=True)
            groups += _chains((meld & -meld) >> 1, hand, upwards=False)
    return groups


def arrangements(hand: int, extra_groups: Sequence[int] = ()) -> list[Arrangement]:
    """Every way of choosing melds that do not overlap. The least deadwood comes first, and then the fewest groups."""
    found = [(0, Arrangement(points_of(hand), ()))]
    for group in (*melds_in(hand), *extra_groups):
        points = points_of(group)
        found += [
            (used | group, Arrangement(each.deadwood - points, (*each.groups, group)))
            for used, each in found
            if not used & group
        ]
    return sorted((each for _, each in found), key=lambda each: (each.deadwood, len(each.groups)))


def after_each_discard(hand: int) -> dict[Card, Arrangement]:
    """For each card, the best arrangement of the others."""
    ways = arrangements(hand)
    best = {bit: next(way for way in ways if not bit & sum(way.groups)) for bit in bits_of(hand)}
    return {_CARDS[bit]: Arrangement(way.deadwood - _POINTS[bit], way.groups) for bit, way in best.items()}


def showdown(knocker: int, defender: int) -> tuple[Arrangement, Arrangement, int]:
    """Both hands at their best, and the cards that the defender lays off. Nothing can be laid off on gin.

    If the knocker has several arrangements with its least deadwood, it gets the one that helps the defender least.
    """

    def answer(shown: Arrangement) -> Arrangement:
        return arrangements(defender, lay_offs(defender, shown.groups) if shown.deadwood else ())[0]

    ways = arrangements(knocker)
    shown = max((way for way in ways if way.deadwood == ways[0].deadwood), key=lambda way: answer(way).deadwood)
    best, own_melds = answer(shown), melds_in(defender)
    melds = tuple(group for group in best.groups if group in own_melds)
    return shown, Arrangement(best.deadwood, melds), sum(best.groups) - sum(melds)
