"""`check_game` passes every game that we ship, and finds each kind of fault in a small game that has it."""

import itertools
import sys
import time
from pathlib import Path

import pytest

from cutcard.about import About, ActionText, OptionText
from cutcard.display import Display, Label, Pile
from cutcard.errors import Refusal
from cutcard.turns import Legal, codes_of
from cutcard_server.engine.plugin import faults
from cutcard_server.games import Game, LocalTable, ScoredGame, cards_of, find_game, game_names, hands_in_dealing_order
from cutcard_server.testing import check_game

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT = {
    "hearts": {"target": 30},
    "spades": {"target": 100},
    "euchre": {"target": 3, "stick_the_dealer": False},
    "ohhell": {"most_cards": 2},
    "gin": {"target": 20},
    "cribbage": {"target": 61},
}


@pytest.mark.parametrize("game", [pytest.param(n, marks=[pytest.mark.slow] * (n == "pinochle")) for n in game_names()])
def test_our_games_pass(game):
    checked = check_game(game, SHORT.get(game), hands=1 if game in SHORT else 3)
    assert checked.turns > checked.hands > 1 and (checked.games_won or game not in SHORT)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("crazy_eights/crazy_eights.py", "CrazyEights"),
        ("whist/whist.py", "Whist"),
        ("president/president.py", "President"),
    ],
)
def test_the_examples_pass(path, name, monkeypatch):
    monkeypatch.syspath_prepend((EXAMPLES / path).parent)
    assert check_game(getattr(__import__(Path(path).stem), name), hands=1).turns


@pytest.mark.parametrize("more", [{}, {"level_hands": 1, "rebuy_levels": 2}])
def test_a_tournament_passes(more):
    assert check_game("holdem", {"tournament": "turbo"} | more).turns


def test_a_seed_repeats_the_same_play():
    assert len({check_game("holdem", seats=6, hands=8, seed=1) for _ in range(4)}) == 1


class HighCard(ScoredGame, kw_only=True):
    title = "High card"
    seats = range(2, 3)
    about = About(ends=True)

    def target(self):
        return 2

    def deal_hand(self, felt):
        felt.deal(2, hands_in_dealing_order(felt))
        felt.ask_at_once([0, 1])

    def legal(self, felt):
        return [Legal("show", cards=codes_of(felt.cards(f"hand:{self.to_act}")))]

    def act_at_once(self, felt, actions):
        for seat, action in actions.items():
            felt.move(f"hand:{seat}", "shown", cards_of(action), up=True)
        first, second = felt.cards("shown")
        self.score_hand(felt, [int(first > second), int(second > first)])


def dealing_then(more):
    def deal_hand(self, felt):
        HighCard.deal_hand(self, felt)
        more(self, felt)

    return {"deal_hand": deal_hand}


