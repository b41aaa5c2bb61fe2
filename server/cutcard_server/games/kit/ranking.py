"""How cards rank in a trick: trumps, following suit, and who wins."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import force_setattr

from cutcard import Card
from cutcard.card import SUITS

SUIT_NAMES = {letter: name for name, letter in SUITS.items()}


class Ranking(Struct, frozen=True):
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
        return sorted(cards, key=_sort_key(self))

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
        suit_of = _suit_of(self)
        return [card for card in cards if suit_of(card) == suit]

    def following(self, hand: Sequence[Card], trick: Sequence[Card]) -> list[Card]:
        """The cards that follow suit; or all of them, for a lead or if none does."""
        return (self.in_suit(hand, self.suit_of(trick[0])) if trick else []) or list(hand)


# A hand is sorted and searched at every turn, so each ranking's answers are remembered.
@lru_cache(maxsize=64)
def _sort_key(ranking: Ranking) -> Callable[[Card], tuple[bool, int, str]]:
    return cache(lambda card: (ranking.is_trump(card), ranking.strength(card), card.code))


@lru_cache(maxsize=64)
def _suit_of(ranking: Ranking) -> Callable[[Card], str]:
    return cache(ranking.suit_of)
