"""A contest that is run again in its folder goes on from what is there, or says why it cannot."""

import json
import signal
import sys

import pytest

from tests.support.contests import CALLER, NEEDS_BUBBLEWRAP, PASSES, contest, printed, wait_for, write

pytestmark = pytest.mark.slow

RELEASED_SETTINGS = """{"game": "holdem", "hands": 2, "seed": 1, "options": {"chips": 1000, "top_up": true,
"clock_s": 0.0, "pause_s": 0.0, "bot_s": 0.0, "players": 2, "hands": 1, "manual_start": false, "sit_out_after": 0,
"min_buy_in": 0, "max_buy_in": 0, "manual_rematch": false, "small_blind": 5, "big_blind": 10, "ante": 0,
"big_blind_ante": 0, "auto_muck": true, "new_players": "free", "tournament": "", "level_minutes": 0, "level_hands": 0,
"rebuy_levels": 0}, "timeout": 5.0, "local": true, "table_size": 2, "logs": true}"""
"""As commit 03a21eb writes them for `contest holdem house random --hands 2 --seed 1 --local`."""


def test_a_finished_contest_with_the_default_clock_is_not_played_again(cutcard):
    command = "contest", "holdem", "house", "random", "--hands", 2, "--local"
    first, again = cutcard(*command), cutcard(*command)
    assert "All the matches were played earlier" in again.stderr and again.stdout == first.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
def test_an_adaptive_contest_that_is_stopped_ends_as_it_would_have(cutcard, start, tmp_path):
    waits = """
import glob, os, time
if len(glob.glob("out/matches/*")) >= 11 and not os.path.exists("go"):
    open("waiting", "w").close()
    time.sleep(50)
"""
    write(tmp_path, {"ada.py": waits + CALLER, "bo.py": waits + PASSES, "cy.py": waits + CALLER})
    bots = "ada.py", "bo.py", "cy.py", "random"
    arguments = "holdem", *bots, "--hands", 10, "--local", "--adaptive", "--matches", 8, "--seed", 1
    first = start("contest", *arguments, "--jobs", 1, "--out", "out", "--json")
    wait_for(lambda: (tmp_path / "waiting").exists() or first.poll() is not None)
    first.send_signal(signal.SIGINT)
    stopped = json.loads(first.communicate(timeout=60)[0])
    assert (stopped["complete"], stopped["matches_played"], stopped["matches"]) == (False, 11, 16)
    (tmp_path / "go").touch()
    resumed = cutcard("contest", *arguments, "--out", "out", "--json")
    whole = contest(cutcard, *arguments, "--jobs", 3, "--out", "whole")
    assert whole["complete"] and json.loads(resumed.stdout)["standings"] == whole["standings"]
    assert "Going on after 11 of 16" in resumed.stderr


def test_the_folder_of_an_earlier_version_is_named_as_such_and_can_be_replaced(cutcard, tmp_path):
    old = ["matches/296dcdd6f46cf23ad47b8735.json", "entrants/gone/vs-house/table-1-seat-1.phhs"]
    write(tmp_path / "out", {"contest.json": RELEASED_SETTINGS} | dict.fromkeys(old, "{}"))
    arguments = "holdem", "house", "random", "--hands", 2, "--seed", 1, "--local", "--out", "out"
    refused = cutcard("contest", *arguments)
    assert refused.returncode == 2 and all((tmp_path / "out" / name).exists() for name in old)
    assert contest(cutcard, *arguments, "--fresh")["complete"]
    assert not any((tmp_path / "out" / name).exists() for name in old)
    assert "--fresh" in refused.stderr and "version" in refused.stderr and "--option" not in refused.stderr


@NEEDS_BUBBLEWRAP
def test_the_matches_of_a_bot_that_changes_during_the_contest_are_dropped(cutcard, start, tmp_path):
    waits = "import os, time\nprint(1, flush=True)\nwhile not os.path.exists('.go'):\n    time.sleep(0.01)\n"
    write(tmp_path, {"ada/bot.py": waits + CALLER})
    arguments = "holdem", "ada/bot.py", "house", "random", "--hands", 2, "--out", "out"
    first = start("contest", *arguments, "--json")
    wait_for(lambda: printed(tmp_path / "out", "ada") or first.poll() is not None)
    write(tmp_path, {"ada/bot.py": CALLER, "ada/.go": ""})
    result, said = first.communicate(timeout=60)
    assert (first.returncode, json.loads(result)["matches_played"]) == (1, 1)
    assert "The files of ada changed during the contest" in said
    write(tmp_path, {"ada/bot.py": waits + CALLER})
    assert "Going on after 1 of 3" in cutcard("contest", *arguments).stderr
