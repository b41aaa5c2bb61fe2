"""Which cards a game is played with, and the order in which they lie when new."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cutcard import orders
from cutcard.card import Card, Rank, Suit, is_whole_number
from cutcard.parsing import ECHO_CHARS, echo

MAX_DECKS = 20
MAX_JOKERS_PER_DECK = 2
MAX_CARDS = 1080
"""Twenty standard decks with both jokers."""

Kind = str | int | Sequence[Card | str]
"""A pack's name, its number of cards, or the cards themselves."""

# For each named pack, its lowest rank and how often it holds each card.
_RECIPES = {
    "standard": (Rank.TWO, 1),
    "pinochle": (Rank.NINE, 2),
    "short36": (Rank.SIX, 1),
    "short32": (Rank.SEVEN, 1),
    "short24": (Rank.NINE, 1),
}
_NAME_BY_SIZE = {52: "standard", 48: "pinochle", 36: "short36", 32: "short32", 24: "short24"}
_NAME_BY_SPELLING = {
    **{name: name for name in _RECIPES},
    **{str(size): name for size, name in _NAME_BY_SIZE.items()},
    **{f"short{joint}{size}": f"short{size}" for joint in "-_ " for size in (36, 32, 24)},
    "euchre": "short24",
    "piquet": "short32",
}
_CHOICES = f"choose {', '.join(_RECIPES)}, or give a list of cards"


@dataclass(frozen=True, slots=True, repr=False)
class Pack:
    """All the cards of a game, in pack order. `Pack.of` makes one.

    >>> Pack.of("euchre", jokers=1)
    <Pack short24: 25 cards>
    """

    name: str
    """`standard`, `pinochle`, `short36`, `short32`, `short24`, or `custom` for an explicit list."""
    cards: tuple[Card, ...]

    @staticmethod
    def of(kind: Kind = "standard", decks: int = 1, jokers: int = 0) -> "Pack":
        """Combine `decks` packs of one kind, each with `jokers` jokers (True means both).

        Copies of a card lie side by side, and the jokers come last. An invalid argument raises ValueError.
        """
        if not is_whole_number(decks) or not 1 <= decks <= MAX_DECKS:
            raise ValueError(f"The number of decks must be a whole number from 1 to {MAX_DECKS}.")
        if jokers is True:
            jokers = MAX_JOKERS_PER_DECK
        if not isinstance(jokers, int) or not 0 <= jokers <= MAX_JOKERS_PER_DECK:
            raise ValueError(f"The number of jokers must be 0, 1 or {MAX_JOKERS_PER_DECK} for each deck.")
        if isinstance(kind, str | int):
            return _named(_name(kind), decks, int(jokers))
        if not isinstance(kind, list | tuple):
            raise ValueError(f"A pack cannot be made from {type(kind).__name__}: {_CHOICES}.")
        size = (len(kind) + jokers) * decks
        if not kind:
            raise ValueError("A pack needs at least one card in its list.")
        if size > MAX_CARDS:
            raise ValueError(f"A pack holds at most {MAX_CARDS} cards, and this one would hold {size}.")
        return _combined("custom", [_card(entry) for entry in kind], decks, jokers)

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        return f"<Pack {self.name}: {len(self)} cards>"


def _name(kind: str | int) -> str:
    if isinstance(kind, int):
        if kind not in _NAME_BY_SIZE:
            raise ValueError(f"No pack has that size: the sizes are {', '.join(map(str, _NAME_BY_SIZE))}.")
        return _NAME_BY_SIZE[kind]
    if len(kind) <= ECHO_CHARS and (name := _NAME_BY_SPELLING.get(kind.strip().lower())):
        return name
    raise ValueError(f"There is no pack called {echo(kind)}: {_CHOICES}.")


def _card(entry: object) -> Card:
    if isinstance(entry, Card):
        return entry
    if isinstance(entry, str):
        return Card.parse(entry)
    raise ValueError(f"A pack lists cards, or texts such as 'Qh', not {type(entry).__name__}.")


@cache  # The arguments are already validated, so the cache holds at most 300 packs.
def _named(name: str, decks: int, jokers: int) -> Pack:
    lowest, copies = _RECIPES[name]
    cards = [Card(rank, suit) for suit in Suit for rank in Rank if lowest <= rank <= Rank.ACE]
    return _combined(name, sorted(cards * copies, key=orders.pack), decks, jokers)


def _combined(name: str, cards: list[Card], decks: int, jokers: int) -> Pack:
    one_deck = cards + [Card.joker(number + 1) for number in range(jokers)]
    return Pack(name, tuple(card for card in one_deck for _ in range(decks)))
