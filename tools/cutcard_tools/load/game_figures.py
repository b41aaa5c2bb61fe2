"""Adds up what the workers report of a game in one measured period."""

from collections import Counter

from cutcard_tools.load.histogram import Histogram
from cutcard_tools.load.result import GameResult
from cutcard_tools.load.worker_messages import WorkerReport


class GamePeriod:
    def __init__(self, game: str) -> None:
        self._game = game
        self._next_turns = Histogram()
        self._counts: Counter[str] = Counter()

    def add(self, reports: list[WorkerReport]) -> None:
        for report in reports:
            self._next_turns.add(report.next_turns)
            self._counts.update(report.counts)

    def result(self, seconds: float) -> GameResult:
        hands = self._counts["hands"]
        rate = round(hands / seconds, 1) if seconds else 0
        return GameResult(self._game, hands, rate, self._next_turns.percentiles(), self._counts["stalled"])
