"""The dealer words a game's actions, deals and moves, so that a client needs no verbs."""

from typing import ClassVar

import pytest

from cutcard.about import About, ActionText
from cutcard.turns import Legal
from cutcard_server.games import Game
from tests.support.games import AT_ONCE, install


class Chatty(Game, kw_only=True):
    seats: ClassVar[range] = range(2, 3)
    about: ClassVar[About] = About(
        actions={
            "lift": ActionText("Lift", does="raises the stakes by"),
            "wish": ActionText("Wish", you="You wish for"),
            "nod": ActionText("Nod", logged=False),
        }
    )

    def begin(self, felt, players):
        felt.shuffle()
        felt.deal(2, ["hand:0", "hand:1"])
        self.to_act = 0

    def legal(self, felt):
        give = Legal("give", cards=[card.code for card in felt.cards("hand:0")])
        plain = [Legal(name) for name in ("nod", "pass", "draw", "go_out")]
        return [*plain, Legal("lift", 1, 5000), Legal("wish", choices=["{1}"]), Legal("name", choices=["clubs"]), give]

    def act(self, felt, action):
        if action.action == "draw":
            felt.deal(1, ["hand:0"])
        elif action.cards:
            felt.move("hand:0", "hand:1", felt.cards("hand:0")[:1])


@pytest.fixture
async def tables(venue, monkeypatch):
    install(monkeypatch, "chatty", "tests.games.test_words:Chatty")
    tables = await venue.tables(2, game="chatty", options=AT_ONCE)
    await tables[0].until(lambda: tables[0].turn)
    return tables


def lines(record):
    return [(words.text, words.you, words.seats) for each in record if (words := getattr(each, "words", None))]


@pytest.mark.parametrize(
    ("action", "details", "text", "you"),
    [
        ("lift", {"amount": 1500}, "{0} raises the stakes by 1,500", "You raise the stakes by 1,500"),
        ("wish", {"choice": "{1}"}, "{0} wishes for {1}", "You wish for {1}"),
        ("pass", {}, "{0} passes", "You pass"),
        ("go_out", {}, "{0} chooses go out", "You choose go out"),
        ("name", {"choice": "clubs"}, "{0} chooses name: clubs", "You choose name: clubs"),
        ("draw", {}, "{0} draws {cards}", "You draw {cards}"),
    ],
)
async def test_an_action_has_one_line_whatever_words_its_game_gives(tables, action, details, text, you):
    await tables[0].act(action, **details)
    await tables[0].act("nod")
    deal = ("The dealer deals 2 cards each to {0} and {1}", "You get {cards}", [0, 1])
    for table in tables:
        assert lines(await table.record()) == [deal, (text, you, [0])]


async def test_words_name_no_card_and_are_the_same_live_and_after_a_restart(venue, tables):
    ada, bo = tables
    await ada.act("give", cards=[ada.hand[0].code])
    async for event in bo.events():
        if event.type == "moved":
            break
    assert lines([event]) == [("{0} passes {cards} to {1}", "You pass {cards} to {1}", [0])]
    await venue.restart()
    assert lines(await ada.record())[-1:] == lines([event])
