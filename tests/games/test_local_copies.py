"""A `LocalTable` can be copied for search, and gives any seat's view."""

from copy import copy
from random import Random
from typing import Any

import msgspec
import pytest

from cutcard.errors import BadMessage
from cutcard.turns import Legal, random_bot
from cutcard_server.games import Game, LocalTable, find_game, game_names
from tests.support.positions import announced, seen


def play_on(table, turns):
    """All that happens in some random turns, over the end of a hand too."""
    told = []
    for _ in range(turns):
        while table.game.to_act is None:
            table.begin()
        told.append(table.act(random_bot(table.turn())))
        piles = {name: seen(table, name, table.game.to_act) for name in table.view(0).pile_names}
        state = table.game, piles, table.felt.chips, announced(table), table.actions, table.hand
        told.append(msgspec.msgpack.encode(state, enc_hook=str))
    return told


@pytest.mark.parametrize("game", game_names())
@pytest.mark.parametrize("turns", [2, 25])
def test_a_copy_plays_as_the_table_would_and_leaves_it_alone(game, turns):
    table, untouched = (LocalTable(game, find_game(game).seats[0], seed=1) for _ in range(2))
    assert play_on(table, turns) == play_on(untouched, turns)
    expected = play_on(untouched, 60)
    assert play_on(table.copy(), 60) == expected
    assert play_on(copy(table), 5) == expected[:10]
    assert play_on(table, 60) == expected


def test_with_a_seed_only_the_cards_to_come_differ():
    table, boards = LocalTable("holdem", 2, seed=1), []
    table.begin()
    for seed in (1, 1, 2):
        twin = table.copy(seed=seed)
        twin.act("call")
        twin.act("check")
        assert twin.view(0).hand == table.view(0).hand
        boards.append(twin.felt.cards("board"))
    assert boards[0] == boards[1] != boards[2]


class Unstorable(Game, kw_only=True):
    state: Any = None

    def begin(self, felt, players):
        self.to_act = 0

    def legal(self, felt):
        return [Legal("wait")]


def test_a_state_that_a_dealer_could_not_store_cannot_be_copied():
    table = LocalTable(Unstorable, 2)
    table.game.state = [Random]
    with pytest.raises(TypeError):
        table.copy()


def test_a_seat_that_is_not_to_act_sees_its_own_cards_and_nothing_to_do():
    table = LocalTable("holdem", 3, seed=1)
    assert table.view(1).hand == []
    table.begin()
    view = table.view(1)
    assert table.game.to_act == 0 and table.view(0).legal == table.legal != view.legal == []
    assert view.hand == table.felt.cards("hand:1") and view.pile("hand:0") == [None, None]
    with pytest.raises(BadMessage, match="seats 0 to 2"):
        table.view(3)
