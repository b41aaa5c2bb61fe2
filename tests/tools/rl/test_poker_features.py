"""Poker's features and bet sizes hold for Omaha, and for pot and fixed limits."""

from copy import deepcopy
from functools import cache
from random import Random

import pytest

from cutcard_tools import rl
from cutcard_tools.rl import playing
from tests.support.holdem import dealt, play

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def short_survey(monkeypatch):
    """Poker has few actions to find."""
    monkeypatch.setattr(playing, "SURVEY_TURNS", 400)


@cache
def encoding_of(game, limit):
    return rl.env(game, options={"limit": limit}).encoding


def begun(game, limit, chips=1000):
    env = rl.env(game, options={"limit": limit, "chips": chips}, encoding=encoding_of(game, limit))
    env.reset(seed=0)
    return env


def pick(env, *names):
    for name in names:
        env.step(env.encoding.actions.index(name))
    return env


def observed(turn):
    """The features that a policy is given at this turn of Omaha, by name."""
    encoding, seen = encoding_of("omaha", "pot"), {}

    def policy(observation):
        seen.update(zip(encoding.features, observation["observation"], strict=True))
        return observation["action_mask"].argmax()

    encoding.bot(policy)(turn)
    return seen


def wagers(env):
    """Each bet or raise on offer, with the amount that it comes to."""
    names = [env.encoding.actions[number] for number in env.last()[0]["action_mask"].nonzero()[0]]
    sized = [name for name in names if name not in ("fold", "check", "call")]
    return {name: pick(deepcopy(env), name).table.actions[-1][1].amount for name in sized}


@pytest.mark.parametrize("game", ["holdem", "omaha"])
def test_with_a_pot_limit_the_largest_size_is_the_pot(game):
    env = pick(begun(game, "pot"), "raise pot", "call")
    assert wagers(env) == {"bet min": 10, "bet 1/3 pot": 20, "bet 1/2 pot": 30, "bet 3/4 pot": 45, "bet pot": 60}
    assert max(wagers(pick(env, "bet pot")).items(), key=lambda wager: wager[1]) == ("raise pot", 240)


@pytest.mark.parametrize(
    ("chips", "largest"), [(91, {"bet pot": 60}), (90, {"bet all in": 60}), (80, {"bet all in": 50})]
)
def test_with_a_pot_limit_all_in_is_offered_only_when_the_pot_covers_the_stack(chips, largest):
    env = pick(begun("omaha", "pot", chips), "raise pot", "call")
    assert {name: amount for name, amount in wagers(env).items() if amount > 45} == largest


def test_with_a_fixed_limit_a_wager_needs_no_size_and_there_is_none_at_the_cap():
    env = begun("omaha", "fixed")
    for amount in (20, 30, 40):
        assert wagers(env) == {"raise": amount}
        pick(env, "raise")
    assert wagers(env) == {}
    assert wagers(pick(env, "call", "check", "check")) == {"bet": 20}


@pytest.mark.parametrize(("game", "limit"), [("holdem", "pot"), ("omaha", "pot"), ("omaha", "fixed")])
def test_in_random_play_the_size_all_in_takes_every_chip_and_the_rewards_are_the_winnings(game, limit):
    env, rng, all_ins = begun(game, limit, chips=70), Random(0), set()
    for seed in range(25):
        env.reset(seed=seed)
        rewards = {}
        for agent in env.agent_iter():
            seen, rewards[agent], terminated, _, _ = env.last()
            assert env.observation_space(agent).contains(seen)
            if terminated:
                env.step(None)
                continue
            turn = env.table.turn()
            name = env.encoding.actions[rng.choice(seen["action_mask"].nonzero()[0])]
            action = pick(env, name).table.actions[-1][1]
            assert name.split()[0] == action.action
            if action.action in ("bet", "raise"):
                is_all_in = action.amount == turn.public["bets"][turn.seat] + turn.chips[turn.seat]
                assert name.endswith("all in") == (is_all_in and limit != "fixed")
                all_ins.add(is_all_in)
        assert rewards == {f"player_{seat}": won for seat, won in enumerate(env.table.winnings())}
    assert all_ins == {False, True}


@pytest.mark.parametrize(
    ("hole", "numbers"), [("Ah Ks 9c 8d", [1, 0.5, 0, 0, 0]), ("8c 5h 8d 3h", [0.5, 1 / 12, 1, 1, 5 / 8])]
)
def test_omahas_features_see_four_hole_cards_of_which_two_play(hole, numbers):
    table = play(dealt([1000] * 2, f"{hole}, 4c 4d 6c 6d", "Qh Jh 7h 2h 2c", "omaha"), "call, check, check, check")
    seen = observed(table.turn())
    assert [seen[name] for name in ("high rank", "low rank", "pair", "suited", "made hand")] == pytest.approx(numbers)
    held = {name.split()[-1] for name, value in seen.items() if value and name.startswith("hand:+0 has")}
    assert held == set(hole.split())
