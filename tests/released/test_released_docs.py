"""The names and the examples of the released user docs work on today's code.

`names.txt` and the files in `examples/` are taken from those docs. A release adds to them, and changes none.
"""

import asyncio
import doctest
import inspect
import json
import re
import runpy
import shutil
import subprocess
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest

from cutcard.terminal_layout import Board
from cutcard_client import NotEnoughCards, sync
from cutcard_server.games import LocalTable, Ranking, TrickSense
from cutcard_server.testing import check_game
from cutcard_tools import rl
from cutcard_tools.output.style import Style
from cutcard_tools.poker import evaluate

HERE = Path(__file__).parent
EXAMPLES = HERE / "examples"


def check_name(owner, name, arguments):
    """Raise unless the name is there and takes the shortest call, the longest by position and the longest by name."""
    found = attrgetter(name)(owner)
    if not arguments:
        return
    shown = inspect.signature(eval(f"lambda {arguments[1:-1].replace('=', '=...')}: None")).parameters.values()
    today = inspect.signature(found)
    for given, by_position in [
        ([each for each in shown if each.default is each.empty], True),
        (shown, True),
        (shown, False),
    ]:
        kinds = [inspect.Parameter.POSITIONAL_ONLY, *[inspect.Parameter.POSITIONAL_OR_KEYWORD] * by_position]
        positional = [each.name for each in given if each.kind in kinds]
        bound = today.bind(*positional, **{each.name: each.name for each in given if each.kind not in kinds})
        for each in given:
            if each.kind is each.POSITIONAL_OR_KEYWORD:
                assert bound.arguments.get(each.name, each.name) == each.name, f"{each.name} has moved"


def play_a_hand(url):
    with sync.connect(url) as client, sync.connect(url) as other:
        table, results = client.create("ada", game="holdem", seats=2, options={"hands": 1, "pause_s": 0}), []
        guest = other.join(table.link, "bo")
        for each in (table, guest):
            each.until(lambda each=each: each.view.state.to_act is not None)
        (table if table.turn else guest).act("fold")
        table.until(lambda: table.view.state.over)
        assert list(table.turns(hand_over=results.append)) == []
        ledger, (result,) = table.ledger(), results
        return {
            "sync_client": client,
            "sync_table": table,
            "state": table.view.state,
            "ledger": ledger,
            "ledger_line": ledger.players[0],
            "payment": ledger.payments[0],
            "result": result,
            "result_action": result.actions[0],
            "result_move": result.moves[0],
            "result_announcement": result.announcements[0],
        }


@pytest.fixture
async def specimens(venue):
    """One of each thing that a program is given, and does not import."""
    client = await venue.client()
    table = await client.create("ada")
    await table.deal(1)
    with pytest.raises(NotEnoughCards) as refused:
        await table.draw(53)
    await table.gather()
    (verdict,) = await table.verify()
    local = LocalTable(runpy.run_path(str(EXAMPLES / "whist.py"))["Whist"], 4)
    local.begin()
    return await asyncio.to_thread(play_a_hand, venue.url) | {
        "client": client,
        "table": table,
        "view": table.view,
        "refusal": refused.value,
        "verdict": verdict,
        "shuffle": verdict.shuffles[0],
        "local_table": local,
        "felt": local.felt,
        "trick_game": local.game,
        "turn": local.turn(),
        "legal": local.turn().legal[0],
        "ranking": Ranking(),
        "trick_sense": TrickSense(local.turn(), Ranking()),
        "hand_value": evaluate("As Ks Qs Js Ts"),
        "env": rl.env("holdem"),
    }


