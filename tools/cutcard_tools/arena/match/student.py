"""Student's t: the chance of a result, and the interval of a mean."""

import math
from bisect import bisect_left
from functools import lru_cache
from statistics import NormalDist

_NEARLY_NORMAL_DEGREES = 200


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


def interval(mean: float, variance: float, degrees: int) -> tuple[float, float]:
    """The 95% interval. `variance` is that of the mean."""
    margin = student_t(degrees) * math.sqrt(variance)
    return mean - margin, mean + margin
