"""An author's slips in a game of poker are named, and a limit or an order of one's own is worded truly."""

from typing import ClassVar, Literal

import pytest

from cutcard import Pack
from cutcard.errors import BadMessage
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.registry import installed_for_now
from cutcard_server.games import LocalTable, Options
from cutcard_server.games.poker import Evaluator, Poker, PokerOptions
from cutcard_server.testing import check_game
from cutcard_tools.poker import evaluate
from cutcard_tools.terminal.drawing.game_info import installed_game
from tests.support.party import Party


class SpreadOptions(PokerOptions, frozen=True, kw_only=True):
    limit: Literal["spread", "pot"] = "spread"
    ante: int = 5


class Spread(Poker, kw_only=True):
    title: ClassVar[str] = "Spread"
    options: SpreadOptions

    def most_to_bet(self, high, least, pot):
        return high + 50.5


class Lowest(Evaluator):
    def strength(self, hole, board):
        return -sum(card.rank for card in self.describe(hole, board)[1])

    def describe(self, hole, board):
        return "a low", sorted({card.rank: card for card in (*hole, *board)}.values(), key=lambda card: card.rank)[:5]


class Lowball(Poker, kw_only=True):
    title: ClassVar[str] = "Lowball"
    evaluator = Lowest()


def test_an_option_with_a_new_default_keeps_its_range():
    assert LocalTable(Spread, 2).game.options.ante == 5
    with pytest.raises(BadMessage, match="ante: it must be at least 0"):
        LocalTable(Spread, 2, {"ante": -5})


async def test_a_limit_of_ones_own_is_called_by_its_name(venue):
    check_game(Spread, seats=3)
    assert described(Spread).options["limit"].choices == [("pot", "Pot limit"), ("spread", "Spread")]
    assert Spread.about.formats == ["pokerstars"]
    with installed_for_now(Spread) as name:
        party = await Party.of(venue, 2, name)
        await party.deal()
        table = await (await venue.client()).join(party.code, token=party.host.token)
        assert str(table.turn.legal[-1]) == "raise 20 to 60"
        assert installed_game(name).offered_shortcuts(table.turn.legal, table.view) == []
        await table.act("fold")
        assert " Spread Limit " in (await party.wires["bo"].ok("record", format="pokerstars"))["text"]


def test_an_order_of_ones_own_is_not_worded_as_the_usual_one():
    check_game(Lowball, seats=3)
    assert "From the highest" in " ".join(Spread.about.rules) and "highest" not in " ".join(Lowball.about.rules)
    assert evaluate("2d 7s", "3c 4h 9s Kd Kc", game=Lowball).kind == "high card"


SLIPS = {
    "`hole_cards` as ClassVar": "hole_cards: int = 4",
    "`evaluator` as ClassVar": "evaluator = Evaluator",
    "leave enough cards": "hole_cards = 30",
    "at least 1 and `from_hole`": "evaluator = Evaluator(from_hole=3)",
    "must know the pack": "def pack(self): return Pack.of('short36')",
    "name for its limit": "def most_to_bet(self, high, least, pot): return pot",
    "with a colon": "options = SpreadOptions",
    "extend `PokerOptions`": "options: Options",
    "`ante` needs its type": "options: Untyped",
    "gives a whole number": "evaluator = InTuples()",
}


class Untyped(PokerOptions, frozen=True, kw_only=True):
    ante = 5


class InTuples(Evaluator):
    def strength(self, hole, board):
        return (1, 2)


@pytest.mark.parametrize("cause", SLIPS)
def test_a_slip_is_named(cause):
    names = globals() | {"Pack": Pack, "Options": Options}
    with pytest.raises((AssertionError, TypeError, ValueError), match=cause):
        exec(f"class Slip(Poker, kw_only=True):\n    title = 'Slip'\n    {SLIPS[cause]}", names)
        check_game(names["Slip"])


@pytest.mark.parametrize("value", ["potlimit", True])
def test_a_wrong_limit_is_answered_with_the_choices(value):
    with pytest.raises(BadMessage, match=r"option limit: .*; choose no, pot, fixed"):
        LocalTable("omaha", 2, {"limit": value})
