"""An agent builds one of a `Legal`'s sets a card at a time, also where an action has several forms."""

from copy import deepcopy
from pathlib import Path
from random import Random
from typing import ClassVar

import pytest

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal, checked
from cutcard_server.games import Game
from cutcard_tools import rl
from cutcard_tools.rl import playing


def env_offering(monkeypatch, *legal, refused=None):
    class Offering(Game, kw_only=True):
        seats: ClassVar[range] = range(1, 2)

        def begin(self, felt, players):
            felt.shuffle()
            self.to_act = 0

        def legal(self, felt):
            return list(legal)

        def act(self, felt, action):
            if action == refused:
                raise IllegalAction("not those")
            self.to_act = None

    monkeypatch.setattr(playing, "SURVEY_TURNS", 10)
    env = rl.env(Offering)
    env.reset()
    return env


def offered(env):
    return [env.encoding.actions[number] for number in env.last()[0]["action_mask"].nonzero()[0]]


def pick(env, *names):
    for name in names:
        env.step(env.encoding.actions.index(name))
    return env


def reachable(env):
    if env.table.game.to_act is None:
        return [env.table.actions[-1][1]]
    assert offered(env) and not any(name.startswith("other") for name in offered(env))
    return [action for name in offered(env) for action in reachable(pick(deepcopy(env), name))]


def sets(text):
    return [cards.split() for cards in text.split(",")]


def test_only_cards_that_lead_to_a_set_are_offered_and_a_set_that_could_grow_needs_a_stop(monkeypatch):
    env = env_offering(monkeypatch, Legal("play", sets=sets("9h 9s, 9c 9h 9s, Kd Ks")), Legal("pass"))
    assert set(offered(env)) == {"pass", "play 9c", "play 9h", "play 9s", "play Kd", "play Ks"}
    assert set(offered(pick(env, "play 9s"))) == {"play 9c", "play 9h"}
    assert set(offered(pick(env, "play 9h"))) == {"play 9c", "play done"}
    seen = dict(zip(env.encoding.features, env.last()[0]["observation"], strict=True))
    assert {name for name in seen if name.startswith("picked") and seen[name]} == {"picked play 9h", "picked play 9s"}
    assert pick(env, "play done").table.actions == [(0, Action("play", cards=["9h", "9s"]))]
    env.reset()
    assert pick(env, "play Ks", "play Kd").table.actions == [(0, Action("play", cards=["Kd", "Ks"]))]


@pytest.mark.parametrize(
    ("legal", "count"),
    [
        ([Legal("play", sets=sets("9h, 9h 9h, 9h 9s"))], 3),
        ([Legal("play", sets=sets(", 9h"))], 2),
        ([Legal("play", sets=sets("9h")), Legal("play", sets=sets("9h 9s, 2c")), Legal("play")], 4),
        ([Legal("play", cards=["9h", "2c"]), Legal("play", cards=["9h", "9s", "9c"], count=2)], 5),
        ([Legal("meld", 1, 2, sets=sets("9h, 9h 9s"), choices=["up", "down"]), Legal("meld", sets=sets("9h"))], 9),
        ([Legal("meld", sets=sets("9h"), choices=["up"]), Legal("meld", 1, 2, sets=sets("9h 9s"), choices=["up"])], 3),
        ([Legal("bid", 5), Legal("bid", 10), Legal("bid", 20, 21), Legal("bid")], 5),
    ],
)
def test_every_action_of_every_form_is_reached_and_no_other(monkeypatch, legal, count):
    found = reachable(env_offering(monkeypatch, *legal))
    for action in found:
        assert any(fits(action, form) for form in legal)
    assert len({(each.amount, *sorted(each.cards or ()), each.choice) for each in found}) == count


def fits(action, form):
    try:
        return checked(action, [form]) == action
    except IllegalAction:
        return False


def test_when_the_game_refuses_an_action_the_agent_picks_again(monkeypatch):
    refused = Action("play", cards=["9h", "9s"])
    env = env_offering(monkeypatch, Legal("play", sets=sets("9h 9s, Kd Ks")), refused=refused)
    before = env.last()[0]
    with pytest.raises(IllegalAction, match="not those"):
        pick(env, "play 9h", "play 9s")
    assert all((env.last()[0][key] == before[key]).all() for key in before)
    assert pick(env, "play Kd", "play Ks").table.actions == [(0, Action("play", cards=["Kd", "Ks"]))]


def test_president_needs_no_spare_action(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples/president")
    from president import President

    monkeypatch.setattr(playing, "SURVEY_TURNS", 200)
    env, rng, names = rl.env(President), Random(0), set()
    for seed in range(5):
        env.reset(seed=seed)
        while env.table.game.to_act is not None:
            legal = env.table.turn().legal
            names.update(allowed := offered(env))
            done = len(env.table.actions)
            for _, action in pick(env, rng.choice(allowed)).table.actions[done:]:
                assert checked(action, legal) == action
    assert "play done" in names and not any(name.startswith("other") for name in names)
