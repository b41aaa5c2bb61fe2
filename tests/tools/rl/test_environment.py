"""`rl.env` follows PettingZoo's interface for every game, and reaches every kind of action."""

import pickle
import subprocess
import sys
from copy import deepcopy
from random import Random
from typing import ClassVar

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from cutcard.errors import BadMessage, IllegalAction, NotYourTurn
from cutcard.turns import Action, Legal
from cutcard_server.games import Game
from cutcard_tools import rl
from cutcard_tools.rl import environment, playing

pytestmark = pytest.mark.filterwarnings("error")


def offered(env):
    return [env.encoding.actions[number] for number in env.last()[0]["action_mask"].nonzero()[0]]


def pick(env, *names):
    for name in names:
        env.step(env.encoding.actions.index(name))


def features(env, agent=None):
    values = env.observe(agent or env.agent_selection)["observation"]
    return {name: round(float(value), 3) for name, value in zip(env.encoding.features, values, strict=True) if value}


def test_pettingzoos_own_tests_pass(game):
    api_test(rl.env(game), num_cycles=100)
    seed_test(lambda: rl.env(game))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "options"), [("holdem", {"auto_muck": False, "chips": 30}), ("blackjack", {})])
def test_they_pass_at_a_full_table(name, options):
    api_test(rl.env(name, 7, options), num_cycles=100)


def test_the_rewards_are_the_winnings_and_no_spare_action_is_needed(game):
    env, rng, paid = rl.env(game), Random(0), 0
    env.reset(seed=1)
    first_hand = env.table.hand
    for _ in range(8):
        rewards = {}
        for agent in env.agent_iter():
            observation, rewards[agent], terminated, _, _ = env.last()
            assert observation["action_mask"].any() != terminated and not observation["action_mask"][-8:].any()
            allowed = observation["action_mask"].nonzero()[0]
            env.step(None if terminated else rng.choice(allowed))
        assert rewards == {f"player_{seat}": env.table.game.winnings.get(seat, 0) for seat in range(len(rewards))}
        paid += any(rewards.values())
        env.reset()
    assert env.table.hand == first_hand + 8 and (paid or game == "gin")  # Random play seldom knocks.


def test_holdems_bet_sizes_and_features_are_as_documented():
    env = rl.env("holdem")
    env.reset(seed=0)
    pick(env, "raise pot")
    assert env.table.actions == [(env.table.felt.button, Action("raise", 30))]
    seen = features(env)
    assert {name: seen[name] for name in ("pot", "to call", "pot odds", "stack", "others' raises preflop")} == {
        "pot": 0.04,
        "to call": 0.02,
        "pot odds": 0.333,
        "stack": 0.99,
        "others' raises preflop": 1,
    }
    betting = {name: value for name, value in seen.items() if " action " in name}
    assert betting == {"preflop action 1 bets or raises": 1, "preflop action 1 amount": 0.03}
    assert {name for name in seen if " has " in name} == {f"hand:+0 has {card.code}" for card in env.table.turn().hand}
    pick(env, "call")
    amounts = {}
    for name in offered(env):
        pick(twin := deepcopy(env), name)
        amounts[name] = twin.table.actions[-1][1].amount
    sizes = {"min": 10, "1/3 pot": 20, "1/2 pot": 30, "3/4 pot": 45, "pot": 60, "3/2 pot": 90, "all in": 970}
    assert amounts == {"check": None} | {f"bet {size}": amount for size, amount in sizes.items()}


class Awkward(Game, kw_only=True):
    """Both seats act at once. One action needs two cards, a choice and an amount. A test may add more."""

    seats: ClassVar[range] = range(2, 3)
    surprise: ClassVar[list[Legal]] = []

    def begin(self, felt, players):
        felt.shuffle()
        felt.deal(3, ["hand:0", "hand:1"])
        felt.ask_at_once(players)

    def legal(self, felt):
        cards = [card.code for card in felt.cards(f"hand:{self.to_act}")]
        return [Legal("trade", 2, 6, 2, cards, 2, ["up", "down"]), Legal("wait"), *self.surprise]

    def act_at_once(self, felt, actions):
        self.to_act, self.winnings = None, {seat: action.amount or 0 for seat, action in actions.items()}


@pytest.fixture
def awkward(monkeypatch):
    monkeypatch.setattr(playing, "SURVEY_TURNS", 60)
    return with_player_0_to_act(rl.env(Awkward))


