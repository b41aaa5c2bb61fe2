"""The family games against OpenSpiel's. `CUTCARD_OPENSPIEL_HANDS` sets how many hands of each are played."""

import os
import statistics
from random import Random

import pytest

from cutcard.turns import Action
from tests.support import openspiel
from tests.support.seeded_runs import count_over_seeds

pytestmark = pytest.mark.slow

HANDS = int(os.environ.get("CUTCARD_OPENSPIEL_HANDS", 40))


@pytest.mark.parametrize("game", ["hearts", "spades", "euchre", "ohhell", "gin", "cribbage"])
def test_the_same_legal_actions_and_scores(game):
    print(f"\n{game}, {HANDS} hands:", end=" ")
    count_over_seeds(lambda seed, seen: getattr(openspiel, game)(Random(seed), seen), HANDS)


def gin_against_the_simple_bot(seed, ours):
    """What our bot wins in the seat `ours`. Our referee does the counting for both."""
    both = openspiel.deal_gin(Random(seed), {})
    game, table = both.game, both.table
    rival = openspiel.pyspiel.make_simple_gin_rummy_bot(
        both.state.get_game().get_parameters(), (1 - ours - both.offset) % 2
    )
    names = {theirs: name for name, theirs in openspiel.GIN_ACTIONS.items()}
    while game.to_act is not None and not both.state.is_terminal():
        if game.to_act == ours:
            answer = game.bot(table.turn())
        else:
            chosen = rival.step(both.state)
            name = {action: name for name, action in both.offered().items()}[chosen]
            if name == "Knock":
                after = both.state.child(chosen)
                answer = Action("knock", cards=[after.action_to_string(rival.step(after))[-2:]])
            else:
                answer = Action(names[name]) if name in names else Action("discard", cards=[name])
            if answer.cards == [game.just_taken]:  # Our rules forbid that, so it gets the best of its other cards.
                answer = table.legal[-1].least()
                rival.restart()
        openspiel.follow_at_gin(both, table.act(answer))
    return game.winnings.get(ours, 0)


def test_the_gin_bot_holds_its_own_against_openspiels_simple_bot():
    deals = [statistics.mean(gin_against_the_simple_bot(seed, seat) for seat in (0, 1)) for seed in range(HANDS)]
    mean, margin = statistics.mean(deals), 1.96 * statistics.stdev(deals) / HANDS**0.5
    print(f"\ngin, {HANDS} deals from both sides: {mean:+.2f} ± {margin:.2f} points a hand")
    assert mean + margin > 0
