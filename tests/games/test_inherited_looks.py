"""A game that extends another gets its files, and `check_game` finds a missing file or a hint that tells a secret."""

import sys
from importlib import resources
from typing import ClassVar

import pytest
from msgspec.structs import replace

from cutcard import parse_cards
from cutcard.about import About
from cutcard.turns import Hint, Legal
from cutcard_server.games import find_game
from cutcard_server.games.blackjack.game import Blackjack
from cutcard_server.games.holdem import Holdem
from cutcard_server.games.poker import Evaluator, Poker
from cutcard_server.testing import check_game
from cutcard_tools.rl.layout import own_features
from cutcard_tools.terminal.drawing.game_info import installed_game
from tests.support.games import install
from tests.support.http import fetch
from tests.support.party import Party

POKER = """
from cutcard_server.games.poker import Poker

class Variant(Poker, kw_only=True):
    title = "Three cards"
    hole_cards = 3
"""
BLACKJACK = """
from cutcard_server.games.blackjack.game import Blackjack

class Variant(Blackjack, kw_only=True):
    title = "Twenty-one"
"""
OWN_TERMINAL = """
from cutcard.terminal_layout import TerminalLayout

class LAYOUT(TerminalLayout):
    pass
"""
OWN_FORMAT = """
from cutcard_server.games.poker import pokerstars

class WRITER(pokerstars.WRITER):
    def follow(self, entry):
        return super().follow(entry).replace("PokerStars", "Our own")

    def close(self):
        return super().close().replace("PokerStars", "Our own")
"""
OWN_FILES = {
    "web/layout.js": "// Our own.",
    "terminal.py": OWN_TERMINAL,
    "pokerstars.py": OWN_FORMAT,
    "rl_features.py": "PILES = ['our own']",
}


@pytest.fixture
def write_game(tmp_path, monkeypatch):
    """`write_game(name, source, files)` installs a package with these files, or without any a single module."""
    names = []

    def write(name, source, files=None):
        tree = {f"{name}.py": source} if files is None else {f"{name}/__init__.py": source}
        for path, text in (tree | {f"{name}/{path}": text for path, text in (files or {}).items()}).items():
            (tmp_path / "site" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "site" / path).write_text(text)
        monkeypatch.syspath_prepend(tmp_path / "site")
        install(monkeypatch, name, f"{name}:Variant")
        names.append(name)
        return find_game(name)

    yield write
    for module in [module for module in sys.modules if module.partition(".")[0] in names]:
        del sys.modules[module]


def shipped(game, file):
    return (resources.files(f"cutcard_server.games.{game}") / "web" / file).read_bytes().decode()


async def served(venue, game, file):
    status, _, body = await fetch(venue.port, f"/web/games/{game}/{file}")
    return body if status == 200 else status


def terminal_of(game):
    return type(installed_game(game).layout).__module__


async def history(venue, game, format):
    party = await Party.of(venue, 2, game=game)
    await party.deal()
    await party.play("fold")
    return await party.host.ask("record", table=party.code, format=format)


@pytest.mark.parametrize(
    ("name", "files"), [("lone", None), ("bare", {}), ("stray", {"web/layout.css": "/* Without its layout. */"})]
)
async def test_a_kind_of_poker_without_files_of_its_own_has_pokers(venue, write_game, name, files):
    game = write_game(name := f"{name}_poker", POKER, files)
    for file in ("layout.js", "layout.css", "out_of_turn.js"):
        assert await served(venue, name, file) == shipped("poker", file)
    assert await served(venue, name, "../game.py") == 404
    assert terminal_of(name) == "cutcard_server.games.poker.terminal"
    assert "made hand" in own_features(game).names(2)
    assert (await history(venue, name, "pokerstars"))["text"].startswith("PokerStars")
    assert (await history(venue, name, "phh"))["code"] == "bad_message"


