"""Mean winnings with their uncertainty, by Student's t, and which differences between them are more than luck."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple, TypeVar

from msgspec import Struct

RISK = 0.05
"""The chance that even one of the differences that a contest calls real is luck."""
FEWEST_DEALS = 10
"""With fewer deals behind it, no difference is called real."""
UNSEEN_DEALS = 3
"""A rare deal that decides a result may have come too seldom, or never. So each variance counts this many more deals of
the largest size. With three, the interval for the count of an event holds at least 94% of the time, however rare the
event is. With none, it all but never holds for the rarest."""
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
    largest: int
    """The largest sample, or a stack of chips if that is more and could be lost in one hand."""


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
        if not (self.degrees and self.variance) or self.deals < FEWEST_DEALS:
            return 1
        return beyond_t(abs(self.mean) / math.sqrt(self.variance), self.degrees)


class Sum(NamedTuple):
    """A sum of independent parts."""

    mean: float = 0
    variance: float = 0
    spread: float = 0
    """The sum over the parts of the squared variance by its degrees of freedom. It is infinite if one is unknown."""
    deals: int = 0
    largest: float = 0
    """The most that one deal could add to the mean."""

    @classmethod
    def of(cls, match: Samples, weights: Mapping[int, float]) -> "Sum":
        """A weighted sum of winnings per hand. One bot wins what another loses, so their covariance counts."""
        count, sums, hands = match.deals, match.sums, match.deals * match.seats
        mean = sum(weight * sums[bot] for bot, weight in weights.items()) / hands
        if count < 2:
            return cls(mean, 0, math.inf, count)
        scatter = sum(
            weights[one] * weights[other] * (count * match.products[one][other] - sums[one] * sums[other])
            for one in weights
            for other in weights
        )
        variance = max(0.0, scatter) / (hands * hands * (count - 1))
        largest = match.largest * sum(map(abs, weights.values())) / hands
        return cls(mean, variance, variance * variance / (count - 1), count, largest)

    @classmethod
    def total(cls, parts: Iterable["Sum"]) -> "Sum":
        means, variances, spreads, deals, largest = zip(*parts, strict=True)
        return cls(sum(means), sum(variances), sum(spreads), sum(deals), max(largest))

    def estimate(self) -> Estimate:
        variance = self.variance + UNSEEN_DEALS * self.largest**2
        if self.spread == math.inf:
            return Estimate(self.mean, variance, 0, self.deals)
        degrees = variance**2 / self.spread if self.spread else self.deals  # By Welch and Satterthwaite.
        return Estimate(self.mean, variance, max(1, int(min(degrees, self.deals - 1) + 1e-9)), self.deals)


def estimate(terms: Iterable[tuple[Samples, Mapping[int, float]]]) -> Estimate:
    """A weighted sum of winnings per hand. Each term gives a match, and the weight of some of its bots."""
    return Sum.total(Sum.of(match, weights) for match, weights in terms).estimate()


def pooled(matches: Sequence[Samples]) -> Samples:
    """Matches of the same bots, in the same order, as one."""
    first, *others = matches
    if not others:
        return first
    return Samples(
        seats=first.seats,
        deals=sum(match.deals for match in matches),
        sums=[*map(sum, zip(*(match.sums for match in matches), strict=True))],
        products=[[*map(sum, zip(*rows, strict=True))] for rows in zip(*(m.products for m in matches), strict=True)],
        largest=max(match.largest for match in matches),
    )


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
