"""A contest's schedule, and what its ranking claims."""

from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from cutcard.errors import BadMessage
from cutcard_tools.arena.contest import plan
from cutcard_tools.arena.contest.report import report
from cutcard_tools.arena.contest.schedule import schedule
from cutcard_tools.arena.contest.standings import rank
from cutcard_tools.arena.contest.summary import summary
from cutcard_tools.arena.contest.tally import Tally
from cutcard_tools.arena.match.estimates import beyond_t
from cutcard_tools.arena.match.plan import make_plan
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal


def contest_of(names, deals):
    template = make_plan("holdem", ["random"] * 2, 2 * deals, seed=1)
    settings = plan.Settings(
        game="holdem", hands=2 * deals, seed=1, options={}, timeout=5, local=True, table_size=2, logs=False
    )
    entrants = [plan.Entrant(name, name, name, "") for name in names]
    return settings, entrants, plan.fixtures(settings, template, entrants, None, Path())


def simulated(contest, skill, rng):
    """A hand is worth the difference in skill, and noise."""
    settings, entrants, fixtures = contest
    played = []
    for fixture in fixtures:
        tally, (one, other) = Tally(fixture.plan), fixture.plan.names
        for _ in range(fixture.plan.deals):
            won = round(rng.gauss(2 * (skill.get(one, 0) - skill.get(other, 0)), 100))
            tally.add(PlayedDeal([[won, -won], [0, 0]], []))
        played.append(tally.played())
    return rank(settings, entrants, played, len(fixtures)), played


def test_a_round_robin_has_each_pair_once():
    assert sorted(schedule(12, 2, None, Random(1))) == [list(pair) for pair in combinations(range(12), 2)]


@pytest.mark.parametrize(
    ("entrants", "size", "each"), [(4, 4, None), (5, 4, None), (12, 4, None), (13, 3, 4), (9, 2, 3)]
)
def test_random_tables_are_balanced(entrants, size, each):
    tables = schedule(entrants, size, each, Random(1))
    played = Counter(entrant for table in tables for entrant in table)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    meetings = [met[pair] for pair in combinations(range(entrants), 2)]
    assert {len(set(table)) for table in tables} == {size}
    assert len(played) == entrants and len(set(played.values())) == 1 and played[0] >= (each or 1)
    assert max(meetings) - min(meetings) <= 2 and (each or min(meetings))


@pytest.mark.parametrize(
    ("game", "entrants", "size"),
    [("holdem", 12, 2), ("blackjack", 3, 2), ("spades", 12, 2), ("hearts", 12, 4), ("hearts", 3, 2), ("ohhell", 3, 3)],
)
def test_a_table_has_two_entrants_unless_the_game_needs_more(game, entrants, size):
    assert plan.table_size(game, entrants, None) == size


def test_a_team_is_never_two_entrants():
    with pytest.raises(BadMessage, match=r"--table-size takes 2$"):
        plan.table_size("spades", 12, 4)


@pytest.mark.parametrize(
    ("t", "degrees", "chance"),
    [(12.706, 1, 0.05), (9.925, 2, 0.01), (4.032, 5, 0.01), (3.646, 30, 0.001), (3.310, 500, 0.001)],
)
def test_students_t_matches_the_table(t, degrees, chance):
    assert beyond_t(t, degrees) == pytest.approx(chance, rel=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("names", ["ab", "abcde"])
def test_equal_bots_are_called_apart_once_in_twenty_contests_and_intervals_hold(names):
    """Two bots' results are each other's negative. A test that ignored this would part them too often."""
    contest, rng = contest_of(names, 12), Random(1)
    results = [simulated(contest, {}, rng)[0].standings for _ in range(400)]
    assert 0.02 < sum(any(each.ahead_of for each in result) for result in results) / 400 < 0.08
    held = [each.interval[0] <= 0 <= each.interval[1] for result in results for each in result]
    assert 0.925 < sum(held) / len(held) < 0.975


def test_the_ranking_says_which_places_are_apart():
    result, _ = simulated(contest_of("abcd", 200), {"a": -30, "d": 30}, Random(1))
    standings = [(each.place, each.places, each.group) for each in result.standings]
    assert standings == [(1, (1, 1), 1), (2, (2, 3), 2), (3, (2, 3), 2), (4, (4, 4), 3)]
    assert (result.standings[0].name, result.standings[1].ahead_of) == ("d", ["a"])
    assert result.cross_table["d"]["a"].per_hand == -result.cross_table["a"]["d"].per_hand == pytest.approx(60, abs=10)
    assert sum(set(line) == {"-"} for line in summary(result)) == 2


@pytest.mark.parametrize("matches", [0, 1])
def test_names_stay_text_and_errors_stay_out_of_the_report(matches):
    settings, entrants, fixtures = contest_of(["<script>\x1b[2J", "bo", "cy"], 1)
    tally = Tally(fixtures[0].plan)
    tally.add(PlayedDeal([[0, 0], [0, 0]], []))
    tally.add(Forfeit(0, "my secret \x1b[2J"))
    played = [tally.played()] * matches
    result = rank(settings, entrants, played, 3)
    page, lines = report(result, played), "\n".join(summary(result))
    assert "&lt;script&gt;" in page and "<script" not in page and "secret" not in page and "\x1b" not in page + lines
    assert ("my secret" in lines, [each.interval for each in result.standings]) == (bool(matches), [None] * 3)
