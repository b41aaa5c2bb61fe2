"""The example of a climbing game."""

import runpy
from pathlib import Path

import pytest

from cutcard_server.games import LocalTable, cards_of

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples/president/president.py"))
President, RANKING = EXAMPLE["President"], EXAMPLE["RANKING"]


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_the_last_gives_the_president_its_best_cards_gets_two_back_and_leads(seats):
    (table := LocalTable(President, seats, seed=1)).begin()
    while table.game.to_act is not None:
        table.act(President.bot(table.turn()))
    standing = table.game.public(table.felt)["standing"]
    assert [table.game.scores[seat] for seat in standing] == [*reversed(range(seats))]

    table.begin()
    first, last = (f"hand:{standing[at]}" for at in (0, -1))
    assert table.game.to_act == standing[0]
    assert min(map(RANKING.strength, table.felt.cards(first)[-2:])) >= max(
        map(RANKING.strength, table.felt.cards(last))
    )
    table.act(given := President.bot(table.turn()))
    assert table.felt.cards(last)[-2:] == cards_of(given)
    assert table.game.to_act == standing[-1] and [each.action for each in table.legal] == ["play"]
