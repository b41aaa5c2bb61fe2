"""`state()` is the whole table, with what the seats cannot see."""

import pickle
from random import Random

import numpy as np
import pytest
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space
from pettingzoo.utils import BaseWrapper

from cutcard_tools import rl
from cutcard_tools.rl import playing

pytestmark = pytest.mark.filterwarnings("error")


class WithinTheMask(BaseWrapper):
    """PettingZoo's check of the state picks its actions without the mask."""

    def step(self, action):
        allowed = self.last()[0]["action_mask"].nonzero()[0]
        super().step(None if action is None else allowed[action % len(allowed)])


def named(env):
    return {name: value for name, value in zip(env.state_features, env.state(), strict=True) if value}


def test_pettingzoos_checks_pass_and_the_state_has_every_hand_and_the_deck_in_order(game, monkeypatch):
    env = WithinTheMask(rl.env(game))
    monkeypatch.setattr(playing, "SURVEY_TURNS", 150)
    check_state_space(env)
    check_state(env, 10)
    env.reset(seed=2)
    state, table = named(env), env.table
    for seat in range(table.felt.seats):
        held = {name.split()[-1] for name in state if name.startswith(f"hand:+{seat} has")}
        assert held == {card.code for card in table.view(seat).hand}
    deck = dict.fromkeys(table.felt.pack[card].code for card in table.felt.table.piles["deck"])
    places = [state[f"deck place of {code}"] for code in deck]
    assert places == sorted(set(places)) and f"public.to_act={table.game.to_act}" in state


def test_it_has_the_picks_and_secret_answers_that_other_seats_do_not_see(monkeypatch):
    env, rng = rl.env("cribbage"), Random(0)
    monkeypatch.setattr(playing, "SURVEY_TURNS", 150)
    env.reset(seed=0)
    first = env.agent_selection
    (other,) = set(env.agents) - {first}
    picks = rng.sample(list(env.last()[0]["action_mask"].nonzero()[0]), 3)
    twin = pickle.loads(pickle.dumps(env))
    env.step(picks[0])
    assert f"picked {env.encoding.actions[picks[0]]}" in named(env)
    env.step(picks[1])
    twin.step(picks[0])
    twin.step(picks[2])
    assert env.agent_selection == other and not np.array_equal(env.state(), twin.state())
    assert np.array_equal(env.observe(other)["observation"], twin.observe(other)["observation"])


def test_it_says_when_the_hand_is_over(monkeypatch):
    env = rl.env("holdem")
    monkeypatch.setattr(playing, "SURVEY_TURNS", 150)
    assert env.state_space.contains(env.state())
    env.reset(seed=0)
    assert "hand is over" not in named(env)
    env.step(env.encoding.actions.index("fold"))
    assert named(env)["hand is over"] == 1
