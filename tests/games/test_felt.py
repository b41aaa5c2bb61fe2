"""Whatever a game asks of its felt, the felt's cards lie as the table's do once its facts are applied."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from msgspec.structs import replace

from cutcard.errors import Refusal
from cutcard_server.engine.local_table import practice_felt
from cutcard_server.games import Options
from cutcard_server.games.pinochle import Pinochle

PILES = ["hand:0", "hand:1", "muck", "deck", "trick", "tricks:1", "kitty", "stock"]


def call_at_random(felt, rng):
    source, target, up, luck = rng.choice(PILES), rng.choice(PILES), rng.random() < 0.5, rng.random()
    if luck < 0.05:
        felt.shuffle(gather=up)
    elif luck < 0.3:
        felt.deal(rng.randint(1, 5), rng.sample(PILES, rng.randint(1, 3)), packet=rng.randint(1, 3), up=up)
    elif luck < 0.45:
        felt.move(source, target, up=up)
    else:
        cards = felt.cards(source)
        felt.move(source, source if luck < 0.6 else target, rng.sample(cards, min(len(cards), 2)), up=up)


def cards_of(table):
    return table.piles, table.up, table.handled, table.round, table.fresh


@pytest.mark.parametrize("seed", range(10))
def test_the_felt_agrees_with_its_facts_even_after_a_call_that_was_refused(seed):
    felt, quiet = (practice_felt(Pinochle(options=Options()), 2, seed) for _ in range(2))
    felt.context = quiet.context = replace(felt.context, limits=replace(felt.context.limits, piles=3))
    felt.notes_cards = felt.notes_all = True
    table, rng, moved = deepcopy(felt.table), Random(seed), 0
    for _ in range(400):
        same = rng.random()
        for each in (felt, quiet):
            with suppress(ValueError, Refusal):
                call_at_random(each, Random(same))
        for fact in felt.facts:
            table.apply(fact)
        moved += len(felt.facts)
        felt.facts.clear()
        assert cards_of(felt.table) == cards_of(table) == cards_of(quiet.table)
    assert moved > 100
