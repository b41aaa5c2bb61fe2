"""Loading a bot, and seating it among people."""

import asyncio
import sys
import threading
from pathlib import Path

import pytest

from cutcard.errors import NotAllowed
from cutcard.turns import Action, random_bot
from cutcard_server.games import find_game
from cutcard_tools.bots import load_bot
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.running import run_bot
from tests.support.games import AT_ONCE


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(source, name="mine.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(source.encode())
        return name

    return write


@pytest.mark.parametrize(
    ("source", "suffix"),
    [
        ("def other(turn): return 0\ndef bot(turn): return 'found'", ""),
        ("from os.path import join\ndef _aid(): pass\ndef play(turn): return 'found'", ""),
        ("def bot(turn): return 0\ndef other(turn): return 'found'", ":other"),
        ("\ufeff# ♠\r\ndef bot(turn):\r\n    return 'found'\r\n", ""),
        ("class Bot:\n    def __call__(self, turn): return 'found'\nbot = Bot()", ""),
        ("def bot(turn): return 'found'\nif __name__ == '__main__': 1 / 0", ""),
    ],
)
def test_a_file_gives_its_bot(write, source, suffix):
    assert load_bot(write(source) + suffix, "holdem")(None) == "found"


def test_the_built_in_bots():
    assert load_bot("random", "pinochle") is random_bot
    assert load_bot("house", "holdem") == find_game("holdem").bot
    assert load_bot("basic", "blackjack") is find_game("blackjack").bot


def test_a_bots_file_may_be_given_as_a_path(tmp_path):
    (file := tmp_path / "folds.py").write_text("def bot(turn):\n    return 'fold'\n")
    assert load_bot(file, "holdem")(None) == "fold"


def test_each_bot_imports_its_own_neighbours_afresh(write):
    for folder in "ab":
        write(f"seen = ['{folder}']", f"{folder}/ranges.py")
        write("from ranges import seen\ndef bot(turn):\n    seen.append(turn)\n    return seen", f"{folder}/bot.py")
    answers = [load_bot(f"{folder}/bot.py", "holdem")(number) for number, folder in enumerate("aab")]
    assert answers == [["a", 0], ["a", 1], ["b", 2]]


@pytest.mark.parametrize(
    ("source", "spec", "cause"),
    [
        ("\ndef bot(turn)\n", "mine.py", "SyntaxError: expected ':' (mine.py, line 2)"),
        ("\n\nimport no_such_thing", "mine.py", "No module named 'no_such_thing' (mine.py, line 3)"),
        ("import json\njson.loads('')", "mine.py", "(mine.py, line 2)"),
        ("raise SystemExit(3)", "mine.py", "SystemExit: 3 (mine.py, line 1)"),
        ("x\0", "mine.py", "save it as UTF-8"),
        ("", "mine.py", "has no function"),
        ("def a(turn): pass\ndef b(turn): pass", "mine.py", "give mine.py:b"),
        ("def a(turn): pass", "mine.py:c", "no function 'c'; its functions are: a"),
        ("def bot(): pass", "mine.py", "must take one argument"),
        ("", "gone.py", "cannot read gone.py: No such file"),
        ("", "hose", "there is no bot 'hose'"),
        ("", "basic", "blackjack's basic strategy"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_one_line(write, source, spec, cause):
    write(source)
    with pytest.raises(BadBot) as refusal:
        load_bot(spec, "holdem")
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


async def against_the_house(venue, **options):
    table = await (await venue.client()).create(
        "ada", game="holdem", seats=2, practice=True, seed=1, options=AT_ONCE | options
    )
    await table.add_bot()
    return table


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("def bot(turn):\n    return 1 / 0", "ZeroDivisionError: division by zero (mine.py, line 2)"),
        ("async def bot(turn):\n    raise SystemExit", "SystemExit (mine.py, line 2)"),
        ("def bot(turn):\n    return next(iter([]))", "StopIteration (mine.py, line 2)"),
        ("\ndef bot(turn):\n    turn.legal.clear()", "not NoneType (mine.py, line 2)"),
        ("async def bot(turn):\n    return 'dance'", "'dance' is not legal now"),
    ],
)
async def test_a_fault_is_reported_and_the_default_played(venue, write, source, fault):
    table, lines = await against_the_house(venue, hands=2), []
    await run_bot(table, load_bot(write(source), "holdem"), lines.append)
    assert table.view.state.hand == 2
    assert fault in lines[0]
    assert lines[0].endswith("; playing fold instead")


async def test_a_bot_that_hangs_stops_neither_the_client_nor_the_end_of_the_game(venue):
    table, release = await against_the_house(venue, hands=2, clock_s=0.05), threading.Event()
    try:
        await asyncio.wait_for(run_bot(table, lambda turn: release.wait(), print), 30)
    finally:
        release.set()
    assert (table.view.state.hand, table.view.state.to_act) == (2, None)


async def test_a_bot_rebuys_when_it_cannot_cover_the_least_bet(venue):
    options, lines = AT_ONCE | {"chips": 14, "hands": 8}, []
    table = await (await venue.client()).create("ada", game="blackjack", practice=True, seed=1, options=options)
    reckless = run_bot(table, lambda turn: Action("hit") if turn.can("hit") else turn.default, lines.append)
    await asyncio.wait_for(reckless, 30)
    assert (table.view.state.hand, lines) == (8, [])
    assert "rebuys to 14" in [getattr(entry, "text", None) for entry in await table.record()]


async def test_a_free_table_has_no_turns_for_a_bot(venue):
    (table,) = await venue.tables(1)
    with pytest.raises(NotAllowed, match="a table with a game"):
        await run_bot(table, random_bot, print)


async def test_hand_over_hears_of_every_hand_even_one_that_ended_before_the_bot_ran(venue, write):
    source = "def play(turn): return turn.default\nheard = []\ndef hand_over(result): heard.append(result.hand_number)"
    table, bot = await against_the_house(venue, hands=6), load_bot(write(source), "holdem")
    async for turn in table.turns():
        if turn.hand_number > 2:
            break
        await table.act(turn.default)
    await run_bot(table, bot, print)
    assert bot.hand_over.__globals__["heard"] == [1, 2, 3, 4, 5, 6]


async def test_a_program_plays_at_a_table_and_is_started_again_when_it_ends(venue, write):
    source = """
import json, os, sys
for message in map(json.loads, sys.stdin):
    print(message["type"], file=open("heard", "a"))
    if message["type"] == "turn" and not os.path.exists("ended"):
        sys.exit(os.mkdir("ended") or 3)
    print(json.dumps(message.get("default", {})))
"""
    table, lines = await against_the_house(venue, hands=3), []
    await run_bot(table, load_bot(f'"{sys.executable}" {write(source)}', "holdem"), lines.append)
    heard = Path("heard").read_text().split()
    assert (heard.count("start"), heard.count("hand_over")) == (2, 3)
    assert lines == ["its process exited with status 3; playing fold instead"]
