"""The load test's percentiles, against those of the sorted times."""

import random

import pytest

from cutcard_tools.load.histogram import Histogram
from cutcard_tools.load.result import Percentiles


@pytest.mark.parametrize("size", [1, 2, 999, 1000, 1001, 20_000])
@pytest.mark.parametrize("typical_us", [30, 3_000, 3_000_000_000])
def test_a_percentile_is_never_too_low_and_at_most_a_thousandth_too_high(size, typical_us):
    chance = random.Random(size)
    times = [int(typical_us * chance.lognormvariate(0, 2)) for _ in range(size)]
    histogram = Histogram()
    histogram.add(times)
    found = histogram.percentiles()
    times.sort()
    for measured, per_thousand in ((found.p50, 500), (found.p99, 990), (found.p999, 999)):
        exact = times[(size * per_thousand + 999) // 1000 - 1] / 1000
        assert exact <= measured <= exact * 1.001
    assert found.max == times[-1] / 1000


def test_a_time_can_count_many_times_and_a_negative_one_counts_as_zero():
    histogram = Histogram()
    histogram.add([])
    assert histogram.percentiles() == Percentiles(None, None, None, None)
    histogram.add([-5], 98)
    histogram.add([2000], 2)
    assert histogram.percentiles() == Percentiles(0, 2, 2, 2)
