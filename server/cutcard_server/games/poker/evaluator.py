"""Which five cards play in a game of poker, and how its hands rank."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from cutcard import Card, Pack, Rank, Suit
from cutcard_server.games.poker import strength as usual

KINDS = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)

HAND_CARDS = 5

_SUITS = list(Suit)
_RANKS = range(Rank.TWO, Rank.ACE + 1)
_KEYS = {card.code: 1 << 3 * card.rank for card in Pack.of().cards}
"""A hand's key is the sum of its cards', and so has three bits for how often it holds each rank."""
_ONE_SUIT = 1
"""This is added to the key of five cards of one suit."""
_CARDS = {(card.rank, card.suit): card for card in Pack.of().cards}


class _Strengths(dict[int, int]):
    """By a hand's key. A strength is the usual one, below a digit for the place of its kind in this game."""

    def __init__(self, kinds: Sequence[str], lowest: Rank) -> None:
        self._places = [kinds.index(kind) for kind in KINDS]
        self._low_straight = sum(1 << 3 * rank for rank in (Rank.ACE, *range(lowest, lowest + 4)))
        self._low_digits = lowest * 0x11110 + 0x32101

    def __missing__(self, key: int) -> int:
        flush = key & _ONE_SUIT
        if key - flush == self._low_straight:
            value = (usual.STRAIGHT_FLUSH if flush else usual.STRAIGHT) << 20 | self._low_digits
        else:
            ranks = [rank for rank in _RANKS if key >> 3 * rank & 7 for _ in range(key >> 3 * rank & 7)]
            value = usual.strength(
                [_CARDS[Rank(rank), _SUITS[0 if flush else at % 4]] for at, rank in enumerate(ranks)]
            )
        self[key] = value = self._places[usual.kind_of(value)] << 24 | value
        return value


@dataclass(frozen=True, kw_only=True)
class Evaluator:
    """For rules that these fields cannot say, subclass it and override both `strength` and `describe`."""

    from_hole: int | None = None
    """Exactly so many of the five cards are hole cards, or with None any number."""
    pack: str = "standard"
    """The pack's name. An ace also plays below its lowest rank, as in A-6-7-8-9."""
    kinds: Sequence[str] = KINDS
    """All of `KINDS`, from the lowest to the highest."""
    _strengths: _Strengths | None = field(init=False, compare=False, repr=False, default=None)
    """None for the usual rules, which have a quicker way."""

    def __post_init__(self) -> None:
        cards = Pack.of(self.pack).cards
        if sorted(self.kinds) != sorted(KINDS):
            raise ValueError(f"kinds has each of these once, from the lowest to the highest: {', '.join(KINDS)}")
        if self.from_hole not in (None, *range(HAND_CARDS + 1)):
            raise ValueError(f"from_hole is None, or from 0 to {HAND_CARDS}")
        if len(set(cards)) < len(cards):
            raise ValueError("poker needs a pack that holds each card once")
        object.__setattr__(self, "kinds", tuple(self.kinds))
        if (lowest := min(card.rank for card in cards), self.from_hole, self.kinds) != (Rank.TWO, None, KINDS):
            object.__setattr__(self, "_strengths", _Strengths(self.kinds, lowest))

    def strength(self, hole: Sequence[Card], board: Sequence[Card]) -> int:
        """The higher wins. Before the river, this is the strength of the cards so far."""
        if (strengths := self._strengths) is None:
            return usual.strength([*hole, *board])
        best = max(map(strengths.__getitem__, self._keys(hole, board)))
        suits = [card.suit for card in (*hole, *board)]
        for suit in set(suits):
            if suits.count(suit) >= HAND_CARDS:
                suited = ([card for card in part if card.suit is suit] for part in (hole, board))
                best = max([best, *(strengths[key + _ONE_SUIT] for key in self._keys(*suited, whole=True))])
        return best

    def describe(self, hole: Sequence[Card], board: Sequence[Card]) -> tuple[str, list[Card]]:
        """The best hand's name, such as "a pair of kings", and its cards, the most significant first."""
        value, cards = Evaluator.strength(self, hole, board), [*hole, *board]
        if self._strengths is not None:
            cards = next(each for each in self._hands(hole, board) if self._strengths[_key_of(each)] == value)
        return usual.name_of(value), usual.cards_that_play(value, cards)

    def kind(self, hole: Sequence[Card], board: Sequence[Card]) -> str:
        """One of `KINDS`."""
        return KINDS[usual.kind_of(Evaluator.strength(self, hole, board))]

    def _keys(self, hole: Sequence[Card], board: Sequence[Card], *, whole: bool = False) -> list[int]:
        """Those of `_hands`, whatever their suits. With `whole`, hands of fewer than five cards do not count."""
        own, shared = [_KEYS[card.code] for card in hole], [_KEYS[card.code] for card in board]
        if self.from_hole is None:
            return [*map(sum, combinations(own + shared, min(HAND_CARDS, len(own + shared))))]
        from_board = HAND_CARDS - self.from_hole
        rests = [*map(sum, combinations(shared, from_board if whole else min(from_board, len(shared))))]
        return [first + rest for first in map(sum, combinations(own, self.from_hole)) for rest in rests]

    def _hands(self, hole: Sequence[Card], board: Sequence[Card]) -> Iterator[list[Card]]:
        """Each choice of cards that may play."""
        if self.from_hole is None:
            return map(list, combinations([*hole, *board], min(HAND_CARDS, len(hole) + len(board))))
        rests = combinations(board, min(HAND_CARDS - self.from_hole, len(board)))
        return ([*first, *rest] for first, rest in product(combinations(hole, self.from_hole), rests))


def _key_of(hand: Sequence[Card]) -> int:
    flush = len(hand) == HAND_CARDS and len({card.suit for card in hand}) == 1
    return sum(_KEYS[card.code] for card in hand) + flush * _ONE_SUIT
