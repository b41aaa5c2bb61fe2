"""Reads a turn part by part, and names a part's features only the first time that it meets that part.

Most of a turn is as it was in an earlier one: a finished trick, the scores, a card at its place in a pile. Each such
part is compiled once to bytes, so that reading a turn is a look-up for each part and one join.
"""

from collections.abc import Callable, Container
from functools import partial
from itertools import count
from typing import Any, TypeVar

from msgspec import msgpack

from cutcard.turns import Turn
from cutcard_tools.rl import features

MOST_REMEMBERED = 4_096
"""A cache that has this many parts starts afresh."""
LARGEST_REMEMBERED = 2_048
"""In bytes. Of a larger value in `public`, only the values inside it are remembered."""

Key = TypeVar("Key")
Value = TypeVar("Value")

_encode = msgpack.Encoder().encode


class _Cache(dict[Key, Value]):
    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        self[key] = value = self._compute(key)
        return value


_PileCaches = tuple[_Cache[tuple[Any, ...], bytes], _Cache[tuple[Any, ...], bytes]]
"""For a pile as a whole, and for each of its cards."""


class TurnReader:
    """`compiled` gives the bytes for some features. With `only_piles`, nothing else of a turn is read."""

    def __init__(self, compiled: Callable[[features.Numbers], bytes], only_piles: Container[str] | None = None) -> None:
        self._compiled, self._only_piles = compiled, only_piles
        self._seats = self._cache_of(features.seat_numbers)
        self._piles = _Cache(self._pile_caches)
        self._piles_of_seat = _Cache[tuple[int, int], _Cache[str, _PileCaches | None]](
            lambda place: _Cache(lambda pile: self._piles[features.relative_pile(pile, *place)])
        )
        self._values: dict[tuple[str, bytes], bytes] = {}

    def _cache_of(self, numbers: Callable[..., features.Numbers]) -> _Cache[tuple[Any, ...], bytes]:
        return _Cache(lambda arguments: self._compiled(numbers(*arguments)))

    def _pile_caches(self, pile: str) -> _PileCaches | None:
        if self._only_piles is not None and pile not in self._only_piles:
            return None
        whole, card = partial(features.pile_numbers, pile), partial(features.card_numbers, pile)
        return self._cache_of(whole), self._cache_of(card)

    def read(self, turn: Turn[Any]) -> list[bytes]:
        parts: list[bytes] = []
        piles = self._piles_of_seat[turn.seat, len(turn.chips)]
        for name in turn.pile_names:
            if not ((caches := piles[name]) and (cards := turn.pile(name))):
                continue
            whole, by_card = caches
            if not any(cards):
                parts.append(whole[len(cards), None])
                continue
            codes = [card and card.code for card in cards]
            parts.append(whole[len(codes), codes[-1]])
            if len(set(codes)) == len(codes):
                parts += map(by_card.__getitem__, enumerate(codes, 1))
            else:
                parts += map(by_card.__getitem__, zip(count(1), codes, features.copies(codes)))
        if self._only_piles is None:
            parts.append(self._seats[(turn.seat, turn.button, bool(turn.legal), *turn.chips)])
            for key, value in turn.public.items():
                parts.append(self._value(f"public.{key}", value))
        return parts

    def _value(self, path: str, value: object) -> bytes:
        key = path, _encode(value)
        if (part := self._values.get(key)) is None:
            numbers, inside = features.split_value(path, value)
            part = b"".join([self._compiled(numbers), *[self._value(*each) for each in inside]])
            if len(self._values) >= MOST_REMEMBERED:
                self._values.clear()
            if len(key[1]) <= LARGEST_REMEMBERED:
                self._values[key] = part
        return part