async def test_a_games_own_files_come_first_and_its_subclass_inherits_those(venue, write_game):
    parent = write_game("own_poker", POKER, OWN_FILES)
    child = write_game("its_child", POKER.replace("cutcard_server.games.poker import", "own_poker import Variant as"))
    for name, game in (("own_poker", parent), ("its_child", child)):
        assert await served(venue, name, "layout.js") == "// Our own."
        assert (terminal_of(name), own_features(game).PILES) == ("own_poker.terminal", ["our own"])
        assert (await history(venue, name, "pokerstars"))["text"].startswith("Our own")
    assert await served(venue, "holdem", "layout.js") == shipped("poker", "layout.js")


async def test_each_file_is_looked_for_by_itself(venue, write_game):
    game = write_game("half_poker", POKER, {"terminal.py": OWN_TERMINAL})
    assert terminal_of("half_poker") == "half_poker.terminal"
    assert await served(venue, "half_poker", "layout.js") == shipped("poker", "layout.js")
    assert check_game(game, seats=2, hands=1).hands == 2


@pytest.mark.parametrize(("name", "files"), [("lone_21", None), ("bare_21", {})])
async def test_a_kind_of_blackjack_has_blackjacks_files(venue, write_game, name, files):
    game = write_game(name, BLACKJACK, files)
    assert await served(venue, name, "layout.js") == shipped("blackjack", "layout.js")
    assert (terminal_of(name), own_features(game)) == ("cutcard_server.games.blackjack.terminal", None)
    assert check_game(game, seats=1, hands=1).hands == 2


@pytest.mark.parametrize("base", [Holdem, Blackjack])
@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        ({"layout": "felt.js"}, "has no file web/felt.js"),
        ({"terminal": "screen"}, "has no file screen.py"),
        ({"terminal": "public"}, "public has no LAYOUT"),
        ({"formats": ["acpc"]}, "has no file acpc.py"),
        ({"formats": ["public"]}, "public has no WRITER"),
    ],
)
def test_check_game_finds_a_missing_file(base, names, complaint):
    class Lacking(base):
        about: ClassVar[About] = replace(base.about, **names)

    with pytest.raises(AssertionError, match=complaint):
        check_game(Lacking)


def others(felt, seat):
    return felt.cards(f"hand:{1 - seat}")


@pytest.mark.parametrize(
    ("hook", "leak"),
    [
        ("hint", lambda game, felt, seat: Hint("Beware", [card.code for card in others(felt, seat)])),
        ("hint", lambda game, felt, seat: Hint(f"They hold {sum(card.rank for card in others(felt, seat))} pips")),
        ("out_of_turn", lambda game, felt, seat: [Legal(f"guess_{card.rank:d}") for card in others(felt, seat)[:1]]),
        ("out_of_turn", lambda game, felt, seat: game.unshown.legal(felt, 1 - seat) if game.result else []),
    ],
    ids=["a hint's cards", "a hint's words", "an action's name", "another's folded cards"],
)
def test_check_game_finds_a_hint_or_an_offer_that_tells_a_secret(hook, leak):
    with pytest.raises(AssertionError, match="a secret is out: `hint` or `out_of_turn`"):
        check_game(type("Leaky", (Holdem,), {hook: leak}), seats=2)


def test_check_game_finds_an_action_out_of_turn_that_tells_a_secret():
    class Boasting(Holdem):
        def act_out_of_turn(self, felt, seat, action):
            felt.announce(f"has {' and '.join(map(str, felt.cards(f'hand:{seat}')))}", seat)

    with pytest.raises(AssertionError, match="a secret is out: `announced`"):
        check_game(Boasting, {"straddle": "optional"}, seats=2)


async def test_the_higher_strength_wins_even_below_zero(venue, monkeypatch):
    class Lowest(Evaluator):
        def strength(self, hole, board):
            return -super().strength(hole, board)

    monkeypatch.setattr(Poker, "evaluator", Lowest())
    party = await Party.of(venue, 2)
    await party.deal()
    hands = [parse_cards(" ".join(await wire.hand())) for wire in party]
    result = (await party.play("call" + ", check" * 7))["public"]["result"]
    board = parse_cards(" ".join(await party.host.pile("board")))
    strengths = [Lowest().strength(hand, board) for hand in hands]
    best = {seat for seat in (0, 1) if strengths[seat] == max(strengths)}
    assert best <= {hand["seat"] for hand in result["hands"]} and set(result["pots"][0]["seats"]) == best
