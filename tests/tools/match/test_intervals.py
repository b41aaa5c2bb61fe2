"""How often a match's 95% interval holds the truth, and how wide it is."""

from math import sqrt
from random import Random
from statistics import median

import pytest

from cutcard_tools.arena.match.estimates import student_t
from cutcard_tools.arena.match.plan import make_plan
from cutcard_tools.arena.match.score import Score
from cutcard_tools.arena.match.updates import PlayedDeal


def intervals(matches, deals, won_in_a_deal, *settings, bots=2):
    """The first bot's, in so many matches of hold'em. The others pay it in equal parts."""
    plan = make_plan("holdem", ["random"] * bots, bots * deals, settings=settings)
    for _ in range(matches):
        score = Score(plan)
        for _ in range(deals):
            part = round(won_in_a_deal() / (bots - 1))
            score.add(PlayedDeal([part * (bots - 1)] + [-part] * (bots - 1), [1] * bots))
        yield score.result().bots[0].interval


def share_holding(truth, found):
    return sum(low <= truth <= high for low, high in found) / len(found)


@pytest.mark.parametrize("deals", [3, 30])
def test_a_short_match_claims_no_more_than_it_knows(deals):
    rng = Random(1)
    found = [*intervals(1000, deals, lambda: rng.gauss(140, 400), "limit=fixed")]
    assert share_holding(70, found) >= 0.95
    usual_width = student_t(deals - 1) * 400 / sqrt(deals)
    assert median(high - low for low, high in found) < 2.5 * usual_width


@pytest.mark.slow
def test_without_rare_pots_the_interval_holds_the_true_edge_95_times_in_100():
    rng = Random(1)
    assert 0.935 < share_holding(70, [*intervals(1000, 500, lambda: rng.gauss(140, 400), "limit=fixed")]) < 0.97


@pytest.mark.slow
@pytest.mark.parametrize(("pots_a_match", "widest"), [(0.5, 3), (2, 1.8), (5, 1.4), (20, 1.15)])
def test_the_interval_holds_when_rare_large_pots_decide_the_result(pots_a_match, widest):
    """A bot steals a little at each deal, and now and then loses its stack."""
    rng, deals, stack = Random(1), 500, 1000
    chance = pots_a_match / deals
    found = [*intervals(400, deals, lambda: rng.gauss(5, 10) - stack * (rng.random() < chance))]
    assert share_holding((5 - stack * chance) / 2, found) >= 0.95
    width_if_the_spread_were_known = 1.96 * sqrt((10**2 + stack**2 * chance * (1 - chance)) / deals)
    assert median(high - low for low, high in found) < widest * width_if_the_spread_were_known


@pytest.mark.slow
def test_the_interval_holds_when_a_bot_rarely_wins_the_stacks_of_two_others():
    rng, pot, chance = Random(1), 2000, 2 / 500
    found = [*intervals(400, 500, lambda: rng.gauss(-5, 10) + pot * (rng.random() < chance), bots=3)]
    assert share_holding((pot * chance - 5) / 3, found) >= 0.95


@pytest.mark.parametrize(
    ("degrees", "point"), [(1, 12.706), (6, 2.447), (10, 2.228), (30, 2.042), (300, 1.968), (10**6, 1.960)]
)
def test_students_t_matches_the_table(degrees, point):
    assert student_t(degrees) == pytest.approx(point, abs=0.001)
