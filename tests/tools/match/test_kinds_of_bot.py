"""`hand_over`, bots that are programs, and games with teams or an end, in `cutcard match`."""

import json
import shutil
import sys

import pytest

from tests.support.matches import BOTH_WAYS, EXAMPLES, lines_of, match

pytestmark = pytest.mark.slow

LISTENER = """
heard = []

def play(turn):
    assert heard == list(range(1, turn.hand_number)), heard
    assert turn.names[turn.seat] == "listener"
    return turn.rng.choice(turn.legal).least()

async def hand_over(result):
    heard.append(result.hand_number)
    with open("heard", "a") as file:
        print(result.winnings[result.seat], len(result.actions), file=file)
    result.winnings.clear()
    1 / (result.hand_number - 2)
"""

TROUBLE = """
import json, os, pathlib, sys, time

for line in sys.stdin:
    message, answer = json.loads(line), {}
    if message["type"] == "turn":
        with open("turns", "a") as file:
            file.write("x")
        answer = message["default"]
        match len(pathlib.Path("turns").read_text()):
            case 1: answer = {"error": "no idea"}
            case 2: answer = {"action": "dance"}
            case 3: answer = {}
            case 4: os._exit(7)
            case 5: print("thinking", [1], sep="\\n")
            case 6: time.sleep(60)
    print(json.dumps(answer))
"""


@BOTH_WAYS
def test_a_bot_hears_of_every_hand_before_its_next_turn(cutcard, tmp_path, way):
    (tmp_path / "listener.py").write_text(LISTENER)
    result = match(
        cutcard, "holdem", "listener.py", "random", "--hands", 40, "--log", "log", "--seat-logs", "seen", *way
    )
    listener, hands = result["bots"][0], lines_of(tmp_path / "log")
    assert (listener["forfeits"], listener["errors"]) == (0, [])
    assert listener["other_errors"] == ["hand_over failed: ZeroDivisionError: division by zero (listener.py, line 14)"]
    played = [f"{hand['winnings'][hand['rotation']]} {len(hand['actions'])}" for hand in hands]
    assert sorted((tmp_path / "heard").read_text().splitlines()) == sorted(played)
    replayed = cutcard("replay", "seen/listener/table-1-seat-0.phhs", "--json")
    assert (replayed.returncode, len(replayed.stdout.splitlines())) == (0, 20), replayed.stderr


@BOTH_WAYS
def test_a_program_forfeits_as_a_python_bot_does(cutcard, tmp_path, way):
    (tmp_path / "trouble.py").write_text(TROUBLE)
    done = cutcard("match", "blackjack", f'"{sys.executable}" trouble.py', "--hands", 6, "--timeout", 1, "--json", *way)
    (bot,) = json.loads(done.stdout)["bots"]
    errors = [fault["error"][:31] for fault in bot["errors"]]
    assert errors == [
        "no idea",
        "illegal answer: 'dance' is not ",
        "illegal answer: it needs the na",
        "its process exited with status ",
        "no answer within 1 s",
    ]
    assert (bot["name"], bot["forfeits"], bot["benched"]) == ("trouble", 5, False)
    assert "thinking\n[1]\n" in done.stderr


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize("game", ["holdem", "blackjack", "spades", "gin"])
def test_the_starters_play_and_their_logs_replay(cutcard, tmp_path, game):
    starters = EXAMPLES / "starter.js", f'"{sys.executable}" "{EXAMPLES / "starter.py"}"'
    result = match(cutcard, game, *starters, "--hands", 4, "--local", "--seat-logs", "seen")
    assert [(bot["errors"], bot["other_errors"]) for bot in result["bots"]] == [([], [])] * 2
    replayed = cutcard("replay", min((tmp_path / "seen").glob("*/*")))
    assert (replayed.returncode, replayed.stderr) == (0, "")


@BOTH_WAYS
def test_deals_stay_alike_when_a_game_ends_at_one_table_first(cutcard, tmp_path, way):
    flags = "--hands", 16, "--seed", 3, "--option", "target=25", "--log", "log", "--seat-logs", "seen"
    result = match(cutcard, "hearts", "house", "random", *flags, *way)
    hands = lines_of(tmp_path / "log")
    pairs = list(zip(hands[::2], hands[1::2], strict=True))
    assert any(bool(one["public"]["winners"]) != bool(other["public"]["winners"]) for one, other in pairs[:-1])
    for one, other in pairs:
        assert (one["cards"], one["public"]["hand_number"]) == (other["cards"], other["public"]["hand_number"])
        assert [action["seat"] for action in one["actions"][:4]] == [0, 1, 2, 3]
    assert len({str(hand["cards"]) for hand in hands}) == 8
    assert [bot["forfeits"] for bot in result["bots"]] == [0, 0]
    assert cutcard("replay", "seen/house/table-2-seat-1.jsonl").returncode == 0
