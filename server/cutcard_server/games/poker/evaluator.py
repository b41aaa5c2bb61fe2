"""Which five cards play in a game of poker, and how its hands rank."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice, product

from cutcard import Card, Pack, Rank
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

_KEYS = {card.code: 1 << 3 * card.rank for card in Pack.of().cards}
"""A hand's key is the sum of its cards', and so has three bits for how often it holds each rank."""
_ONE_SUIT = 1
"""This is added to the key of five cards of one suit."""
_BY_RANK = [[card for card in Pack.of().cards if card.rank == rank] for rank in range(Rank.ACE + 1)]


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
            cards: list[Card] = []
            left = key - flush
            while left:
                rank = (left.bit_length() - 1) // 3
                cards.append(_BY_RANK[rank][0 if flush else len(cards) % 4])
                left -= 1 << 3 * rank
            value = usual.strength(cards)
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
        for suited in _by_suit(hole, board):
            best = max([best, *(strengths[key + _ONE_SUIT] for key in self._keys(*suited, whole=True))])
        return best

    def describe(self, hole: Sequence[Card], board: Sequence[Card]) -> tuple[str, list[Card]]:
        """The best hand's name, such as "a pair of kings", and its cards, the most significant first."""
        value, cards = Evaluator.strength(self, hole, board), [*hole, *board]
        if (strengths := self._strengths) is not None:
            flush = _ONE_SUIT * (usual.kind_of(value) in (usual.FLUSH, usual.STRAIGHT_FLUSH))
            for parts in _by_suit(hole, board) if flush else [(hole, board)]:
                if value in (values := [strengths[key + flush] for key in self._keys(*parts, whole=bool(flush))]):
                    cards = self._hand(*parts, values.index(value))
        return usual.name_of(value), usual.cards_that_play(value, cards)

    def kind(self, hole: Sequence[Card], board: Sequence[Card]) -> str:
        """Which of `KINDS` the cards that play are."""
        if not self.ranks_by_kinds:
            return KINDS[usual.kind_of(usual.strength(self.describe(hole, board)[1]))]
        return KINDS[usual.kind_of(self.strength(hole, board))]

    @property
    def ranks_by_kinds(self) -> bool:
        """False for a subclass with an order of its own."""
        return type(self).strength is Evaluator.strength

    def _keys(self, hole: Sequence[Card], board: Sequence[Card], *, whole: bool = False) -> list[int]:
        """Those of each choice of cards that may play, whatever their suits. With `whole`, only of five cards."""
        own, shared = [_KEYS[card.code] for card in hole], [_KEYS[card.code] for card in board]
        if self.from_hole is None:
            return [*map(sum, combinations(own + shared, min(HAND_CARDS, len(own + shared))))]
        from_board = HAND_CARDS - self.from_hole
        rests = [*map(sum, combinations(shared, from_board if whole else min(from_board, len(shared))))]
        return [first + rest for first in map(sum, combinations(own, self.from_hole)) for rest in rests]

    def _hand(self, hole: Sequence[Card], board: Sequence[Card], at: int) -> list[Card]:
        """The choice of cards that has this place among the `_keys`."""
        if self.from_hole is None:
            return [*next(islice(combinations([*hole, *board], min(HAND_CARDS, len(hole) + len(board))), at, None))]
        rests = combinations(board, min(HAND_CARDS - self.from_hole, len(board)))
        first, rest = next(islice(product(combinations(hole, self.from_hole), rests), at, None))
        return [*first, *rest]


def _by_suit(hole: Sequence[Card], board: Sequence[Card]) -> list[tuple[Sequence[Card], Sequence[Card]]]:
    """The hole cards and the board in each suit that has enough cards for a flush."""
    suits = [card.code[1] for card in (*hole, *board)]
    return [
        ([card for card in hole if card.code[1] == suit], [card for card in board if card.code[1] == suit])
        for suit in "cdhs"
        if suits.count(suit) >= HAND_CARDS
    ]


WELL_KNOWN = {"Hold'em": (2, Evaluator()), "Omaha": (4, Evaluator(from_hole=2))}
"""The games that other tools know, each with its hole cards and its evaluator."""
