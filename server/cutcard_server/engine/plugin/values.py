"""Turns what a game hands over into plain values that can be stored, read back and sent in either codec.

Each function raises if that cannot be done. They may run the game's code, so they belong inside `guarded`.
"""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import msgspec

from cutcard import Card
from cutcard.commands import LARGEST

STATE_BYTES = 65_536
"""The most that a game's state, its public state or its options may take."""

_COPY_BYTES = 4 * STATE_BYTES

NESTING = 100
"""The most levels of lists and maps in a public state or in options. Encoders recurse, and fail on far more."""


def _builtin(value: Any) -> object:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, Card):
        raise TypeError("a Card cannot be stored or sent; give its code, as card.code and codes_of(cards) do")
    return int(operator.index(value))


to_msgpack = msgspec.msgpack.Encoder(enc_hook=_builtin).encode
_to_json = msgspec.json.Encoder(enc_hook=_builtin).encode
_from_json = msgspec.json.Decoder(dict[str, Any]).decode


@lru_cache(maxsize=256)
def decoder_of(kind: Any) -> Callable[[bytes], Any]:
    """Reads msgpack as this type. Making a decoder costs more than reading a small value."""
    return msgspec.msgpack.Decoder(kind).decode


shared_map: Callable[[bytes], dict[str, Any]] = lru_cache(maxsize=1)(_from_json)
"""Reads a JSON map. The result must not be changed: a public state is read once, for its check and for its events."""


def whole(value: Any) -> int:
    """An `int` that every client can hold, from anything that can be an index, such as numpy's integers."""
    number = value if type(value) is int else int(operator.index(value))
    if abs(number) > LARGEST:
        raise ValueError(f"a whole number may be at most {LARGEST}")
    return number


def seat(value: Any, seats: int) -> int:
    number = value if type(value) is int else whole(value)
    if not 0 <= number < seats:
        raise ValueError("the table has no such seat")
    return number


def wholes(given: Iterable[Any]) -> list[int]:
    """`whole` of each."""
    numbers = list(given)
    if set(map(type, numbers)) == {int} and max(map(abs, numbers)) <= LARGEST:
        return numbers
    return list(map(whole, numbers))


def text(value: str) -> str:
    """A plain `str`, from a `str` or a subclass of it. Raises if the text has a lone surrogate."""
    if not isinstance(value, str):
        raise TypeError(f"a text, such as a pile's name, is needed where {type(value).__name__} was given")
    return value if type(value) is str and value.isascii() else str.encode(value).decode()


def printable(value: str, longest: int) -> str:
    """A `str` that is cut short, and has `?` for each lone surrogate."""
    return str.encode(value, errors="replace").decode()[:longest]


def exactly(value: object, kind: Any, most_bytes: int = _COPY_BYTES) -> Any:
    """A copy of the value, as the store would give it back."""
    return decoder_of(kind)(within(to_msgpack(value), most_bytes))


def copier(kind: Any, most_bytes: int = _COPY_BYTES) -> Callable[[object], Any]:
    """`exactly` for one type, for use at every turn."""
    decode = decoder_of(kind)
    return lambda value: decode(within(to_msgpack(value), most_bytes))


def json_map(value: object) -> bytes:
    """The value as a JSON map, which msgpack can hold too."""
    encoded = within(_to_json(value), STATE_BYTES)
    to_msgpack(decoded := shared_map(encoded))  # This raises on an integer of more than 64 bits.
    if encoded.count(b"[") + encoded.count(b"{") > NESTING and _depth(decoded) > NESTING:
        raise ValueError(f"lists and maps may nest {NESTING} deep")
    return encoded


def as_sent(value: object) -> dict[str, Any]:
    """A copy of a public state, as a client would read it."""
    return _from_json(_to_json(value))


def within(encoded: bytes, most_bytes: int) -> bytes:
    if len(encoded) > most_bytes:
        raise ValueError(f"this may take {most_bytes} bytes")
    return encoded


def _depth(value: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [value]
    while level:
        inner = (each for outer in level for each in (outer.values() if isinstance(outer, dict) else outer))
        depth, level = depth + 1, [each for each in inner if isinstance(each, dict | list)]
    return depth
