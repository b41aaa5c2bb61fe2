"""Fisher-Yates over a stream of random bytes, without modulo bias."""

import os
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import shake_256
from operator import mod

Randomness = Callable[[int], bytes]
"""Gives that many random bytes: `os.urandom`, `random.Random(7).randbytes` or a `Stream`."""

_WORDS = 1 << 32


class Stream:
    """A repeatable stream of random bytes: the output of SHAKE256 for one seed."""

    __slots__ = ("_hash", "_output", "_used")

    def __init__(self, seed: bytes, expected: int = 0) -> None:
        """SHAKE256 recomputes its whole output when asked for more, so `expected` bytes are made up front."""
        self._hash = shake_256(seed)
        self._output = self._hash.digest(expected) if expected else b""
        self._used = 0

    def __call__(self, count: int) -> bytes:
        start = self._used
        self._used = stop = start + count
        if stop > len(self._output):
            self._output = self._hash.digest(stop)
        return self._output[start:stop]


@lru_cache(maxsize=64)
def _words(count: int) -> struct.Struct:
    return struct.Struct(f">{count}I")


def permutation(size: int, random: Randomness = os.urandom) -> list[int]:
    """Return the numbers below `size` in random order. Every order is equally likely.

    From the last position down to position 1, the item there is swapped with one at or before it. Each choice is the
    next big-endian 32-bit word, modulo the number of candidates. The few highest words would favour the low positions,
    so they are skipped.

    >>> permutation(5, Stream(b"example"))
    [3, 1, 4, 2, 0]
    """
    return permuted(range(size), random)


def permuted(items: Iterable[int], random: Randomness) -> list[int]:
    """The items in the order that `permutation` gives their positions."""
    order = list(items)
    if (last := len(order)) > 1:
        for other in map(mod, _fair_words(last, random), range(last, 1, -1)):
            last -= 1
            order[last], order[other] = order[other], order[last]
    return order


def _fair_words(size: int, random: Randomness) -> Sequence[int]:
    """One word for a choice among `size` candidates, one for a choice among one fewer, and so on down to two."""
    words = _words(size - 1).unpack(drawn := random(4 * (size - 1)))
    if size <= 0xFFFF and b"\xff\xff" not in drawn:  # Every unfair word begins with these two bytes.
        return words
    fair: list[int] = []
    while True:
        for word in words:
            if word < _WORDS - _WORDS % (size - len(fair)):
                fair.append(word)
        if not (missing := size - 1 - len(fair)):
            return fair
        words = _words(missing).unpack(random(4 * missing))
