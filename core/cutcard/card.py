"""One playing card, with its rank and suit."""

from collections.abc import Callable
from enum import IntEnum
from typing import NoReturn, final

from cutcard.parsing import read_code, read_codes


class Suit(IntEnum):
    """The suits. They compare by their numeric codes."""

    DIAMONDS = 1
    CLUBS = 2
    HEARTS = 3
    SPADES = 4


SUITS = {"clubs": "c", "diamonds": "d", "hearts": "h", "spades": "s"}
"""By name, the letter that ends a card's code."""


class Rank(IntEnum):
    """The ranks, with their numeric codes. The ace is high."""

    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    JOKER = 99


_NUMBERS: dict[Rank, str] = {
    rank: str(rank.value) if rank <= Rank.TEN else rank.name[0] for rank in Rank if rank is not Rank.JOKER
}
_RANK_BY_NUMBER = {number: rank for rank, number in _NUMBERS.items()}
_SUIT_BY_NAME = {suit.name.lower(): suit for suit in Suit}
_SYMBOLS = dict(zip(Suit, "♦♣♥♠", strict=True))


@final
class Card:
    """An immutable card. `<` and `>` compare rank alone, ace high; `==` means the same rank and suit.

    >>> card = Card("10", "Spades")
    >>> print(card)
    10 of spades
    >>> f"{card:short} {card:symbol} {card.code}"
    '10s 10♠ Ts'
    """

    # Each of the 54 cards exists once. Equality is therefore the interpreter's own, by identity, and searches
    # through piles run no Python code.
    __slots__ = ("_hash", "code", "rank", "suit")

    _hash: int
    code: str
    """The two characters that stand for the card on the wire: `Ts`, `X1`."""
    rank: Rank
    suit: Suit | None
    """None for a joker."""

    def __new__(cls, number: Rank | int | str, suit: Suit | str) -> "Card":
        return _BY_RANK_AND_SUIT[_rank(number), _suit(suit)]

    @staticmethod
    def parse(text: str) -> "Card":
        """Read one card as a person might type it. Raises a ValueError that explains what is wrong.

        >>> {Card.parse(text) for text in ("Ts", "10s", "0S", "ST", "♠T", "10♠", "ten of spades")}
        {Card(str(10), "spades")}
        """
        if isinstance(text, str) and len(text) == 2 and (card := _BY_CODE.get(text)):
            return card
        return _BY_CODE[read_code(text)]

    @staticmethod
    def from_codes(suit: int, rank: int) -> "Card":
        """The card with these codes. Rank 1 means the ace; with rank 99, `suit` is the joker's number."""
        if not is_whole_number(rank) or not (rank == Rank.JOKER or 1 <= rank <= Rank.ACE):
            raise ValueError("Rank code wasn't 2-14, 1 for the ace, or 99 for a joker.")
        if rank == Rank.JOKER:
            return Card.joker(suit)
        if not is_whole_number(suit) or suit not in _SYMBOLS:
            raise ValueError("Suit code wasn't 1 (diamonds), 2 (clubs), 3 (hearts), or 4 (spades).")
        return _BY_RANK_AND_SUIT[Rank.ACE if rank == 1 else Rank(rank), Suit(suit)]

    @staticmethod
    def joker(number: int = 1) -> "Card":
        """The first or the second joker."""
        if not is_whole_number(number) or number not in (1, 2):
            raise ValueError("Joker number wasn't 1 or 2.")
        return _BY_CODE[f"X{number:d}"]

    @property
    def rank_str(self) -> str:
        """The rank's character in `code`: one of `23456789TJQKA`, or `X` for a joker."""
        return self.code[0]

    @property
    def suit_str(self) -> str:
        """The suit's character in `code`: one of `cdhs`, or empty for a joker."""
        return "" if self.suit is None else self.code[1]

    def __str__(self) -> str:
        if self.suit is None:
            return f"joker {self.code[1]}"
        return f"{_NUMBERS[self.rank]} of {self.suit.name}".lower()

    def __repr__(self) -> str:
        if self.suit is None:
            return f"Card.joker({self.code[1]})"
        number = _NUMBERS[self.rank]
        written = f"str({number})" if number.isdigit() else f'"{number}"'
        return f'Card({written}, "{self.suit.name.lower()}")'

    def __format__(self, spec: str) -> str:
        """`short` gives `10s` and `symbol` gives `10♠`. Any other format is applied to `str(card)`."""
        if spec not in ("short", "symbol"):
            return format(str(self), spec)
        if self.suit is None:
            return self.code
        return _NUMBERS[self.rank] + (self.suit_str if spec == "short" else _SYMBOLS[self.suit])

    def __hash__(self) -> int:
        """Hash by value, so that a set of cards has the same order in every process and a seeded program repeats."""
        return self._hash

    def __lt__(self, other: "Card") -> bool:
        return self.rank < other.rank if isinstance(other, Card) else NotImplemented

    def __le__(self, other: "Card") -> bool:
        return self.rank <= other.rank if isinstance(other, Card) else NotImplemented

    def __gt__(self, other: "Card") -> bool:
        return self.rank > other.rank if isinstance(other, Card) else NotImplemented

    def __ge__(self, other: "Card") -> bool:
        return self.rank >= other.rank if isinstance(other, Card) else NotImplemented

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A card cannot be changed.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("A card cannot be changed.")

    def __reduce__(self) -> tuple[Callable[[str], "Card"], tuple[str]]:
        return Card.parse, (self.code,)


def parse_cards(text: str) -> list[Card]:
    """The cards of a typed line, in the order written. Each may be in any form that `Card.parse` reads.

    >>> [card.code for card in parse_cards("As, 10♦ queen of hearts")]
    ['As', 'Td', 'Qh']
    """
    return [_BY_CODE[code] for code in read_codes(text)]


def is_whole_number(value: object) -> bool:
    """Whether `value` is an int. A bool does not count."""
    return isinstance(value, int) and not isinstance(value, bool)


def _rank(number: object) -> Rank:
    if isinstance(number, Rank) and number is not Rank.JOKER:
        return number
    if type(number) is int and Rank.TWO <= number <= Rank.TEN:
        return Rank(number)
    if isinstance(number, str) and (rank := _RANK_BY_NUMBER.get(number.upper())):
        return rank
    raise ValueError("Number wasn't 2-10 or J, Q, K, or A.")


def _suit(name: object) -> Suit:
    if isinstance(name, Suit):
        return name
    if isinstance(name, str) and (suit := _SUIT_BY_NAME.get(name.lower())):
        return suit
    raise ValueError("Suit wasn't one of: clubs, hearts, spades, or diamonds.")


def _make(code: str, rank: Rank, suit: Suit | None) -> Card:
    card, number = object.__new__(Card), rank * 5 + suit if suit else int(code[1])
    for name, value in (("_hash", number), ("code", code), ("rank", rank), ("suit", suit)):
        object.__setattr__(card, name, value)
    return card


_BY_RANK_AND_SUIT = {
    (rank, suit): _make(number.replace("10", "T") + name[0], rank, suit)
    for rank, number in _NUMBERS.items()
    for name, suit in _SUIT_BY_NAME.items()
}
_BY_CODE = {card.code: card for card in _BY_RANK_AND_SUIT.values()}
_BY_CODE |= {code: _make(code, Rank.JOKER, None) for code in ("X1", "X2")}
