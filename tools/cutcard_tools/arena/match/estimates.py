"""Mean winnings with their uncertainty, by Student's t, and which differences between them are more than luck."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple, TypeVar

from msgspec import Struct

RISK = 0.05
"""The chance that even one of the differences that a contest calls real is luck."""
FEWEST_DEALS = 10
"""With fewer deals behind it, no difference is called real."""
_NEARLY_NORMAL_DEGREES = 200

Pair = TypeVar("Pair")


class Samples(Struct, kw_only=True):
    """The sums of one match, by bot. A deal's replays share their cards, so a sample is a bot's total over a deal.

    They are whole numbers, so that a long match loses nothing to rounding and a tie is exactly zero.
    """

    seats: int
    deals: int
    sums: list[int]
    products: list[list[int]]
    """For each two bots, the sum over the deals of the product of their samples."""


class Estimate(NamedTuple):
    mean: float
    variance: float
    degrees: int
    """Of freedom. It is 0 if the variance is unknown."""
    deals: int

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval."""
        margin = student_t(self.degrees) * math.sqrt(self.variance) if self.degrees else None
        return None if margin is None else (self.mean - margin, self.mean + margin)

    @property
    def chance_if_zero(self) -> float:
        """The two-sided p-value."""
        if not (self.degrees and self.mean) or self.deals < FEWEST_DEALS:
            return 1
        return beyond_t(abs(self.mean) / math.sqrt(self.variance), self.degrees) if self.variance else 0


def estimate(terms: Iterable[tuple[Samples, Mapping[int, float]]]) -> Estimate:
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


def beyond_t(t: float, degrees: int) -> float:
    """The chance that Student's t is further from zero than `t`, by its finite series while that is short."""
    if degrees > _NEARLY_NORMAL_DEGREES:
        return 2 * NormalDist().cdf(-t * (1 - 1 / (4 * degrees)) / math.sqrt(1 + t * t / (2 * degrees)))
    angle = math.atan(t / math.sqrt(degrees))
    odd, cosine = degrees % 2, math.cos(angle)
    series, term = 0.0, cosine if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    within = (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series
    return max(0.0, 1 - within)


@lru_cache(maxsize=1024)
def student_t(degrees: int) -> float:
    """The t with a chance of 5% beyond it, to six decimals. It is never above 13."""
    return bisect_left(range(13 * 10**6), True, key=lambda t: beyond_t(t / 10**6, degrees) <= 0.05) / 10**6
