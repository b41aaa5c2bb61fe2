"""How cards rank in a trick: trumps, following suit, and who wins."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import force_setattr

from cutcard import Card
from cutcard.card import SUITS

T = TypeVar("T")

SUIT_NAMES = {letter: name for name, letter in SUITS.items()}


class Ranking(Struct, frozen=True, cache_hash=True):
    """A game and its bot can both use this, as it needs no felt."""

    trump: str = ""
    """A suit's name, or nothing."""
    ranks: str = "23456789TJQKA"
    """From lowest to highest."""
    top_trumps: tuple[str, ...] = ()
    """The codes of cards that are trumps above all others whatever their suit, lowest first."""

    def __post_init__(self) -> None:
        force_setattr(self, "top_trumps", tuple(self.top_trumps))

    def suit_of(self, card: Card) -> str:
        """The name of the suit that the card counts as."""
        return self.trump if card.code in self.top_trumps else SUIT_NAMES.get(card.code[1], "")

    def is_trump(self, card: Card) -> bool:
        return bool(self.trump) and self.suit_of(card) == self.trump

    def strength(self, card: Card) -> int:
        """Its place within its suit, from 0."""
        if card.code in self.top_trumps:
            return len(self.ranks) + self.top_trumps.index(card.code)
        return self.ranks.index(card.code[0])

    def lowest_first(self, cards: Iterable[Card]) -> list[Card]:
        """By rank, with the trumps last."""
        order = _answers(self).order
        return sorted(cards, key=lambda card: order[card.code])

    def codes_lowest_first(self, cards: Iterable[Card]) -> list[str]:
        """Each code once."""
        return sorted({card.code for card in cards}, key=_answers(self).order.__getitem__)

    def beats(self, card: Card, best: Card) -> bool:
        """Whether a card takes the trick from the best so far. Of two identical cards, the first wins."""
        if self.suit_of(card) == self.suit_of(best):
            return self.strength(card) > self.strength(best)
        return self.is_trump(card)

    def winner(self, trick: Sequence[Card]) -> int:
        """The position of the card that is winning."""
        best = 0
        for position in range(1, len(trick)):
            if self.beats(trick[position], trick[best]):
                best = position
        return best

    def in_suit(self, cards: Iterable[Card], suit: str) -> list[Card]:
        suits = _answers(self).suits
        return [card for card in cards if suits[card.code] == suit]

    def following(self, hand: Sequence[Card], trick: Sequence[Card]) -> list[Card]:
        """The cards that follow suit; or all of them, for a lead or if none does."""
        if not trick:
            return list(hand)
        suits = _answers(self).suits
        led = suits[trick[0].code]
        return [card for card in hand if suits[card.code] == led] or list(hand)


class _ByCode(dict[str, T]):
    """Remembers a function's answer for each card."""

    def __init__(self, answer: Callable[[Card], T]) -> None:
        self._answer = answer

    def __missing__(self, code: str) -> T:
        return self.setdefault(code, self._answer(Card.parse(code)))


class _Answers(NamedTuple):
    suits: _ByCode[str]
    order: _ByCode[int]


@lru_cache(maxsize=64)  # A hand is sorted and searched at every turn.
def _answers(ranking: Ranking) -> _Answers:
    def place(card: Card) -> int:
        return (ranking.is_trump(card) << 32) + (ranking.strength(card) << 16) + int.from_bytes(card.code.encode())

    return _Answers(_ByCode(ranking.suit_of), _ByCode(place))


ranking_of = lru_cache(maxsize=64)(Ranking)
