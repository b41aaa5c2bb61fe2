"""The dealer's time."""

from collections.abc import Callable


class Clock:
    """A clock that runs only while the dealer does.

    Turn timers, absence and rates all use it. So neither a step of the system's clock nor a stall of the process
    costs a player time. Call `advance` more often than every `longest_gap_s`: a longer gap is taken for a stall.
    """

    def __init__(self, wall: Callable[[], float], monotonic: Callable[[], float], longest_gap_s: float) -> None:
        self.wall = wall
        self.monotonic = monotonic
        self._longest_gap_s = longest_gap_s
        self._now = wall()
        self._last = monotonic()
        self._wall_offset = self._now - self._last

    def advance(self) -> float:
        """The time now, in seconds. It starts at the wall clock's value."""
        last, self._last = self._last, self.monotonic()
        self._now += min(self._last - last, self._longest_gap_s)
        return self._now

    def earliest_wall(self) -> float:
        """The wall clock without any step forward since the start, so that such a step makes no table look old."""
        return min(self.wall(), self._wall_offset + self.monotonic())
