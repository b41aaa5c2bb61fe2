"""A contest with sandboxes, with --trusted and with --local: what each needs, shows a bot, and says of itself."""

import html
import json
import sys

import pytest

from tests.support.contests import CALLER, NEEDS_BUBBLEWRAP, contest, printed, write

pytestmark = pytest.mark.slow


@NEEDS_BUBBLEWRAP
def test_each_way_gives_the_same_standings_and_is_stated_everywhere(cutcard, tmp_path):
    write(tmp_path, {"ada.py": "def bot(turn):\n    return turn.rng.choice(turn.legal).least()"})
    ways = {"each ran in a sandbox": [], "Run with --trusted": ["--trusted"], "Run with --local": ["--local"]}
    standings = []
    for words, way in ways.items():
        flags = "--hands", 30, "--table-size", 3, "--seed", 7, "--out", "out", "--fresh", *way
        terminal = " ".join(cutcard("contest", "holdem", "ada.py", "house", "random", *flags).stdout.split())
        result = json.loads((tmp_path / "out/result.json").read_text())
        page = html.unescape((tmp_path / "out/report.html").read_text(encoding="utf-8"))
        for text in (terminal, result["conditions"], page):
            assert [each for each in ways if each in text] == [words]
            assert "Each had 60 s for a match" in text
        assert ("could have guessed" in terminal) == (not way)
        standings.append(result["standings"])
    assert standings[0] == standings[1] == standings[2] and standings[0][0]["winnings"] > 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has bubblewrap")
@pytest.mark.parametrize(
    ("bwrap", "advice"),
    [(None, "apt install bubblewrap"), ("#!/bin/sh\necho 'bwrap: no namespaces' >&2\nexit 1", "bwrap: no namespaces")],
    ids=["missing", "failing"],
)
def test_without_bubblewrap_a_contest_says_what_it_takes_and_runs_only_if_trusted(cutcard, tmp_path, bwrap, advice):
    write(tmp_path, {"ada.py": f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{CALLER}"})
    if bwrap:
        write(tmp_path, {"bin/bwrap": bwrap})
        (tmp_path / "bin/bwrap").chmod(0o755)
    before, env = set(tmp_path.iterdir()), {"PATH": str(tmp_path / "bin")}
    arguments = "holdem", "ada.py", "house", "--hands", 2
    done = cutcard("contest", *arguments, env=env)
    assert (done.returncode, done.stdout, set(tmp_path.iterdir())) == (1, "", before)
    assert advice in done.stderr and "--trusted" in done.stderr and "Traceback" not in done.stderr
    assert contest(cutcard, *arguments, "--trusted", env=env)["complete"] and (tmp_path / "ran").exists()


def test_nothing_that_a_local_turn_leads_to_holds_a_hidden_card(cutcard, tmp_path):
    searches = """
import gc, json, types
from cutcard import Card

def cards_in(turn):
    seen, waiting, cards = {}, [turn], set()
    while waiting:
        each = waiting.pop()
        if id(each) in seen or isinstance(each, (type, types.ModuleType)):
            continue
        seen[id(each)] = each
        if isinstance(each, Card):
            cards.add(each.code)
        elif isinstance(each, str):
            cards.update([each] if len(each) == 2 and each[0] in "23456789TJQKA" and each[1] in "cdhs" else [])
        elif isinstance(each, types.FunctionType):
            waiting += [each.__closure__, each.__defaults__, vars(each)]
        else:
            waiting += gc.get_referents(each)
    return cards

def bot(turn):
    known = {card.code for name in turn.pile_names for card in turn.pile(name) if card}
    cards = cards_in(turn)
    print(json.dumps([len(cards & known), sorted(cards - known)]))
    return "call" if turn.can("call") else "check"
"""
    write(tmp_path, {"ada.py": searches, "bo.py": CALLER})
    contest(cutcard, "holdem", "ada.py", "bo.py", "--hands", 4, "--local", "--out", "out")
    assert printed(tmp_path / "out", "ada") == [[known, []] for known in (2, 5, 6, 7)] * 4


def test_the_report_does_not_give_away_the_seed(cutcard, tmp_path):
    result = contest(cutcard, "holdem", "house", "random", "--hands", 2, "--local", "--seed", 918273645546372)
    page = (tmp_path / result["report"]).read_text(encoding="utf-8")
    assert result["seed"] == 918273645546372 and "918273645546372" not in page.replace(",", "")
