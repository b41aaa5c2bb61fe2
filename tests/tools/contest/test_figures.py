"""A contest's schedule, and what its ranking claims."""

from collections import Counter
from functools import cache, partial
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from cutcard.errors import BadMessage
from cutcard_tools.arena.contest import plan
from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.contest.planner import Planner
from cutcard_tools.arena.contest.report import report
from cutcard_tools.arena.contest.schedule import schedule
from cutcard_tools.arena.contest.standings import rank
from cutcard_tools.arena.contest.summary import summary
from cutcard_tools.arena.contest.tally import Tally
from cutcard_tools.arena.match.estimates import beyond_t
from cutcard_tools.arena.match.plan import Launch, make_plan
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal


def planned(names, deals, size=2, matches=None, adaptive=False):
    settings = plan.Settings(
        game="holdem", hands=size * deals, seed=1, options={}, timeout=5, local=True, table_size=size, logs=False
    )
    entrants = [Entrant(name, name, name, "", Launch(name)) for name in names]
    return settings, entrants, Planner(settings, partial(template, deals), entrants, Path(), matches, adaptive)


@cache
def template(deals, bots):
    """A plan with no stack at stake."""
    return replace(make_plan("holdem", ["random"] * bots, bots * deals, seed=1), stake=0)


def simulated(contest, skill, rng, *, noise=50, opposed=True, failing=()):
    """A hand is worth an entrant's skill less its opponents' mean, and noise."""
    settings, entrants, planner = contest
    played = []
    while not played or planner.plan_more(played):
        for fixture in planner.fixtures[len(played) :]:
            tally, names = Tally(fixture.plan), fixture.plan.names
            size = len(names)
            for _ in range(fixture.plan.deals):
                gains = [round(rng.gauss(size * skill.get(name, 0) / (size - 1), noise)) for name in names]
                tally.add(PlayedDeal([size * gain - sum(gains) for gain in gains] if opposed else gains, [1] * size))
            for bot, name in enumerate(names):
                for _ in range(fixture.plan.deals * (name in failing)):
                    tally.add(Forfeit(bot, "it fails", deal=1))
            played.append(tally.played())
    return rank(settings, entrants, played, planner.matches), played


def test_a_round_robin_has_each_pair_once():
    assert sorted(schedule(12, 2, None, Random(1))) == [list(pair) for pair in combinations(range(12), 2)]


@pytest.mark.parametrize(
    ("entrants", "size", "each"), [(4, 4, None), (5, 4, None), (12, 4, None), (13, 3, 4), (9, 2, 3), (8, 3, 15)]
)
def test_random_tables_are_balanced(entrants, size, each):
    tables = schedule(entrants, size, each, Random(1))
    played = Counter(entrant for table in tables for entrant in table)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    meetings = [met[pair] for pair in combinations(range(entrants), 2)]
    assert {len(set(table)) for table in tables} == {size} and len({*map(frozenset, tables)}) == len(tables)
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
@pytest.mark.parametrize("names", ["ab", "abcd"])
def test_equal_bots_are_seldom_called_apart_and_intervals_hold(names):
    """Two bots' results are each other's negative. A test that ignored this would part them too often."""
    rng = Random(1)
    results = [simulated(planned(names, 100), {}, rng)[0].standings for _ in range(300)]
    assert 0 < sum(any(each.ahead_of for each in result) for result in results) / 300 <= 0.05
    held = [each.interval[0] <= 0 <= each.interval[1] for result in results for each in result]
    assert 0.95 <= sum(held) / len(held) < 0.995


@pytest.mark.parametrize(("size", "matches"), [(2, 4), (3, 3), (4, 4)])
def test_results_at_drawn_tables_are_corrected_for_the_opponents(size, matches):
    skill = dict(zip("abcdefghi", range(-48, 49, 12), strict=True))
    result, _ = simulated(planned(skill, 2, size, matches), skill, Random(1), noise=0)
    against_the_field = {name: 9 / 8 * each for name, each in skill.items()}
    assert {each.name: each.per_hand for each in result.standings} == pytest.approx(against_the_field, abs=1e-5)


def test_opponents_are_not_corrected_for_where_they_take_nothing():
    skill = dict(zip("abcdef", range(0, 60, 10), strict=True))
    result, _ = simulated(planned(skill, 20, matches=3), skill, Random(1), noise=0, opposed=False)
    assert {each.name: each.per_hand for each in result.standings} == pytest.approx(skill)
    assert result.standings[0].ahead_of[-1] == "a"


