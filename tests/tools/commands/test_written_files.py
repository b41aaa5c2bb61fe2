"""No command destroys a file that it did not write, and what a seat or a result depends on reaches the disk."""

import json
import os
import sys

import pytest

from cutcard_tools.output.files import new_file

MINE = "my only copy\n"
MATCH = "match", "holdem", "house", "random", "--hands", 2, "--local"
CONTEST = "contest", *MATCH[1:], "--out", "out"

NOTES_SYNCS = """
import os
fsync = os.fsync
def noted(descriptor):
    with open(os.environ["SYNCED"], "a") as synced:
        print(os.fstat(descriptor).st_ino, file=synced)
    fsync(descriptor)
os.fsync = noted
"""

DIES_IN_A_WRITE = """
import itertools, os, pathlib
replace, writes = pathlib.Path.replace, itertools.count(1)
pathlib.Path.replace = lambda draft, path: os._exit(9) if next(writes) == {} else replace(draft, path)
"""


def plant(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(MINE)
    return [folder / name for name in names]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("mybot.js", (*MATCH, "--log", "mybot.js")),
        ("seen/house/table-1-seat-0.phhs", (*MATCH, "--seat-logs", "seen")),
        ("index.html", ("load", "--tables", 1, "--seconds", 0.1, "--report", "index.html")),
        ("out/contest.json", (*CONTEST, "--fresh")),
        ("out/entrants/ada.py", (*CONTEST, "--fresh")),
    ],
)
def test_a_file_in_the_way_is_refused_before_any_work(cutcard, tmp_path, name, command):
    (mine,) = plant(tmp_path, name)
    done = cutcard(*command)
    assert (done.returncode, done.stdout, done.stderr.count("\n"), mine.read_text()) == (2, "", 1, MINE)


def test_a_log_may_be_an_empty_file_or_a_pipe_but_not_one_that_is_being_written(cutcard, tmp_path):
    with new_file(tmp_path / "log"):
        assert "another command is writing it" in cutcard(*MATCH, "--log", "log").stderr
    assert cutcard(*MATCH, "--log", "log").returncode == 0
    assert len((tmp_path / "log").read_text().splitlines()) == 2
    if sys.platform != "win32":
        assert json.loads(cutcard(*MATCH, "--log", "/dev/stdout").stdout.splitlines()[0])["deal"] == 1


def test_a_match_that_never_began_leaves_nothing_in_the_way_of_the_next(cutcard, tmp_path):
    command = "match", "holdem", "house", "ada.py", "--hands", 2, "--local", "--log", "log", "--seat-logs", "seen"
    (tmp_path / "ada.py").write_text("def bot(turn)")
    assert "SyntaxError" in cutcard(*command).stderr
    (tmp_path / "ada.py").write_text("def bot(turn): return turn.default")
    assert cutcard(*command).returncode == 0


def test_the_ledger_replaces_no_file(cutcard, serve_process, tmp_path):
    (mine,) = plant(tmp_path, "night.csv")
    done = cutcard("play", serve_process("--memory").url, "--game", "holdem", input="ledger night.csv\n")
    assert "it exists already" in done.stdout and mine.read_text() == MINE


@pytest.mark.slow
def test_a_fresh_contest_discards_only_its_own_files(cutcard, tmp_path):
    assert cutcard(*CONTEST, "random").returncode == 0
    mine = plant(tmp_path / "out", "entrants/ada.py", "entrants/house/vs-random/marks.txt", "matches/notes.json")
    assert cutcard(*CONTEST, "--fresh").returncode == 0
    assert [each.read_text() for each in mine] == [MINE] * 3
    assert {each.name for each in tmp_path.glob("out/entrants/*")} == {"ada.py", "house", "random"}
    assert len(list(tmp_path.glob("out/matches/*"))) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="a folder cannot be synced")
def test_seats_the_player_and_a_contest_are_synced_with_their_folders(cutcard, serve_process, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NOTES_SYNCS)
    env = {"PYTHONPATH": str(tmp_path), "SYNCED": str(tmp_path / "synced")}
    cutcard("play", serve_process("--memory").url, env=env)
    cutcard(*CONTEST, env=env)
    kept = [*tmp_path.glob("**/cutcard/**/*"), *tmp_path.glob("out/**/[!.]*")]
    assert {"player", "seats", "contest.json", "matches", "table-1-seat-0.phhs"} <= {each.name for each in kept}
    synced = set(map(int, (tmp_path / "synced").read_text().split()))
    assert [each for each in kept if os.stat(each).st_ino not in synced] == []


@pytest.mark.parametrize("write", [1, 2, 3, 4])
@pytest.mark.slow
def test_a_contest_clears_away_the_draft_that_a_killed_one_left(cutcard, tmp_path, write):
    (tmp_path / "sitecustomize.py").write_text(DIES_IN_A_WRITE.format(write))
    (mine,) = plant(tmp_path / "out", ".notes.draft")
    assert cutcard(*CONTEST, env={"PYTHONPATH": str(tmp_path)}).returncode == 9
    assert len(list(tmp_path.glob("out/**/.*draft"))) == 2
    assert cutcard(*CONTEST).returncode == 0
    assert {each.name for each in tmp_path.glob("out/**/.*")} == {".lock", ".versions.json", mine.name}
