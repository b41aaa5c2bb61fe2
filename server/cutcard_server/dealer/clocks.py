"""The dealer's time, and the time that people have used of a turn."""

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


class TurnClock:
    """The time that people have used of a turn, so that no coming or going gives more. It stops if all have gone."""

    __slots__ = ("_deadlines", "_since", "_used_s", "turn")

    def __init__(self, turn: int, now: float) -> None:
        self.turn, self._used_s = turn, 0.0
        self._since: float | None = now
        self._deadlines: dict[float, float] = {}
        """When the table's clock runs out, and a shorter one that the host has called, by their lengths."""

    def advance(self, now: float, *, runs: bool) -> None:
        self._used_s += 0 if self._since is None else now - self._since
        self._since = now if runs else None

    def left_s(self, clock_s: float, late_s: float) -> float:
        """The time left now that a clock of this length applies. If it is new, it starts `late_s` from now."""
        self._deadlines = {length: at for length, at in self._deadlines.items() if length >= clock_s}
        self._deadlines.setdefault(clock_s, self._used_s + late_s + clock_s)
        return min(self._deadlines.values()) - self._used_s

    def left_at(self, now: float) -> float:
        return min(self._deadlines.values()) - self._used_s - (0 if self._since is None else now - self._since)
