"""How strong a poker hand is, and what it is called.

A strength is six hexadecimal digits: the kind of hand, and then the ranks of its five cards, the most significant
first. Two pair, kings and nines with a four, is 0x2DD994. So strengths compare as the hands do.
"""

from collections.abc import Sequence
from functools import cache

from cutcard import Card, Pack, Rank

HIGH_CARD, PAIR, TWO_PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH = range(9)

_NAMES = (
    "{top} high",
    "a pair of {tops}",
    "two pair, {tops} and {seconds}",
    "three {tops}",
    "a straight, {top} high",
    "a flush, {top} high",
    "a full house, {tops} full of {seconds}",
    "four {tops}",
    "a straight flush, {top} high",
)

# Sixteen bits for each suit, of which a card sets the one that has its rank's number.
_BITS = {card.code: 1 << (16 * (card.suit - 1) + card.rank) for card in Pack.of().cards if card.suit}


def strength(cards: Sequence[Card]) -> int:
    """The strength of the best five of up to seven different cards. The higher wins."""
    bits = 0
    for card in cards:
        bits |= _BITS[card.code]
    a, b, c, d = bits & 0xFFFF, bits >> 16 & 0xFFFF, bits >> 32 & 0xFFFF, bits >> 48
    for suit in (a, b, c, d):
        if suit.bit_count() >= 5:  # Seven cards that hold a flush hold no full house or four of a kind.
            return STRAIGHT_FLUSH << 20 | run if (run := _straight(suit)) else FLUSH << 20 | _highest(suit)
    # The ranks that are held at least once, twice, and so on.
    once, twice = a | b | c | d, (a | b) & (c | d) | a & b | c & d
    thrice = a & b & (c | d) | c & d & (a | b)
    if four_times := a & b & c & d:
        return FOUR_OF_A_KIND << 20 | (four_times.bit_length() - 1) * 0x11110 | _highest(once ^ four_times) >> 16
    three = thrice.bit_length() - 1
    if thrice and (pairs := twice ^ 1 << three):
        return FULL_HOUSE << 20 | three * 0x11100 | (pairs.bit_length() - 1) * 0x11
    if run := _straight(once):
        return STRAIGHT << 20 | run
    if thrice:
        return THREE_OF_A_KIND << 20 | three * 0x11100 | _highest(once ^ thrice) >> 12
    if not twice:
        return HIGH_CARD << 20 | _highest(once)
    high = twice.bit_length() - 1
    if twice == 1 << high:
        return PAIR << 20 | high * 0x11000 | _highest(once ^ twice) >> 8
    low = (twice ^ 1 << high).bit_length() - 1
    return TWO_PAIR << 20 | high * 0x11000 | low * 0x110 | _highest(once ^ 1 << high ^ 1 << low) >> 16


@cache  # There are at most 5,812 sets of up to seven ranks.
def _highest(ranks: int) -> int:
    """The five highest of a set of ranks as digits, with zeros after them if there are fewer."""
    held = [rank for rank in range(Rank.ACE, 1, -1) if ranks >> rank & 1]
    return sum(rank << shift for rank, shift in zip(held, (16, 12, 8, 4, 0), strict=False))


def _straight(ranks: int) -> int:
    """The highest straight in a set of ranks as digits, or 0. An ace that plays low is the digit 1."""
    ranks |= ranks >> 13 & 2
    starts = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4
    return (starts.bit_length() - 1) * 0x11111 + 0x43210 if starts else 0


def kind_of(strength: int) -> int:
    """From `HIGH_CARD` to `STRAIGHT_FLUSH`."""
    return strength >> 20 & 15


_RANK_BY_DIGIT = {f"{rank:x}": rank for rank in Rank} | {"1": Rank.ACE}


@cache  # There are 7,462 strengths of five cards.
def ranks_of(strength: int) -> tuple[Rank, ...]:
    """The ranks of the cards that play, the most significant first."""
    return tuple(_RANK_BY_DIGIT[digit] for digit in f"{strength & 0xFFFFF:05x}" if digit != "0")


@cache
def name_of(strength: int) -> str:
    kind, ranks = kind_of(strength), ranks_of(strength)
    if kind == STRAIGHT_FLUSH and ranks[0] is Rank.ACE:
        return "a royal flush"
    return _NAMES[kind].format(top=ranks[0].name.lower(), tops=_plural(ranks[0]), seconds=_plural(ranks[:4][-1]))


def cards_that_play(strength: int, cards: Sequence[Card]) -> list[Card]:
    """Those of the cards that have this strength, the most significant first."""
    left = list(cards)
    if kind_of(strength) in (FLUSH, STRAIGHT_FLUSH):
        suits = [card.suit for card in cards]
        left = [card for card in cards if suits.count(card.suit) >= 5]
    best = []
    for rank in ranks_of(strength):
        for card in left:
            if card.rank is rank:
                best.append(card)
                left.remove(card)
                break
    return best


def _plural(rank: Rank) -> str:
    return rank.name.lower() + ("es" if rank is Rank.SIX else "s")