def test_every_name_is_there_and_takes_its_arguments(specimens):
    text, broken = re.sub(r"#.*", "", (HERE / "names.txt").read_text("utf-8")), []
    for heading, names in re.findall(r"\[(.*)\]([^\[]*)", text):
        for label in heading.split(", "):
            owner = import_module(label) if label.startswith("cutcard") else specimens[label]
            for name, arguments in re.findall(r"([\w.]+)(\(.*?\))?", names):
                try:
                    check_name(owner, name, arguments)
                except (AttributeError, TypeError, AssertionError) as error:
                    broken.append(f"{label}: {name}{arguments}: {error}")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    "changed",
    [lambda a, *, c=0: None, lambda a, b, *, c=0: None, lambda b, a=0, *, c=0: None, lambda a, *, b=0, c=0: None],
    ids=["removed", "required", "moved", "keyword only"],
)
def test_the_check_notices_an_argument_that_is(changed):
    with pytest.raises((TypeError, AssertionError)):
        check_name(type("Owner", (), {"f": changed}), "f", "(a, b=, *, c=)")


def test_the_sessions_print_what_they_printed():
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.testfile(str(EXAMPLES / "sessions.txt"), False, optionflags=flags, encoding="utf-8")
    assert tried and not failed


@pytest.fixture
def python(tmp_path):
    """`await python("bot.py", url)`: a process that runs in a copy of the examples."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    return lambda *arguments: asyncio.create_subprocess_exec(
        sys.executable, "-X", "utf8", *arguments, cwd=tmp_path, stdout=subprocess.PIPE
    )


async def printed_by(process):
    printed, _ = await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 0
    return printed.decode()


PROGRAMS = {
    "readme.py": r"/t/\w+ \[(\w+., ){4}\w+.\]",
    "client_async.py": r"round 1: verified",
    "client_sync.py": r"\[(\w+., ){2}\w+.\]",
    "dealer_inside.py": r"\[2♣, 3♣\]",
    "bot.py": r"(played .*\n){5}round 1: verified",
    "bare_client.py": r"hand( \w\w){5}\s+deck 47 cards, of which we see 0",
    "caller.py": r"played 5 hands",
    "simulation.py": r"won -?\d+",
}


@pytest.mark.parametrize("name", PROGRAMS)
async def test_the_program_runs(name, python, venue, tmp_path):
    (tmp_path / name).write_text(
        (EXAMPLES / name).read_text("utf-8").replace("ws://127.0.0.1:8765", venue.url), "utf-8"
    )
    assert re.search(PROGRAMS[name], await printed_by(await python(name, venue.url)))


async def test_the_referee_runs_a_round(python, venue):
    referee = await python("referee.py", venue.url)
    link = (await referee.stdout.readline()).decode()
    tables = [await (await venue.client()).join(link) for _ in range(2)]
    for table in tables:
        await table.until(lambda table=table: table.hand)
        await table.act("pick", cards=table.hand[0])
    await printed_by(referee)
    assert "winner" in (await tables[0].look()).notes


async def test_the_bots_play_a_match_without_a_fault(python, cutcard, tmp_path):
    await printed_by(await python("train.py", "--hands", "1"))
    (tmp_path / "encoding.json").write_text(rl.env("holdem").encoding.to_json())
    (tmp_path / "pairs.py").write_text((EXAMPLES / "pairs.py").read_text() + (EXAMPLES / "hand_over.py").read_text())
    bots = ["pairs.py", "tight.py", "pot_odds.py", "policy.py", "trained_bot.py", f'"{sys.executable}" starter.py']
    result = json.loads(cutcard("match", "holdem", *bots, "--local", "--json", "--hands", 12, "--timeout", 30).stdout)
    assert result["complete"]
    assert [(bot["forfeits"], bot["errors"], bot["other_errors"]) for bot in result["bots"]] == [(0, [], [])] * 6


@pytest.mark.parametrize(
    ("module", "name", "options"), [("whist", "Whist", {"target": 2}), ("crazy_eights", "CrazyEights", None)]
)
def test_the_game_passes_its_check(module, name, options):
    check_game(runpy.run_path(str(EXAMPLES / f"{module}.py"))[name], options)


def test_the_terminal_layout_makes_a_board(specimens):
    layout, state = runpy.run_path(str(EXAMPLES / "pot_layout.py"))["LAYOUT"](), specimens["state"]
    board = layout.board(specimens["sync_table"].view, state, state.public, 0, Style())
    assert isinstance(board, Board) and board.facts == [f"pot {state.public['pot']}"]
