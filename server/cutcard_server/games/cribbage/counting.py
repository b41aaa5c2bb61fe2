"""What cards score at cribbage, in the play and in the show. A score is a list of reasons, each with its points."""

from collections.abc import Sequence
from functools import cache
from math import prod

from cutcard import Card, Rank
from cutcard.scores import Working

MOST_COUNT = 31

RANK_OF = {rank + suit: number for number, rank in enumerate("A23456789TJQK", 1) for suit in "cdhs"}
"""By code, with the ace as 1."""
PIPS = [min(rank, 10) for rank in range(14)]
"""By rank."""

_WITH_PIPS = {pips: [rank for rank in range(1, 14) if PIPS[rank] == pips] for pips in range(1, 11)}
_OF_A_KIND = {2: "a pair", 3: "three of a kind", 4: "four of a kind"}


def pips(card: Card) -> int:
    return PIPS[RANK_OF[card.code]]


def count_of(cards: Sequence[Card]) -> int:
    return sum([PIPS[RANK_OF[card.code]] for card in cards])


def working(score: Working) -> str:
    return ", ".join(f"{reason} for {points}" for reason, points in score) or "nothing"


def pegged(cards: Sequence[Card]) -> Working:
    """What the last of these cards scores as it is played."""
    ranks, count = [RANK_OF[card.code] for card in cards], count_of(cards)
    score = [("fifteen" if count == 15 else "thirty-one", 2)] if count in (15, MOST_COUNT) else []
    for size in range(len(ranks), 1, -1):
        last = set(ranks[-size:])
        if len(last) == 1:
            return [*score, (_OF_A_KIND[size], size * (size - 1))]
        if size >= 3 and len(last) == size == max(last) - min(last) + 1:
            return [*score, (f"a run of {size}", size)]
    return score


def scoring_ranks(ranks: Sequence[int], count: int) -> dict[int, int]:
    """The ranks that would peg if played after these, which make `count`, each with its points. The ace is 1."""
    points: dict[int, int] = {}
    if not ranks:
        return points
    last, alike, run = ranks[-1], 1, 0
    for rank in reversed(ranks):
        if rank != last:
            break
        alike += 1
    for rank in reversed(ranks):
        if run >> rank & 1:
            break
        run |= 1 << rank
        for missing in _completing(run):
            points[missing] = run.bit_count() + 1
    points[last] = alike * (alike - 1)
    for rank in _WITH_PIPS.get((15 if count < 15 else MOST_COUNT) - count, ()):
        points[rank] = points.get(rank, 0) + 2
    if count > MOST_COUNT - 10:
        return {rank: each for rank, each in points.items() if count + PIPS[rank] <= MOST_COUNT}
    return points


@cache
def _completing(ranks: int) -> tuple[int, ...]:
    """The ranks that make one run with all of these, which are bits."""
    size = ranks.bit_count() + 1
    runs = [((1 << size) - 1) << first for first in range(1, 15 - size)] if size >= 3 else []
    return tuple((run ^ ranks).bit_length() - 1 for run in runs if run & ranks == ranks)


def shown(cards: Sequence[Card], starter: Card, *, crib: bool = False) -> Working:
    """What a hand or the crib scores with the starter."""
    score = list(by_rank(tuple(sorted([RANK_OF[card.code] for card in (*cards, starter)]))))
    if len({card.suit for card in cards}) == 1 and (cards[0].suit is starter.suit or not crib):
        score.append(("a flush", len(cards) + (cards[0].suit is starter.suit)))
    if any(card.rank is Rank.JACK and card.suit is starter.suit for card in cards):
        score.append(("his nob", 1))
    return score


@cache  # Five ranks can be chosen in 6,188 ways.
def by_rank(ranks: tuple[int, ...]) -> tuple[tuple[str, int], ...]:
    """The fifteens, pairs and runs among these ranks, which are in rising order with the ace as 1."""
    copies = [0] * 15
    ways = 1  # Byte N holds the number of ways to make N, so adding a card is one shift and one addition.
    for rank in ranks:
        copies[rank] += 1
        ways += ways << 8 * (rank if rank < 10 else 10)
    score = []
    if fifteens := ways >> 8 * 15 & 255:
        score.append((_some(fifteens, "fifteen"), 2 * fifteens))
    if pairs := (sum([copies[rank] for rank in ranks]) - len(ranks)) // 2:
        score.append((_some(pairs, "pair"), 2 * pairs))
    for first in ranks[:3]:
        if (size := copies.index(0, first) - first) >= 3:
            runs = prod(copies[first : first + size])
            return (*score, (f"{_some(runs, 'run')} of {size}", runs * size))
    return tuple(score)


def _some(count: int, thing: str) -> str:
    return f"a {thing}" if count == 1 else f"{count} {thing}s"
