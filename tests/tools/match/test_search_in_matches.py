"""The bot `search` in `match`, `contest` and `play`, and what a match makes of an action that the game refuses."""

import json

import pytest

from cutcard.errors import CutcardError
from cutcard_tools.bots import load_bot
from tests.support.matches import BOTH_WAYS, lines_of, match
from tests.support.search_games import BEST, DEFAULT, QUICK, TOO_GREEDY, install_everywhere

SEARCHER = """
from cutcard_tools.bots import load_bot

search = load_bot("search:3", "euchre")

def bot(turn):
    with open("seen", "a") as file:
        print(turn.seat, repr(turn.history), file=file)
    return search(turn)
"""

WRONG = [
    *(("hearts", spec, "give seconds as in search:0.5s") for spec in ("search:0", "search:x", "search:nans")),
    ("holdem", "search", "search cannot play holdem"),
]
MORE_WRONG = [("hearts", f"search:{budget}", "is no budget") for budget in ("", "-1", "0s", "infs", "1.5", "s")]


@pytest.fixture
def doors(tmp_path, monkeypatch):
    install_everywhere(monkeypatch, tmp_path / "site")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cribbage", "euchre"])
def test_a_seed_and_a_count_of_samples_repeat_a_match_in_processes_and_locally_alike(cutcard, tmp_path, game):
    played = []
    for number, way in enumerate([["--local"], ["--local"], []]):
        result = match(cutcard, game, "search:4", "house", "--hands", 4, "--seed", 1, "--log", f"log{number}", *way)
        assert [(bot["forfeits"], bot["errors"]) for bot in result["bots"]] == [(0, [])] * 2
        hands = sorted(lines_of(tmp_path / f"log{number}"), key=lambda hand: (hand["deal"], hand["rotation"]))
        played.append([(hand["actions"], hand["winnings"]) for hand in hands])
    assert played[0] == played[1] == played[2]


@pytest.mark.slow
def test_a_bot_in_a_process_has_the_history_to_search_by_while_it_changes_seats(cutcard, tmp_path):
    (tmp_path / "searcher.py").write_text(SEARCHER)
    seen = []
    for way in ([], ["--local"]):
        result = match(cutcard, "euchre", "searcher.py", *["house"] * 3, "--hands", 12, "--seed", 1, *way)
        assert result["bots"][0]["errors"] == []
        seen.append((tmp_path / "seen").read_text().splitlines())
        (tmp_path / "seen").unlink()
    assert seen[0] == seen[1]
    assert all("Dealt(" in history for history in seen[0]) and any("Acted(" in history for history in seen[0])


@pytest.mark.slow
@BOTH_WAYS
@pytest.mark.parametrize("game", ["together", "greedy"])
def test_search_beats_a_poor_house_bot_in_every_hand(cutcard, tmp_path, doors, game, way):
    search, house = match(cutcard, game, "search:10", "house", "--hands", 4, "--log", "log", *way)["bots"]
    assert search["winnings"] > 0 and search["forfeits"] == house["forfeits"] == 0
    for hand in lines_of(tmp_path / "log"):
        actions = [each["action"] for each in hand["actions"]]
        assert actions.count(BEST) == actions.count(QUICK) == len(actions) / 2


@pytest.mark.slow
def test_search_wins_a_contest_against_a_poor_house_bot(cutcard, doors):
    done = cutcard("contest", "doors", "house", "search:10", "--hands", 8, "--local", "--seed", 1, "--json")
    assert done.returncode == 0, done.stderr
    first, second = json.loads(done.stdout)["standings"]
    assert "search" in first["name"] and (first["per_hand"], first["forfeits"], second["name"]) == (9, 0, "house")


@pytest.mark.slow
def test_search_takes_a_seat_at_a_table(cutcard, doors, serve_process):
    options = [each for option in ("pause_s=0", "bot_s=0", "hands=2") for each in ("--option", option)]
    server = serve_process("--memory")
    done = cutcard("play", server.url, "--game", "doors", "--seats", 2, "--bots", 1, "--bot", "search:3", *options)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count(f"You choose {BEST}") == 2, done.stdout


@pytest.mark.parametrize(("game", "spec", "cause"), WRONG + MORE_WRONG)
def test_a_search_that_cannot_play_is_refused_with_the_cause(game, spec, cause):
    with pytest.raises(CutcardError, match=cause):
        load_bot(spec, game)


@pytest.mark.slow
@BOTH_WAYS
@pytest.mark.parametrize(("game", "spec", "cause"), WRONG)
def test_a_match_says_why_search_cannot_play(cutcard, game, spec, cause, way):
    done = cutcard("match", game, spec, "house", "--hands", 2, *way)
    assert done.returncode != 0 and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
@BOTH_WAYS
def test_an_action_that_the_game_refuses_is_a_forfeit(cutcard, tmp_path, doors, way):
    (tmp_path / "grabber.py").write_text("def bot(turn):\n    return 'grab'\n")
    grabber, house = match(cutcard, "greedy", "grabber.py", "house", "--hands", 4, "--log", "log", *way)["bots"]
    assert (grabber["forfeits"], grabber["winnings"], house["forfeits"]) == (8, -8, 0)
    assert [TOO_GREEDY in group["error"] for group in grabber["errors"]] == [True]
    for hand in lines_of(tmp_path / "log"):
        assert {(each["action"], "forfeit" in each) for each in hand["actions"]} == {(DEFAULT, True), (QUICK, False)}
        assert hand["public"]["grabs"] == []


@pytest.mark.slow
@BOTH_WAYS
def test_a_refused_default_ends_a_match_as_a_fault_of_the_game(cutcard, doors, way):
    done = cutcard("match", "greedydefault", "house", "house", "--hands", 2, *way)
    assert done.returncode != 0 and "Traceback" not in done.stderr, done.stderr
    assert "game" in done.stderr.splitlines()[-1], done.stderr
