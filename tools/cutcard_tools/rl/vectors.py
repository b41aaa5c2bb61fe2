"""Puts named numbers at their places in an array."""

import struct
from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from cutcard_tools.rl.features import Numbers

LARGEST_FEATURE = 1_000
"""The usual features are cut off at this, and at minus this. Most lie between 0 and 1."""

SPARE_FEATURES = [f"other {number}" for number in range(1, 33)]
"""A feature that has no place of its own is added to one of these, chosen and weighted by a hash of its name."""

_ENTRY = np.dtype([("place", np.int64), ("value", np.float64)])
_pack_entry = struct.Struct("qd").pack


class Vector:
    """The arrays whose features are `names`. A value is divided by its scale, which by default is 1."""

    def __init__(self, names: Sequence[str], scales: Mapping[str, float]) -> None:
        self._length = len(names)
        self._places = {name: (place, scales.get(name, 1)) for place, name in enumerate(names)}
        self._spare = [self._places[name][0] for name in SPARE_FEATURES if name in self._places]

    def entries(self, numbers: Numbers) -> bytes:
        """Places and values, as `array` takes them."""
        packed = b""
        for name, number in numbers.items():
            if not number:
                continue
            if found := self._places.get(name):
                packed += _pack_entry(found[0], _within(number / found[1], LARGEST_FEATURE))
            elif self._spare:
                hashed, number = crc32(name.encode()), _within(number, 2**53)
                weight = 0.5 + hashed / 2**33
                packed += _pack_entry(self._spare[hashed % len(self._spare)], weight * number / (1 + abs(number)))
        return packed

    def array(self, parts: list[bytes]) -> NDArray[np.float32]:
        """The sum of these entries."""
        entries = np.frombuffer(b"".join(parts), _ENTRY)
        values = np.bincount(entries["place"], entries["value"], self._length).astype(np.float32)
        if len(entries) > LARGEST_FEATURE:  # Entries that share a place are each at most 1.
            values.clip(-LARGEST_FEATURE, LARGEST_FEATURE, values)
        return values


def _within(number: float, bound: float) -> float:
    if -bound <= number <= bound:
        return number
    return bound if number > 0 else -bound
