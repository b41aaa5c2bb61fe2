"""What the dealer counts about itself. No label comes from a client, so no code or name can end up here.

These are plain numbers, read when `/metrics` is asked for: a metrics library's locks would cost more than a command.
"""

from bisect import bisect_left
from collections import defaultdict

from cutcard_server.dealer.game_counts import GameCounts

BOUNDS_S = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Timings:
    """How many times fell at or under each of `BOUNDS_S`, and over the last."""

    __slots__ = ("counts", "total")

    def __init__(self) -> None:
        self.counts = [0] * (len(BOUNDS_S) + 1)
        self.total = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS_S, seconds)] += 1
        self.total += seconds


class Counters:
    """One dealer's counts."""

    def __init__(self) -> None:
        self.commands: defaultdict[tuple[type, str], int] = defaultdict(int)
        """By the command's class, which is NoneType for an unreadable frame, and by "ok" or the error's code."""
        self.command_time = Timings()
        self.commit_time = Timings()
        self.loop_lag = Timings()
        self.games = GameCounts()
        self.failed_commits = 0
        self.slow_readers = 0