COUNTER = itertools.count()
FAULTS = {
    "`state_changed` names": {"public": lambda self, felt: {"peek": codes_of(felt.cards("hand:0"))}},
    "`announced` names": dealing_then(lambda self, felt: felt.announce(f"has the {felt.cards('hand:1')[0]}", 1)),
    "unseen by seat 0": {"prompt": lambda self, felt: f"They hold {felt.cards('hand:1')[0]:symbol}"},
    "`display` depends": {
        "display": lambda self, felt: Display(labels=[Label(0, str(sum(card.rank for card in felt.cards("hand:0"))))])
    },
    "`legal` depends": {
        "legal": lambda self, felt: [*HighCard.legal(self, felt), Legal("bet", int(felt.cards("hand:1")[0].rank))],
        "bot": staticmethod(lambda turn: turn.default),
    },
    "the game does not end": {"winning_sides": lambda self: []},
    "a hand does not end": {"act_at_once": lambda self, felt, actions: felt.ask_at_once([0, 1])},
    "more than its fields": {"public": lambda self, felt: {"calls": next(COUNTER)}},
    "Expected `int`": dealing_then(lambda self, felt: setattr(self, "hand_number", 1.5)),
    "no such seat": {"display": lambda self, felt: Display(labels=[Label(2 * self.hand_number, "here")])},
    "give its code": {"legal": lambda self, felt: [Legal("show", cards=felt.cards(f"hand:{self.to_act}"))]},
    "no attribute 'forgotten'": {"public": lambda self, felt: {"value": self.forgotten}},
    "may offer too few cards": {"legal": lambda self, felt: [Legal("show", cards=codes_of(felt.cards("hand0")))]},
    "set to_act": {"deal_hand": lambda self, felt: felt.deal(1, ["hand:0"])},
    "ClassVar": {"__annotations__": {"seats": range}, "seats": range(2, 3)},
    "`on_seat_left` must be a method that takes": {"on_seat_left": lambda self, seat: None},
    "hides the method": {"__annotations__": {"prompt": str}, "prompt": ""},
    "share a list": {
        "__annotations__": {"ours": list[int], "theirs": list[int]},
        "ours": [],
        "theirs": [],
        "public": lambda self, felt: {"theirs": self.theirs},
        "score_hand": lambda self, felt, points: (self.ours.append(1), HighCard.score_hand(self, felt, points)),
    }
    | dealing_then(lambda self, felt: setattr(self, "ours", self.theirs)),
    "no method `legal`": {"legal": Game.legal},
    "`seats` is a range": {"seats": 2},
    "`done` needs a default": {"__annotations__": {"done": bool}},
    "is needed where int was given": dealing_then(lambda self, felt: felt.deal(1, [0, 1])),
    "cards_of": dealing_then(lambda self, felt: felt.move("hand:0", "shown", codes_of(felt.cards("hand:0")))),
    "changes today's fields": {"upgrade_stored": staticmethod(lambda stored, players: stored | {"hand_number": 7})},
    "no `title`": {"title": ""},
    "one of clubs": {"display": lambda self, felt: Display(trump="diamond")},
    "never had a card": {"display": lambda self, felt: Display(centre=[Pile("stock")])},
    "about.actions lacks": {"about": About(ends=True, actions={"shw": ActionText()})},
    "does not have: targt": {"about": About(ends=True, options={"targt": OptionText()})},
    "is no pile's name": dealing_then(lambda self, felt: felt.deal(1, ["Draw Pile"])),
}


def test_a_sound_game_passes_and_is_installed_only_meanwhile():
    names = game_names()
    assert check_game(HighCard).games_won and game_names() == names


@pytest.mark.parametrize("message", FAULTS)
def test_each_fault_is_found(message, monkeypatch):
    monkeypatch.setattr("cutcard_server.testing.checking.MOST_TURNS", 20)
    monkeypatch.setattr("cutcard_server.testing.checking.MOST_HANDS", 20)
    with pytest.raises((AssertionError, AttributeError, TypeError, ValueError, Refusal), match=message):
        check_game(type("Faulty", (HighCard,), FAULTS[message], kw_only=True), hands=0)


def hangs(*_):
    time.sleep(20)


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
@pytest.mark.parametrize("method", ["act_at_once", "bot"])
@pytest.mark.parametrize(("slip", "cause"), [(hangs, "took longer than"), (lambda *_: sys.exit(), "raised SystemExit")])
def test_a_hang_or_an_exit_fails_the_check(method, slip, cause, monkeypatch):
    monkeypatch.setattr(faults, "STEP_S", 0.3)
    with pytest.raises(AssertionError, match=f"a real table would stop: its rules {cause}"):
        check_game(type("Faulty", (HighCard,), {method: slip}, kw_only=True), hands=0)


def test_a_card_that_the_rules_name_can_be_allowed():
    game = type("Naming", (HighCard,), dealing_then(lambda self, felt: felt.announce("The 2♣ leads")), kw_only=True)
    with pytest.raises(AssertionError, match="names 2c"):
        check_game(game)
    assert check_game(game, may_name="2c").games_won


def test_the_guide_shows_the_example_as_it_is():
    assert (EXAMPLES / "whist/whist.py").read_text("utf-8") in (EXAMPLES.parent / "docs/games.md").read_text("utf-8")


@pytest.mark.parametrize("game", SHORT)
def test_each_games_page_names_its_options_and_public_keys(game):
    table = LocalTable(game, 4 if 4 in find_game(game).seats else 2)
    pages = "".join((EXAMPLES.parent / "docs" / page).read_text("utf-8") for page in ("games.md", f"games/{game}.md"))
    names = [*table.game.options.__struct_fields__, *table.game.public(table.felt)]
    assert [name for name in names if f"`{name}`" not in pages] == []
