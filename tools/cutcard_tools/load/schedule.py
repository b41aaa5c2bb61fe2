"""The stages of a measured period, laid out on the clock."""

from bisect import bisect_right
from itertools import accumulate
from math import inf, sqrt

from cutcard_tools.load.plan import Stage


class Schedule:
    """Gives the level at any moment. Where that is a rate, it also gives the moment at which each command falls due."""

    def __init__(self, start: float, stages: list[Stage]) -> None:
        self.stages = stages
        *self.starts, self.end = accumulate((stage.seconds for stage in stages), initial=start)
        self.start = start
        self._due_before = [0, *accumulate(stage.seconds * stage.mean for stage in stages)]

    def stage_at(self, moment: float) -> int:
        """The index of the nearest stage."""
        return bisect_right(self.starts, moment, 1) - 1

    def level(self, moment: float) -> float:
        index, elapsed = self._find(moment)
        return self.stages[index].level(elapsed)

    def count(self, moment: float) -> float:
        """How many commands fall due before this moment."""
        index, elapsed = self._find(moment)
        stage = self.stages[index]
        return self._due_before[index] + elapsed * (stage.first + stage.level(elapsed)) / 2

    def due(self, command: int) -> float:
        """The inverse of `count`. It is infinite for a command beyond the last."""
        index = bisect_right(self._due_before, command) - 1
        if index == len(self.stages):
            return inf
        stage, before = self.stages[index], command - self._due_before[index]
        rate = sqrt(max(0, stage.first**2 + 2 * before * (stage.last - stage.first) / stage.seconds))
        return self.starts[index] + (before and 2 * before / (stage.first + rate))

    def _find(self, moment: float) -> tuple[int, float]:
        index = self.stage_at(moment)
        return index, min(max(0, moment - self.starts[index]), self.stages[index].seconds)
