"""Fisher-Yates over a stream of random bytes, without modulo bias."""

import os
import struct
from collections.abc import Callable
from functools import lru_cache
from hashlib import shake_256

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
    order = list(range(size))
    last = size - 1
    always_fair = _WORDS - size
    while last > 0:
        for word in _words(last).unpack(random(4 * last)):
            choices = last + 1
            if word < always_fair or word < _WORDS - _WORDS % choices:
                other = word % choices
                order[last], order[other] = order[other], order[last]
                last -= 1
    return order
