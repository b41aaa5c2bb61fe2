"""Which pack a table has, and its cards by index."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from cutcard.card import Card
from cutcard.pack import Pack


class PackChoice(Struct, frozen=True, cache_hash=True):
    """A named pack, or with the name "custom" the codes in `custom`."""

    name: str
    custom: str | None
    decks: int
    jokers: int


@lru_cache(maxsize=128)  # The largest pack takes 12 KB with its key.
def pack_codes(pack: PackChoice) -> tuple[str, ...]:
    """The code of the card at each index of the pack."""
    kind = pack.custom.split() if pack.custom else pack.name
    return tuple(card.code for card in Pack.of(kind, pack.decks, pack.jokers).cards)


@lru_cache(maxsize=128)
def parsed_cards(pack: PackChoice) -> tuple[Card, ...]:
    return tuple(map(Card.parse, pack_codes(pack)))


@lru_cache(maxsize=128)
def copies_in(pack: PackChoice) -> dict[str, list[int]]:
    return indexes_by_code(pack_codes(pack))


def indexes_by_code(codes: Iterable[str]) -> dict[str, list[int]]:
    """By a card's code, the indexes of its copies."""
    copies: dict[str, list[int]] = {}
    for index, code in enumerate(codes):
        copies.setdefault(code, []).append(index)
    return copies