def test_entrants_that_no_chain_of_tables_joins_have_their_plain_winnings_and_no_claims():
    result, _ = simulated(planned("abcdef", 50, matches=1), {"a": 500, "f": -300}, Random(1))
    for each in result.standings:
        assert (each.per_hand, each.interval, each.ahead_of) == (pytest.approx(each.winnings / each.hands), None, [])


@pytest.mark.parametrize(("entrants", "size"), [(2, 2), (3, 3), (4, 2), (7, 3), (7, 6), (12, 2)])
def test_every_schedule_ends_with_the_matches_that_it_announced(entrants, size):
    names = "abcdefghijkl"[:entrants]
    for matches, adaptive, failing in product([1, 2, 7], [False, True], ["", "a", "ac"]):
        result, _ = simulated(planned(names, 1, size, matches, adaptive), {}, Random(1), failing=failing)
        had = [each.matches for each in result.standings if not each.failing]
        assert result.complete and (len(had) < 2 or min(had) >= (-(-matches // 2) if adaptive else matches))


@pytest.mark.parametrize(("matches", "opponents"), [(6, 6), (12, 9)])
def test_an_adaptive_contest_among_few_first_meets_as_many_opponents_as_it_can(matches, opponents):
    skill = dict(zip("abcdefghij", [-500, 0, 0, 0, 0, 0, 0, 0, 0, 500], strict=True))
    result, _ = simulated(planned(skill, 20, matches=matches, adaptive=True), skill, Random(1))
    assert {len(met) for met in result.cross_table.values()} == {opponents}


def test_an_adaptive_contest_gives_most_matches_to_the_two_that_are_close():
    skill = {"a": -200, "b": -100, "c": 0, "d": 0, "e": 100, "f": 200}
    result, _ = simulated(planned(skill, 20, adaptive=True), skill, Random(1))
    had = {each.name: each.matches for each in result.standings}
    assert result.matches == 6 * 24 // 2 and min(had["c"], had["d"]) > 1.5 * max(had[name] for name in "abef")


def test_the_ranking_says_which_places_are_apart():
    result, _ = simulated(planned("abcd", 200), {"a": -30, "d": 30}, Random(1))
    standings = [(each.place, each.places, each.group) for each in result.standings]
    assert standings == [(1, (1, 1), 1), (2, (2, 3), 2), (3, (2, 3), 2), (4, (4, 4), 3)]
    assert (result.standings[0].name, result.standings[1].ahead_of) == ("d", ["a"])
    assert result.cross_table["d"]["a"].per_hand == -result.cross_table["a"]["d"].per_hand == pytest.approx(60, abs=10)
    assert sum(set(line) == {"-"} for line in summary(result)) == 2


@pytest.mark.parametrize("matches", [0, 1])
def test_names_stay_text_and_errors_stay_out_of_the_report(matches):
    settings, entrants, planner = planned(["<script>\x1b[2J", "bo", "cy"], 1)
    tally = Tally(planner.fixtures[0].plan)
    tally.add(PlayedDeal([0, 0], [100, 100]))
    tally.add(Forfeit(0, "my secret \x1b[2J", deal=1))
    played = [tally.played()] * matches
    result = rank(settings, entrants, played, 3)
    page, lines = report(result, played), "\n".join(summary(result))
    assert "&lt;script&gt;" in page and "<script" not in page and "secret" not in page and "\x1b" not in page + lines
    assert ("my secret" in lines, [each.interval for each in result.standings]) == (bool(matches), [None] * 3)


def ranked_after(forfeits):
    """`forfeits` has, for each match played, the turns of 100 that each of its two entrants forfeited."""
    settings, entrants, planner = planned("abcd", 1)
    played = []
    for fixture in planner.fixtures:
        if counts := forfeits.get("".join(fixture.plan.names)):
            tally = Tally(fixture.plan)
            tally.add(PlayedDeal([0, 0], [100, 100]))
            for bot in [0] * counts[0] + [1] * counts[1]:
                tally.add(Forfeit(bot, "it fails", deal=1))
            played.append(tally.played())
    return {each.name for each in rank(settings, entrants, played, 6).standings if each.failing}


def test_good_turns_against_a_failing_bot_save_nobody_from_the_last_place():
    others = {"bc": (15, 0), "cd": (0, 0)}
    assert (ranked_after(others), ranked_after({"ab": (100, 0)} | others)) == ({"b"}, {"a", "b"})


def test_the_one_bot_that_is_left_is_not_last_for_its_forfeits_against_the_worst():
    assert ranked_after({"ab": (60, 30), "ac": (60, 25), "bc": (0, 25)}) == {"a", "c"}


def test_a_bot_that_has_only_met_a_worse_one_is_last_too_when_a_contest_is_stopped():
    assert ranked_after({"ab": (100, 99), "cd": (0, 0)}) == {"a", "b"}
