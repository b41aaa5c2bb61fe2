"""Percentiles of any number of times, in little memory."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import ceil

from cutcard_tools.load.result import Percentiles

KEPT_BITS = 11
"""A time is rounded up to this many binary digits. That adds less than one part in 1,024."""

MOST_GROUPS = 100
"""The commands that one wait held up are counted in at most so many groups."""


class Histogram:
    """Counts times in microseconds, to three significant figures. An hour's range needs under 24,000 counts."""

    def __init__(self, *parts: "Histogram") -> None:
        """It begins with all that the `parts` have counted."""
        self._counts: Counter[int] = Counter()
        for part in parts:
            self._counts.update(part._counts)
        self._longest: int = max((part._longest for part in parts), default=0)

    def add(self, values: list[int], count: int = 1, *, every: int = 0) -> None:
        """If commands are meant to come `every` so often, a longer wait also counts those that it held up."""
        if values and count:
            self._longest = max(self._longest, *values)
            for value in values:
                self._counts[_rounded_up(value)] += count
                if 0 < every < value:
                    held_up = range(value - every, 0, -every)
                    size = ceil(len(held_up) / MOST_GROUPS)
                    self.add(list(held_up[size // 2 :: size]), count * size)

    def percentiles(self) -> Percentiles:
        """In milliseconds. Each is the shortest time that its share of all times does not exceed."""
        if not self._counts:
            return Percentiles(None, None, None, None)
        times = sorted(self._counts)
        totals = list(accumulate(self._counts[time] for time in times))
        ranks = (totals[-1] * per_thousand / 1000 for per_thousand in (500, 990, 999))
        p50, p99, p999 = (min(times[bisect_left(totals, rank)], self._longest) / 1000 for rank in ranks)
        return Percentiles(p50, p99, p999, self._longest / 1000)


def _rounded_up(value: int) -> int:
    if value < 1 << KEPT_BITS:
        return max(value, 0)
    return value | ((1 << (value.bit_length() - KEPT_BITS)) - 1)
