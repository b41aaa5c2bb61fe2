"""A seeded reset, or one in mid-hand, starts anywhere in a game."""

from collections import Counter
from random import Random

import pytest

from cutcard_tools import rl
from cutcard_tools.rl import environment

SEEDS = range(300)


@pytest.fixture
def few_openings():
    """These tests have them all."""


def starts(env, seeded=True):
    env.reset(seed=0)
    for seed in SEEDS:
        env.reset(seed=seed if seeded else None)
        yield env.table.turn()


@pytest.mark.parametrize(
    ("game", "seeded"),
    [("holdem", True), ("holdem", False), ("hearts", True), ("ohhell", True), ("eights", True)],
    indirect=["game"],
)
def test_each_agent_acts_first_about_equally_often(game, seeded):
    env = rl.env(game)
    first, seats = Counter(env.agent_selection for _ in starts(env, seeded)), len(env.possible_agents)
    assert len(first) == seats and min(first.values()) > 0.7 * len(SEEDS) / seats


@pytest.mark.slow
def test_hearts_passes_every_way_with_scores_that_can_occur():
    publics = [turn.public for turn in starts(rl.env("hearts"))]
    assert len({public["passing"] for public in publics}) == 4 and max(max(each["scores"]) for each in publics) > 80
    for public in publics:
        moons, rest = divmod(sum(public["scores"]) - 26 * (public["hand_number"] - 1), 52)
        assert 0 <= moons < public["hand_number"] and not rest


@pytest.mark.slow
def test_oh_hell_deals_every_size():
    assert {len(turn.hand) for turn in starts(rl.env("ohhell"))} == set(range(1, 11))


def test_no_two_seeds_deal_the_same_cards():
    assert len({str(turn.hand) for turn in starts(rl.env("hearts"))}) == len(SEEDS)


def episodes(env, seed):
    rng, seen = Random(seed), []
    for each in (seed, None):
        env.reset(seed=each)
        for agent in env.agent_iter():
            observation, reward, terminated, _, _ = env.last()
            seen.append((agent, observation["observation"].tobytes(), reward))
            env.step(None if terminated else rng.choice(observation["action_mask"].nonzero()[0]))
    return seen


@pytest.mark.parametrize("game", ["eights", "blackjack"], indirect=True)
def test_a_seed_gives_the_same_episodes_whatever_came_before_and_in_a_new_process(game, monkeypatch):
    env = rl.env(game)
    first = episodes(env, 3)
    assert episodes(env, 4) != first and episodes(env, 3) == first
    monkeypatch.setattr(environment, "_openings", {})
    assert episodes(rl.env(game, encoding=env.encoding), 3) == first


def test_only_the_first_seeded_reset_plays_hands(monkeypatch):
    env = rl.env("holdem")
    env.reset(seed=0)
    monkeypatch.setattr(type(env.table.game), "act", None)
    assert len({turn.hand_number for turn in starts(env)}) > 100


def test_when_a_tournament_ends_the_next_episode_is_in_another():
    env, ended = rl.env("holdem", 2, {"top_up": False, "chips": 40, "tournament": "turbo", "level_hands": 5}), 0
    for seed in range(10):
        episodes(env, seed)
        ended += env.table.over
        env.reset()
    assert ended