def with_player_0_to_act(env):
    env.reset(seed=0)
    while env.agent_selection != "player_0":
        env.reset()
    return env


def reachable(env):
    """Every action that some run of picks gives to the first seat."""
    if env.agent_selection != "player_0":
        pick(env, "wait")
        return [env.table.actions[0][1]]
    found = []
    for name in offered(env):
        pick(twin := deepcopy(env), name)
        found += reachable(twin)
    return found


def test_an_action_with_cards_a_choice_and_an_amount_takes_one_step_for_each(awkward):
    first, second, third = (card.code for card in awkward.table.turn().hand)
    before = features(awkward, "player_1")
    pick(awkward, f"trade {third}")
    assert set(offered(awkward)) == {f"trade {first}", f"trade {second}"}
    assert features(awkward)[f"picked trade {third}"] == 1
    pick(awkward, f"trade {first}", "trade (down)")
    assert offered(awkward) == ["trade 2", "trade 4", "trade 6"]
    pick(awkward, "trade 4")
    assert awkward.agent_selection == "player_1" and features(awkward) == before | {"to act": 1}
    pick(awkward, "wait")
    assert awkward.table.actions[0] == (0, Action("trade", 4, [third, first], "down"))
    assert awkward.rewards == {"player_0": 4, "player_1": 0} and features(awkward) == {"hand is over": 1}


def test_actions_that_the_survey_never_saw_are_reached_through_the_spare_ones(awkward, monkeypatch):
    words = [f"word {number}" for number in range(17)]
    surprise = [Legal("say", choices=words), Legal("bid", 1, 3), Legal("resign"), Legal("bet", 0, 10**9)]
    monkeypatch.setattr(Awkward, "surprise", surprise)
    with_player_0_to_act(awkward)
    found = [action for action in reachable(awkward) if action.action not in ("trade", "wait")]
    assert found == [
        *(Action("say", choice=word) for word in words),
        *(Action("bid", amount) for amount in (1, 2, 3)),
        Action("resign"),
        *(Action("bet", amount) for amount in (0, 1, 2, 5, 10**9 // 4, 10**9 // 2, 10**9)),
    ]


@pytest.mark.parametrize(("action", "cause"), [(-1, r"not in the mask; you may: \d+ \(trade"), (1.0, "not float")])
def test_an_action_outside_the_mask_is_refused_and_changes_nothing(awkward, action, cause):
    before = offered(awkward)
    with pytest.raises(IllegalAction, match=cause):
        awkward.step(action)
    assert offered(awkward) == before


def test_an_endless_hand_is_truncated(awkward, monkeypatch):
    monkeypatch.setattr(environment, "MOST_STEPS", 5)
    monkeypatch.setattr(Awkward, "act_at_once", lambda game, felt, actions: felt.ask_at_once([0, 1]))
    pick(awkward, *["wait"] * 5)
    assert all(awkward.truncations.values()) and not any(awkward.terminations.values())
    awkward.step(None)
    awkward.step(None)
    with pytest.raises(NotYourTurn, match="call reset"):
        awkward.step(None)


def test_a_pickled_environment_plays_on_alone():
    env = rl.env("holdem", render_mode="ansi")
    env.reset(seed=np.int64(3))
    before, twin = env.render(), pickle.loads(pickle.dumps(env))
    pick(twin, "call", "check")
    assert "street=flop" in features(twin) and env.render() == before


def test_the_render_is_the_text_of_the_selected_agents_turn(capsys):
    env = rl.env("holdem", render_mode="ansi")
    env.reset(seed=0)
    assert env.render() == str(env.table.turn())
    env = rl.env("holdem", render_mode="human")
    env.reset(seed=0)
    assert capsys.readouterr().out == f"{env.table.turn()}\n"


def test_a_game_in_which_nobody_ever_acts_says_so(monkeypatch):
    monkeypatch.setattr(playing, "SURVEY_TURNS", 10)
    with pytest.raises(BadMessage, match="nobody had a turn"):
        rl.env("holdem", 2, {"chips": 1}).reset()


def test_without_the_extra_the_error_says_what_to_install():
    code = "import sys; sys.modules['pettingzoo'] = None; import cutcard_tools.rl"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pettingzoo is not installed; in the clone, run: pip install ".[rl]"' in done.stderr
