"""No bot gains by where it sits, or by where it stands on the command line."""

from collections import Counter
from math import factorial, sqrt
from statistics import mean, stdev

import pytest

from tests.support.matches import TIGHT, deals_of, lines_of, match

pytestmark = pytest.mark.slow

RAISER = """
from cutcard.turns import Action

def bot(turn):
    if bet := turn.can("bet"):
        return Action("bet", bet.max)
    return "call" if turn.can("call") else turn.default
"""


@pytest.mark.parametrize("names", ["abc", "abcd", "abcde"])
def test_every_order_comes_equally_often_and_each_bot_holds_each_hand_of_a_deal(cutcard, tmp_path, names):
    bots, orders = [f"{name}=random" for name in names], factorial(len(names))
    match(cutcard, "holdem", *bots, "--hands", 2 * orders, "--seed", 1, "--local", "--log", "log")
    deals = deals_of(tmp_path / "log")
    assert [*Counter("".join(hand["bots"]) for deal in deals for hand in deal).values()] == [2] * orders
    for deal in deals:
        for seat in range(len(names)):
            assert sorted(hand["bots"][seat] for hand in deal) == [*names]
        assert len({str((hand["cards"], hand["button"])) for hand in deal}) == 1
    assert len({str(deal[0]["cards"]) for deal in deals}) == len(deals)


@pytest.mark.parametrize(
    ("game", "one", "other"), [("holdem", "abc", "bac"), ("hearts", "abcd", "dbac"), ("spades", "abcd", "dabc")]
)
def test_the_order_of_the_arguments_changes_no_result(cutcard, game, one, other):
    specs = {"a": "house", "b": "random", "c": "random", "d": "house"}

    def results(names):
        bots = (f"{name}={specs[name]}" for name in names)
        return {bot["name"]: bot for bot in match(cutcard, game, *bots, "--hands", 24, "--seed", 1, "--local")["bots"]}

    assert results(one) == results(other)


def test_two_copies_of_a_bot_come_out_alike_though_it_matters_which_follows_the_third(cutcard, tmp_path):
    (tmp_path / "raiser.py").write_text(RAISER)
    flags = "--hands", 3000, "--seed", 1, "--local", "--log", "log"
    match(cutcard, "holdem", f"a={TIGHT}", f"b={TIGHT}", "raiser.py", *flags)
    by_name, by_place = [], []
    for deal in deals_of(tmp_path / "log"):
        lead = sum(
            hand["winnings"][hand["bots"].index("a")] - hand["winnings"][hand["bots"].index("b")] for hand in deal
        )
        bots = deal[0]["bots"]
        by_name.append(lead)
        by_place.append(lead if bots[bots.index("a") - 1] == "raiser" else -lead)

    def standard_errors(leads):
        return abs(mean(leads)) / stdev(leads) * sqrt(len(leads))

    assert standard_errors(by_name) < 2.5 < 4 < standard_errors(by_place)


def test_partners_stay_opposite_while_their_opponents_change_sides(cutcard, tmp_path):
    bots = "b=house", "a=random", "c=random", "d=house"
    result = match(cutcard, "spades", *bots, "--hands", 16, "--seed", 1, "--local", "--log", "log")
    lineups = Counter("".join(hand["bots"]) for hand in lines_of(tmp_path / "log"))
    assert [*lineups.values()] == [2] * 8
    assert {"".join(sorted(lineup[::2])) for lineup in lineups} == {"bc", "ad"}
    won = [bot["winnings"] for bot in result["bots"]]
    assert won[:2] == won[2:] and won[0] != won[1]
