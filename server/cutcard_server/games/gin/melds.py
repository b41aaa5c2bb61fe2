"""Finds the best melds and lay-offs of a hand of gin rummy.

A set of cards is an integer with one bit for each card, because a bot tries many sets in each turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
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
BIT = {card.code: bit for bit, card in _CARDS.items()}
CODES = {bit: code for code, bit in BIT.items()}
POINTS = {bit: min(RANKS.index(card.rank_str) + 1, 10) for bit, card in _CARDS.items()}
_FOURS = [sum(bit for bit, card in _CARDS.items() if card.rank_str == rank) for rank in RANKS]
_ACES = _FOURS[0]
_ONE_SUIT = (1 << len(RANKS)) - 1

_SUIT_POINTS = [0]
"""The points of each set of cards of one suit."""
for _rank in range(1, len(RANKS) + 1):
    _SUIT_POINTS += [points + min(_rank, 10) for points in _SUIT_POINTS]


class Arrangement(NamedTuple):
    deadwood: int
    """The points of the cards that are in none of the groups."""
    groups: tuple[int, ...]


def set_of(cards: Iterable[Card]) -> int:
    return sum([BIT[card.code] for card in cards])


def bits_of(cards: int) -> Iterator[int]:
    while cards:
        yield (lowest := cards & -cards)
        cards ^= lowest


def cards_in(cards: int) -> list[Card]:
    """By rank, with the ace low."""
    return sorted((_CARDS[bit] for bit in bits_of(cards)), key=lambda card: RANKS.index(card.rank_str))


def points_of(cards: int) -> int:
    points = 0
    while cards:
        points += _SUIT_POINTS[cards & _ONE_SUIT]
        cards >>= _SUIT_BITS
    return points


def meldable(hand: int) -> int:
    """The cards that are in at least one meld."""
    runs = hand & hand >> 1 & hand >> 2
    clubs, diamonds, hearts, spades = hand, hand >> _SUIT_BITS, hand >> 2 * _SUIT_BITS, hand >> 3 * _SUIT_BITS
    sets = (clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)) & _ONE_SUIT
    return runs | runs << 1 | runs << 2 | hand & sets * _ACES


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


class Choice(NamedTuple):
    """Some groups that do not overlap."""

    points: int
    cards: int
    groups: tuple[int, ...]


def _choices(groups: Iterable[int]) -> list[Choice]:
    """The most points come first, and then the fewest groups."""
    found = [Choice(0, 0, ())]
    for group in groups:
        more = points_of(group)
        found += [
            Choice(points + more, cards | group, (*chosen, group))
            for points, cards, chosen in found
            if not cards & group
        ]
    return sorted(found, key=lambda each: (-each.points, len(each.groups)))


@lru_cache(maxsize=4096)  # The cards that meld seldom change from one turn to the next.
def _meld_choices(cards: int) -> Sequence[Choice]:
    return _choices(melds_in(cards))


def best_melds(hand: int) -> Choice:
    return _meld_choices(meldable(hand))[0]


def least_deadwood(hand: int) -> int:
    return points_of(hand) - best_melds(hand).points


def arrangements(hand: int, extra_groups: Sequence[int] = ()) -> list[Arrangement]:
    """Every way of choosing melds that do not overlap. The least deadwood comes first, and then the fewest groups."""
    choices = _choices([*melds_in(hand), *extra_groups]) if extra_groups else _meld_choices(meldable(hand))
    points = points_of(hand)
    return [Arrangement(points - each.points, each.groups) for each in choices]


def choices_without_each(hand: int) -> Iterator[tuple[int, int, Choice]]:
    """Each card's bit, with the least deadwood of the other cards and the melds that leave it."""
    choices, points = _meld_choices(meldable(hand)), points_of(hand)
    while hand:
        bit = hand & -hand
        hand ^= bit
        for choice in choices:
            if not bit & choice.cards:
                yield bit, points - choice.points - POINTS[bit], choice
                break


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
