"""`cutcard match`, run as a user runs it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.matches import BOTH_WAYS, lines_of, match

TIGHT = Path(__file__).parents[3] / "examples/bots/tight.py"

DICE = """
import os, random
print("loading")
seats = set()

async def bot(turn):
    os.write(1, b"thinking\\n")
    seats.add(turn.seat)
    assert len(seats) == 1, "this memory has seen both sides of a deal"
    if bet := turn.can("bet"):
        return bet.at_random(random.choice([random, turn.rng]))
    return next(name for name in {"call", "check", "muck"} if turn.can(name))
"""

TROUBLE = """
import os, pathlib

def bot(turn):
    with open("turns", "a") as file:
        file.write("x")
    match len(pathlib.Path("turns").read_text()):
        case 1: 1 / 0
        case 2: return "\\x1b[2Jdance"
        case 3: raise SystemExit(4)
        case 4: os._exit(7)
        case 5: pass
        case _: os.kill(os.getpid(), 9)
    return turn.default
"""

PARENT = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
with open("pids", "a") as file:
    print(os.getpid(), child.pid, file=file)
turns = 0

def bot(turn):
    global turns
    turns += 1
    if turns > 8:
        open("hanging", "w").close()
        time.sleep(60)
    time.sleep(0.03)
    return turn.default
"""


@BOTH_WAYS
def test_a_match_repeats_from_its_seed_whatever_the_bots_print(cutcard, tmp_path, way):
    (tmp_path / "dice.py").write_text(DICE)
    first = match(cutcard, "holdem", "dice.py", "dice.py", "--hands", 7, "--seed", 5, "--log", "first", *way)
    again = match(cutcard, "holdem", "dice.py", "dice.py", "--hands", 7, "--seed", 5, "--log", "again", *way)
    hands = lines_of(tmp_path / "first")
    assert (first, hands) == (again, lines_of(tmp_path / "again"))
    assert (first["hands"], first["deals"], len(hands)) == (8, 4, 8)
    for one, other in zip(hands[::2], hands[1::2], strict=True):
        assert (one["cards"], one["button"], one["piles"]) == (other["cards"], other["button"], other["piles"])
        assert one["bots"] == other["bots"][::-1] == ["dice#1", "dice#2"]
    assert len({str(hand["cards"]) for hand in hands}) == 4
    for bot in first["bots"]:
        assert bot["winnings"] == sum(hand["winnings"][hand["bots"].index(bot["name"])] for hand in hands) != 0
        assert bot["errors"] == []


def test_a_deterministic_bot_against_itself_scores_exactly_zero(cutcard, tmp_path):
    result = match(cutcard, "holdem", TIGHT, TIGHT, "--hands", 20, "--log", "log")
    assert [(bot["winnings"], bot["interval"]) for bot in result["bots"]] == [(0, [0, 0])] * 2, result["seed"]
    assert any(any(hand["winnings"]) for hand in lines_of(tmp_path / "log"))


def test_a_bot_in_trouble_is_named_and_the_match_goes_on(cutcard, tmp_path):
    (tmp_path / "trouble.py").write_text(TROUBLE)
    result = match(cutcard, "blackjack", "trouble.py", "--hands", 10, "--seed", 1)
    errors = {fault["error"]: fault["turns"] for fault in result["bots"][0]["errors"]}
    assert list(errors)[:5] == [
        "ZeroDivisionError: division by zero (trouble.py, line 8)",
        next(error for error in errors if error.startswith("illegal answer: '\\x1b[2Jdance' is not legal now")),
        "SystemExit: 4 (trouble.py, line 10)",
        "its process exited with status 7",
        "its process was killed by signal 9",
    ]
    assert errors["its process was killed by signal 9"] == 3
    assert (result["complete"], result["bots"][0]["benched"]) == (True, True)


@BOTH_WAYS
@pytest.mark.slow
def test_a_bot_that_always_hangs_is_benched(cutcard, tmp_path, way):
    (tmp_path / "stuck.py").write_text("def bot(turn):\n    while True: pass")
    done = cutcard("match", "blackjack", "stuck.py", "--hands", 30, "--timeout", 0.02, *way)
    assert done.returncode == 0
    assert done.stdout.startswith("blackjack: 30 hands, seed ")
    assert "stuck forfeited 3 turns: no answer within 0.02 s" in done.stdout
    assert "turns: benched" in done.stdout


def test_in_pinochle_two_bots_are_two_pairs(cutcard, tmp_path):
    result = match(cutcard, "pinochle", "house", "random", "--hands", 4, "--seed", 1, "--local", "--log", "log")
    hands = lines_of(tmp_path / "log")
    assert [hand["bots"] for hand in hands[:2]] == [["house", "random"] * 2, ["random", "house"] * 2]
    assert hands[2]["cards"] == hands[3]["cards"]
    assert result["bots"][0]["winnings"] == sum(hand["winnings"][hand["rotation"]] for hand in hands) > 0


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
@pytest.mark.parametrize(("number", "way"), [("SIGINT", []), ("SIGKILL", ["--local"])])
@pytest.mark.slow
def test_no_process_outlives_a_match_and_ctrl_c_still_reports(tmp_path, number, way):
    (tmp_path / "parent.py").write_text(PARENT)
    command = [sys.executable, "-m", "cutcard_tools", "match", "blackjack", "parent.py", "--json", "--timeout", "60"]
    with subprocess.Popen([*command, *way], cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            wait_for((tmp_path / "hanging").exists)
        finally:
            os.killpg(process.pid, getattr(signal, number))
        output = process.communicate(timeout=30)[0]
    wait_for(lambda: not any(map(alive, (tmp_path / "pids").read_text().split())))
    if number == "SIGINT":
        result = json.loads(output)
        assert (process.returncode, result["complete"]) == (130, False)
        assert 2 <= result["hands"] <= 8


def test_a_bot_that_cannot_load_is_one_line(cutcard, tmp_path):
    (tmp_path / "broken.py").write_text("def bot(turn)\n")
    done = cutcard("match", "blackjack", "broken.py", "--local")
    line = "cutcard: cannot load broken.py: SyntaxError: expected ':' (broken.py, line 1)\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", line)


def test_a_seed_plays_the_same_hands_with_and_without_a_dealer(cutcard, tmp_path):
    for log, way in (("served", []), ("local", ["--local"])):
        match(cutcard, "holdem", "house", "random", "--hands", 20, "--seed", 1, "--log", log, *way)
    assert lines_of(tmp_path / "served") == lines_of(tmp_path / "local") != []
