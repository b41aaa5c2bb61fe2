"""`--clock` and `--timeout`, and when a bot is benched."""

import sys

import pytest

from cutcard_tools.arena.match.benching import OUT_OF_TIME, Bench
from tests.support.matches import BOTH_WAYS, lines_of, match

SLEEPER = """
import time

def bot(turn):
    if turn.can("bet") and turn.hand_number % {every} == 0:
        time.sleep({seconds})
    return turn.default
"""

READS_THE_CLOCK = """
import json, sys, time

readings = []

def note(seat, clock_s):
    readings.append(clock_s)
    with open(f"seat-{seat}", "a") as file:
        print(json.dumps(clock_s), file=file)
    if clock_s and seat == 0 and len(readings) == 1:
        time.sleep(0.5)

def bot(turn):
    note(turn.seat, turn.clock_s)
    return turn.default

if sys.argv[1:] == ["as-a-program"]:
    for message in map(json.loads, sys.stdin):
        if message["type"] == "turn":
            note(message["seat"], message.get("clock_s"))
        print(json.dumps(message.get("default", {})), flush=True)
"""
PROGRAM = f'"{sys.executable}" reader.py as-a-program'


@pytest.fixture
def sleeper(cutcard, tmp_path):
    """Plays blackjack with a bot that sleeps in one turn of every so many hands, and gives its standing."""

    def play(*flags, every, seconds):
        (tmp_path / "sleeper.py").write_text(SLEEPER.format(every=every, seconds=seconds))
        result = match(cutcard, "blackjack", "sleeper.py", "--seed", 1, "--log", "log", *flags)
        assert result["complete"]
        return result["bots"][0]

    return play


def forfeited_deals(log):
    return [hand["deal"] for hand in lines_of(log) for action in hand["actions"] if "forfeit" in action]


@pytest.mark.slow
def test_on_a_clock_a_turn_may_take_longer_than_the_usual_timeout(sleeper):
    bot = sleeper("--hands", 30, "--clock", 600, every=25, seconds=5.1)
    assert (bot["forfeits"], bot["benched"]) == (0, False)


@pytest.mark.slow
def test_a_timeout_holds_beside_a_clock(sleeper):
    bot = sleeper("--hands", 3, "--clock", 600, "--timeout", 1, every=2, seconds=60)
    assert (bot["errors"], bot["benched"]) == ([{"error": "no answer within 1 s", "turns": 1}], False)


@pytest.mark.slow
@BOTH_WAYS
@pytest.mark.parametrize("seconds", [0.2, 600], ids=["little by little", "in one turn"])
def test_a_bot_whose_clock_runs_out_is_benched_and_the_match_ends(sleeper, tmp_path, way, seconds):
    bot = sleeper("--hands", 40, "--clock", 0.5, *way, every=2, seconds=seconds)
    assert ([fault["error"] for fault in bot["errors"]], bot["benched"]) == ([OUT_OF_TIME], True)
    assert set(forfeited_deals(tmp_path / "log")) >= set(range(6, 41))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "way"),
    [("reader.py", []), ("reader.py", ["--local"]), (PROGRAM, [])],
    ids=["in a process", "local", "a program"],
)
def test_each_copy_of_a_bot_reads_its_own_share_of_the_clock(cutcard, tmp_path, bot, way):
    (tmp_path / "reader.py").write_text(READS_THE_CLOCK)
    result = match(cutcard, "cribbage", bot, "random", "--hands", 2, "--seed", 1, "--clock", 200, *way)
    assert (result["clock"], result["bots"][0]["errors"]) == (200, [])
    spender, later = lines_of(tmp_path / "seat-0"), lines_of(tmp_path / "seat-1")
    assert spender[1] <= 99.5 < spender[0] <= 100
    assert 99.5 < later[0] <= 100
    assert [spender, later] == [sorted(spender, reverse=True), sorted(later, reverse=True)]


@pytest.mark.slow
def test_without_a_clock_a_bot_reads_none(cutcard, tmp_path):
    (tmp_path / "reader.py").write_text(READS_THE_CLOCK)
    assert match(cutcard, "cribbage", "a=reader.py", f"b={PROGRAM}", "--hands", 2)["clock"] is None
    assert set(lines_of(tmp_path / "seat-0")) == {None}


@pytest.mark.slow
def test_a_bot_that_is_too_slow_in_every_25th_hand_loses_only_those_turns(sleeper, tmp_path):
    bot = sleeper("--hands", 300, "--timeout", 0.25, every=25, seconds=60)
    assert ([fault["error"] for fault in bot["errors"]], bot["benched"]) == (["no answer within 0.25 s"], False)
    forfeited, slow = forfeited_deals(tmp_path / "log"), range(25, 301, 25)
    assert set(forfeited) >= set(slow)
    assert len(forfeited) <= len(slow) + 3  # A busy machine may hold up another turn.


@pytest.mark.parametrize(
    ("turns", "benched"), [("xxx", True), ("..xxx.", True), ("xx." * 1000, False), ("x." * 1000, False)], ids=range(4)
)
def test_only_three_stalls_in_a_row_bench_a_bot(turns, benched):
    bench = Bench()
    for turn in turns:
        bench.count(stalled=turn == "x")
    assert bool(bench.reason) == benched
