"""Means over several matches with their uncertainty, and which differences between them are more than luck."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.student import beyond_t, interval

RISK = 0.05
"""The chance that even one of the differences that a contest calls real is luck."""
FEWEST_DEALS = 10
"""With fewer deals behind it, no difference is called real."""

Pair = TypeVar("Pair")


class Estimate(NamedTuple):
    mean: float
    variance: float
    degrees: int
    """Of freedom. It is 0 if the variance is unknown."""
    deals: int

    @property
    def interval(self) -> tuple[float, float] | None:
        return interval(self.mean, self.variance, self.degrees) if self.degrees else None

    @property
    def chance_if_zero(self) -> float:
        """The two-sided p-value."""
        if not (self.degrees and self.mean) or self.deals < FEWEST_DEALS:
            return 1
        return beyond_t(abs(self.mean) / math.sqrt(self.variance), self.degrees) if self.variance else 0


def estimate(terms: Iterable[tuple[PlayedMatch, Mapping[int, float]]]) -> Estimate:
    """A weighted sum of winnings per hand. Each term gives a match, and the weight of some of its bots.

    Matches are independent. Within one, a bot wins what another loses, so their covariance counts.
    """
    mean = variance = spread = 0.0
    deals, known = 0, True
    for match, weights in terms:
        count, sums = match.deals, match.sums
        mean += sum(weight * sums[bot] for bot, weight in weights.items()) / (count * match.seats)
        deals, known = deals + count, known and count > 1
        if count > 1:
            scatter = sum(
                weights[one] * weights[other] * (count * match.products[one][other] - sums[one] * sums[other])
                for one in weights
                for other in weights
            )
            part = max(0.0, scatter) / (count * count * (count - 1) * match.seats**2)
            variance, spread = variance + part, spread + part * part / (count - 1)
    degrees = max(1, int(variance * variance / spread + 1e-9)) if spread else deals  # By Welch and Satterthwaite.
    return Estimate(mean, variance, degrees if known else 0, deals)


def real_differences(differences: Mapping[Pair, Estimate]) -> set[Pair]:
    """Holm's method, because among the 66 pairs of twelve equal bots, three would pass a plain test."""
    chances = {pair: difference.chance_if_zero for pair, difference in differences.items()}
    real: set[Pair] = set()
    for pair in sorted(chances, key=chances.__getitem__):
        if chances[pair] > RISK / (len(chances) - len(real)):
            break
        real.add(pair)
    return real
