"""A match's plan, its interval, and when a bot is benched."""

from random import Random

import pytest
from rich.cells import cell_len

from cutcard.errors import BadMessage
from cutcard_tools.arena.match.benching import ForfeitLimit
from cutcard_tools.arena.match.estimates import student_t
from cutcard_tools.arena.match.plan import make_plan
from cutcard_tools.arena.match.score import Score
from cutcard_tools.arena.match.summary import summary
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal


@pytest.mark.parametrize("deals", [3, 30])
def test_the_interval_holds_the_true_edge_95_times_in_100(deals):
    plan, rng, held = make_plan("holdem", ["house", "random"], 2 * deals), Random(1), 0
    for _ in range(2000):
        score = Score(plan)
        for _ in range(deals):
            # The cards' luck is shared by a deal's two hands. An interval over single hands would always hold.
            luck = round(rng.gauss(0, 5000))
            first, second = luck + round(rng.gauss(70, 300)), luck - round(rng.gauss(70, 300))
            score.add(PlayedDeal([[first, -first], [second, -second]], []))
        low, high = score.result().bots[0].interval
        held += low <= 70 <= high
    assert 0.935 < held / 2000 < 0.965


@pytest.mark.parametrize(
    ("degrees", "point"), [(1, 12.706), (6, 2.447), (10, 2.228), (30, 2.042), (300, 1.968), (10**6, 1.960)]
)
def test_students_t_matches_the_table(degrees, point):
    assert student_t(degrees) == pytest.approx(point, abs=0.001)


def test_one_deal_gives_no_interval_and_a_bots_errors_stay_few_and_harmless():
    score = Score(make_plan("blackjack", ["basic"], 1))
    score.add(PlayedDeal([[10]], []))
    for number in range(50):
        score.note(Forfeit(0, f"\x1b[2J {number}"))
    lines = list(summary(score.result()))
    assert lines[3].split() == ["basic", "+10", "+10.000", "-", "50"]
    assert lines[-2:] == [r"basic forfeited 1 turn: \x1b[2J 9", "basic forfeited 40 turns with other errors"]


def test_bots_get_distinct_names():
    specs = ["a/bot.py", "b/bot.py", "x.py", "x.py", "x.py:wild", "random", "random.py"]
    names = ["a/bot.py", "b/bot.py", "x#1", "x#2", "x:wild", "random", "random.py"]
    assert make_plan("holdem", specs, 1).names == names


def test_options_are_read_and_blackjack_gets_a_fresh_shoe():
    options = make_plan("blackjack", ["basic"] * 2, 1, settings=["decks=2", "hit-soft-17=True"]).options
    assert (options["decks"], options["hit_soft_17"], options["penetration"]) == (2, True, 0)
    assert make_plan("blackjack", ["basic"], 1, settings=["penetration=75"]).options["penetration"] == 75


@pytest.mark.parametrize(
    ("game", "bots", "setting", "cause"),
    [
        ("chess", 2, "a=1", "there is no game 'chess'"),
        ("holdem", 1, "ante=1", "takes 2 to 10 bots, not 1"),
        ("pinochle", 3, "a=1", "takes 2 or 4 bots, not 3"),
        ("holdem", 2, "ante", "takes NAME=VALUE"),
        ("holdem", 2, "anti=1", "no option 'anti'"),
        ("holdem", 2, "ante=lots", "option ante: it must be a whole number"),
        ("holdem", 2, "top_up=false", "sets the option top_up itself"),
        ("blackjack", 2, "penetration=50", "sets the option penetration itself"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(game, bots, setting, cause):
    with pytest.raises(BadMessage, match=cause):
        make_plan(game, ["random"] * bots, 10, settings=[setting])


@pytest.mark.parametrize(("every", "benched_at"), [(1, 3), (2, 20), (40, 400), (100, None)])
def test_a_bot_is_benched_for_stalling_often_but_not_for_stalling_rarely(every, benched_at):
    limit = ForfeitLimit()

    def benched_after(turn):
        limit.count(stalled=turn % every == 0)
        return limit.benched

    assert next(filter(benched_after, range(1, 5000)), None) == benched_at


def test_a_name_of_wide_characters_keeps_the_columns_in_line():
    result = Score(make_plan("holdem", ["house", "random"], 2)).result()
    result.bots[0].name = "机器人"
    heading, *rows = list(summary(result))[2:]
    assert [cell_len(row) for row in rows] == [len(heading)] * 2
