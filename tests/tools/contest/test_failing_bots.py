"""A bot that forfeits too many of its turns is ranked last, and does not decide the others' order."""

import pytest

from tests.support.contests import CALLER, PASSES, by_name, contest, printed, write

pytestmark = pytest.mark.slow

FAILS = "def bot(turn):\n    return 1 / 0\n"


def test_a_bot_that_always_fails_is_last_and_the_others_stand_as_they_would_without_it(cutcard, tmp_path):
    write(tmp_path, {"fails.py": FAILS, "caller.py": CALLER, "passes.py": PASSES})
    arguments = "holdem", "caller.py", "passes.py", "house", "random", "--hands", 40, "--local", "--seed", 1
    *others, last = contest(cutcard, *arguments, "fails.py", "--out", "out")["standings"]
    assert (last["name"], last["place"], last["failing"], last["per_hand"]) == ("fails", 5, True, None)
    assert "fails is ranked last" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    without = contest(cutcard, *arguments)["standings"]
    assert [each | {"turns": 0} for each in others] == [each | {"turns": 0} for each in without]


def test_what_a_bot_forfeits_against_a_failing_one_does_not_count(cutcard, tmp_path):
    picky = CALLER.replace("    return", "    assert 'fails' not in turn.names\n    return")
    write(tmp_path, {"fails.py": FAILS, "picky.py": picky})
    result = by_name(contest(cutcard, "holdem", "fails.py", "picky.py", "random", "--hands", 40, "--local"))
    assert result["picky"]["forfeits"] > 0.1 * result["picky"]["turns"]
    assert [result[name]["failing"] for name in ("fails", "picky", "random")] == [True, False, False]


def test_a_bot_keeps_its_place_up_to_a_tenth_of_its_turns(cutcard, tmp_path):
    fails_every = """
import itertools
turns = itertools.count(1)
def bot(turn):
    assert next(turns) % {}
    return (turn.can("raise") or turn.can("bet") or turn.can("call") or turn.can("check")).least()
"""
    write(tmp_path, {"rarely.py": fails_every.format(11), "often.py": fails_every.format(8), "passes.py": PASSES})
    result = contest(cutcard, "holdem", "rarely.py", "often.py", "passes.py", "--hands", 100, "--local", "--seed", 1)
    rarely, often = by_name(result)["rarely"], by_name(result)["often"]
    assert 0.07 < rarely["forfeits"] / rarely["turns"] < 0.1 < often["forfeits"] / often["turns"] < 0.13
    standings = [(each["name"], each["place"], each["failing"]) for each in result["standings"]]
    assert standings == [("rarely", 1, False), ("passes", 2, False), ("often", 3, True)]


def test_those_who_cannot_fill_a_table_without_the_failing_bot_are_ranked_at_a_smaller_one(cutcard, tmp_path):
    write(tmp_path, {"fails.py": FAILS})
    result = contest(cutcard, "hearts", "fails.py", "house", "random", "random", "--hands", 12, "--local", "--seed", 1)
    *others, last = result["standings"]
    assert (result["complete"], last["name"], last["place"], last["matches"]) == (True, "fails", 4, 0)
    assert all(each["matches"] and each["per_hand"] is not None for each in others)
    assert any("ranked at tables of 2" in note for note in result["notes"])


def test_a_bot_that_runs_out_of_its_clock_is_last(cutcard, tmp_path):
    write(tmp_path, {"slow.py": "import time\ndef bot(turn):\n    print(turn.clock_s)\n    time.sleep(100)"})
    flags = "--hands", 6, "--clock", 2, "--trusted", "--seed", 1, "--out", "out"
    result = contest(cutcard, "holdem", "slow.py", "random", *flags)
    other, last = result["standings"]
    assert (other["place"], last["name"], last["place"], last["failing"]) == (1, "slow", 2, True)
    assert last["errors"] == [{"error": "benched because its clock ran out", "turns": last["turns"]}]
    assert result["conditions"].endswith("Each had 2 s for a match.")
    assert printed(tmp_path / "out", "slow") == [pytest.approx(1, abs=0.5)] * 2  # Its two copies share the clock.
