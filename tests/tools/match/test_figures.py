"""A match's plan and its summary."""

import pytest
from rich.cells import cell_len

from cutcard.errors import BadMessage
from cutcard_tools.arena.match.plan import make_plan
from cutcard_tools.arena.match.score import Score
from cutcard_tools.arena.match.summary import summary
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal


def test_one_deal_gives_no_interval_and_a_bots_errors_stay_few_and_harmless():
    score = Score(make_plan("blackjack", ["basic"], 1))
    score.add(PlayedDeal([10], [50]))
    for number in range(50):
        score.note(Forfeit(0, f"\x1b[2J {number}"))
    lines = list(summary(score.result()))
    assert lines[3].split() == ["basic", "+10", "+10.000", "-", "50"]
    assert lines[-2:] == [r"basic forfeited 1 turn: \x1b[2J 9", "basic forfeited 40 turns with other errors"]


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


def test_a_name_of_wide_characters_keeps_the_columns_in_line():
    result = Score(make_plan("holdem", ["house", "random"], 2)).result()
    result.bots[0].name = "机器人"
    heading, *rows = list(summary(result))[2:]
    assert [cell_len(row) for row in rows] == [len(heading)] * 2
