"""`cutcard match`, run as a user runs it."""

import pytest

from cutcard_server.games import find_game, game_names
from tests.support.matches import BOTH_WAYS, TIGHT, lines_of, match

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


@pytest.mark.parametrize("limit", ["no", "fixed"])
def test_a_deterministic_bot_against_itself_scores_exactly_zero(cutcard, tmp_path, limit):
    result = match(cutcard, "holdem", TIGHT, TIGHT, "--hands", 20, "--option", f"limit={limit}", "--log", "log")
    assert [bot["winnings"] for bot in result["bots"]] == [0, 0], result["seed"]
    assert [bot["interval"] == [0, 0] for bot in result["bots"]] == [limit == "fixed"] * 2  # Or a stack was at risk.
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


def test_a_bot_that_cannot_load_is_one_line(cutcard, tmp_path):
    (tmp_path / "broken.py").write_text("def bot(turn)\n")
    done = cutcard("match", "blackjack", "broken.py", "--local")
    line = "cutcard: cannot load broken.py: SyntaxError: expected ':' (broken.py, line 1)\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", line)


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_a_seed_gives_the_same_logs_in_processes_and_locally(cutcard, tmp_path, game):
    bots, played = ["house", "random", "random"][: 3 if 3 in find_game(game).seats else 2], []
    for folder, way in ((tmp_path / "processes", []), (tmp_path / "local", ["--local"])):
        folder.mkdir()
        flags = "--hands", 3 * len(bots), "--seed", 1, "--log", folder / "all.jsonl", "--seat-logs", folder
        result = match(cutcard, game, *bots, *flags, *way)
        assert [bot["errors"] for bot in result["bots"]] == [[]] * len(bots)
        played.append((result["bots"], {log.relative_to(folder): log.read_text() for log in folder.rglob("*.*")}))
    assert played[0] == played[1]
    assert len(played[0][1]) > len(bots) ** 2
