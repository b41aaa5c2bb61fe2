"""A quick share of benchmarks/calibration.py: a contest's claims are true, and it does make them."""

import numpy as np
import pytest

from benchmarks.calibration import Scenario, calibrate
from benchmarks.resampled import Pools, contest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pools():
    return Pools(seed=2, hands=3_000)


def test_copies_that_met_a_weak_bot_more_often_are_not_called_better(pools):
    figures = calibrate(Scenario("7t 1c", 3, 9, hands=6_000), pools, 60, seed=2)
    assert figures.false <= 0.05 and figures.cover >= 0.95 and figures.power >= 0.9


def test_intervals_hold_for_bots_that_missed_the_opponent_that_matters(pools):
    figures = calibrate(Scenario("8t 3k 1r", 2, 8), pools, 200, seed=2)
    assert figures.false <= 0.05 and figures.worst_cover >= 0.93 and figures.power >= 0.1


def test_a_bot_that_wins_small_pots_and_seldom_loses_a_stack_is_not_called_better():
    rng = np.random.default_rng(1)

    def claims(gain):
        def draw(plan):
            won = gain - 1000 * (rng.random(plan.deals) < 1 / 500)
            return np.column_stack([won, -won])

        results = [contest("ab", draw, size=2, hands=1000, seed=seed) for seed in range(400)]
        return sum(bool(result.standings[0].ahead_of) for result in results) / len(results)

    assert claims(gain=2) <= 0.05 and claims(gain=16) >= 0.9
