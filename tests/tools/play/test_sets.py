"""Sets of cards, forms of one action and a game's refusals: at the terminal, for a seated bot and under load."""

import asyncio
import json
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
from msgspec.structs import replace

from cutcard.errors import IllegalAction
from cutcard.turns import Action, GameState, Legal
from cutcard_tools.bots.running import run_bot
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards.turn_line import offer
from cutcard_tools.terminal.play.actions import read_action
from cutcard_tools.terminal.play.arguments import InputError
from cutcard_tools.terminal.play.completion import completions
from tests.support.games import AT_ONCE, install
from tests.support.laying_game import KINGS_STAY, Laying
from tests.support.loads import load_game
from tests.support.session import seating  # noqa: F401

PAIRS = [Legal("play", sets=[["9h", "9s"], ["9h", "9d"], ["9s", "9d"], ["Th", "Td"]]), Legal("pass")]
FORMS = [*PAIRS, Legal("play", cards=["4c"]), Legal("play", cards=["8s"], choices=["red", "black"])]
BIDS = [Legal("bid", 1, 3), Legal("bid", 7, 9), Legal("call", choices=["odd"]), Legal("call", choices=["even"])]
TABLE = {"game": "laying", "practice": True, "options": AT_ONCE | {"hands": 1}}


@pytest.fixture(autouse=True)
def laying(monkeypatch):
    install(monkeypatch, "laying", "tests.support.laying_game:Laying")


@pytest.fixture
async def offering(venue):
    (ada,) = await venue.tables(1)
    blank = dict.fromkeys(GameState.__struct_fields__) | {"to_act": 0}
    return lambda legal: replace(ada.view, game="other", state=GameState(**blank | {"legal": legal}))


async def test_a_set_is_typed_in_any_order_and_each_form_is_tried(offering):
    for legal, line, action in [
        (PAIRS, "play 9s 9h", Action.of("play", cards="9h 9s")),
        (PAIRS, "10d th", Action.of("play", cards="Th Td")),
        (FORMS, "play 9d 9h", Action.of("play", cards="9h 9d")),
        (FORMS, "4c", Action.of("play", cards="4c")),
        (FORMS, "play 8s black", Action.of("play", cards="8s", choice="black")),
        (BIDS, "bid 2", Action("bid", 2)),
        (BIDS, "8", Action("bid", 8)),
        (BIDS, "call even", Action("call", choice="even")),
    ]:
        assert read_action(line, offering(legal)) == action


async def test_a_mistake_says_what_is_wrong_and_what_would_do(offering):
    for legal, line, words in [
        (PAIRS, "play 9h", r"^Say more. You may: play 9h 9s or 9h 9d\.$"),
        (PAIRS, "9h Th", "^Those cards do not go together. You may: play 9h 9s or "),
        (PAIRS, "play 9h 9h", "^Those cards do not go together"),
        (PAIRS, "play 9h 9c", "^You cannot use 9c for that"),
        (PAIRS, "play 9h 9x", "9x"),
        (FORMS, "play Qh", "play 9h 9s or .*, play 4c, play 8s red/black"),
        (FORMS, "Th", r"^Say more. You may: play 10h 10d\.$"),
        (BIDS, "bid 5", "You may: bid 1 to 3, bid 7 to 9"),
    ]:
        with pytest.raises(InputError, match=words):
            read_action(line, offering(legal))


async def test_tab_offers_the_cards_that_can_join_those_typed(offering):
    for before, words in [
        ("play ", ["9h", "9s", "9d", "10h", "10d", "4c", "8s"]),
        ("play 9s ", ["9h", "9d"]),
        ("th ", ["10d"]),
        ("play 9s 9h ", []),
        ("play 8s ", ["red", "black"]),
        ("play 4c ", []),
    ]:
        assert completions(before, offering(FORMS), 0, []) == words


def test_many_sets_make_a_short_line():
    def line(ranks, sizes):
        sets = [[rank + suit for suit in suits] for rank in ranks for n in sizes for suits in combinations("cdhs", n)]
        return offer(Legal("play", sets=sets), Style(unicode=False))

    assert line("9", [1]) == "play one of 9c 9d 9h 9s"
    assert line("9K", [2]) == "play a set from 9c 9d 9h 9s Kc Kd Kh Ks (such as 9c 9d)"
    assert line("3456", [1, 2, 3, 4]) == "play a set (such as 3c 3d)"


async def test_a_refusal_leaves_the_turn_open(sit):
    ada, _ = await sit("ada", **TABLE), await sit("bo")
    ada.types("lay Kd Kh", "lay 9d 9h")
    assert await ada.skips_to("Refused") == f"Refused: {KINGS_STAY}"
    await ada.skips_to("You play 9♥ 9♦")


async def test_a_seated_bot_that_is_refused_plays_the_default(venue):
    ada, _ = await venue.tables(2, **TABLE)
    reports = []
    await asyncio.wait_for(run_bot(ada, lambda turn: Action.of("lay", cards="Kh Kd"), reports.append), 20)
    assert reports == [f"the game refused lay: {KINGS_STAY}; playing pass instead"] * 3


async def test_the_load_tester_goes_on_after_a_refusal(venue, monkeypatch):
    def refuse_all_but_a_pass(game, felt, action, act=Laying.act):
        if action.action != "pass":
            raise IllegalAction("not now")
        act(game, felt, action)

    monkeypatch.setattr(Laying, "act", refuse_all_but_a_pass)
    monkeypatch.setattr(Laying, "legal", lambda game, felt: [Legal("pass"), *[Legal("bid", 1, 9)] * 50])
    result = await load_game(venue.url, "laying")
    assert result.failures == [] and result.errors["illegal_action"] and result.game.hands >= 2


@pytest.mark.parametrize("command", [[sys.executable, "starter.py"], ["node", "starter.js"]])
def test_the_starter_bots_play_a_set(command):
    if not shutil.which(command[0]):
        pytest.skip("there is no node on PATH")
    turn = json.dumps({"type": "turn", "legal": [{"action": "play", "sets": [["9h", "9s"], ["Kd"]]}]})
    folder = Path(__file__).parents[3] / "examples/bots"
    answer = subprocess.run(command, cwd=folder, input=f"{turn}\n", capture_output=True, text=True, check=True)
    assert json.loads(answer.stdout) == {"action": "play", "cards": ["9h", "9s"]}


async def test_max_is_the_most_also_where_that_is_zero(offering):
    view = offering([Legal("bid", -2, 0)])
    assert (read_action("bid max", view), completions("bid ", view, 0, [])) == (Action("bid", 0), ["-2", "0"])
