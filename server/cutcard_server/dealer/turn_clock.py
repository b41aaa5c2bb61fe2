"""The time that people have used of one turn, so that no coming or going gives them more."""


class TurnClock:
    """It runs only while somebody is connected."""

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
