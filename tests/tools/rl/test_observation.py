"""An observation holds only what its seat may know, and a policy gets the same one at a real table."""

from random import Random

import msgspec
import numpy as np
import pytest

from cutcard import Card
from cutcard.errors import BadMessage
from cutcard.view import turn_of
from cutcard_server.engine import facts, visibility
from cutcard_server.games import LocalTable
from cutcard_tools import rl
from cutcard_tools.bots.running import run_bot
from cutcard_tools.rl import environment, playing
from tests.support.game_top import TIME_IS_UP, GameTop
from tests.support.games import AT_ONCE
from tests.support.tabletop import Action


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


def at_random(rng, seen=None):
    def policy(observation):
        if seen is not None:
            seen.append(observation)
        return rng.choice(observation["action_mask"].nonzero()[0])

    return policy


def with_hidden_cards_shuffled(table, seat, rng):
    """A copy in which the cards that the seat cannot see have changed places, those in the deck included."""
    twin = table.copy()
    cards = twin.felt.table
    cards.piles = {name: pile.copy() for name, pile in cards.piles.items()}
    others = [pile for name, pile in cards.piles.items() if name != f"hand:{seat}"]
    places = [(pile, at) for pile in others for at, card in enumerate(pile) if card not in cards.up]
    hidden = [pile[at] for pile, at in places]
    rng.shuffle(hidden)
    for pile, at in places:
        pile[at] = hidden.pop()
    return twin


def check_secrecy(game):
    env, rng = rl.env(game), Random(0)
    env.reset(seed=0)
    for _ in range(80):
        table = env.table
        for seat, agent in enumerate(env.possible_agents):
            before, twin = env.encoding.observe(table.view(seat)), with_hidden_cards_shuffled(table, seat, rng)
            assert same(before, env.encoding.observe(twin.view(seat))), "a hidden card shows"
            if table.game.to_act not in (seat, None):
                assert same(before, env.observe(agent)) and not before["action_mask"].any(), "another's turn shows"
        if env.terminations[env.agent_selection]:
            env.reset()
        else:
            env.step(at_random(rng)(env.last()[0]))


def test_moving_the_cards_that_a_seat_cannot_see_changes_nothing_for_it(game):
    check_secrecy(game)


@pytest.mark.parametrize("game", ["eights"], indirect=True)
@pytest.mark.parametrize("leak", ["pile", "public", "mask"])
def test_that_check_notices_a_leak_through_the(leak, game, monkeypatch):
    monkeypatch.setattr(environment, "_layouts", {})
    monkeypatch.setattr(playing, "SURVEY_TURNS", 100)
    if leak == "pile":
        monkeypatch.setattr(visibility, "sees", lambda viewer, pile, up: pile != "deck")
    elif leak == "public":
        public = lambda game, felt: {"first": [card.code for card in felt.cards("hand:0")[:1]]}  # noqa: E731
        monkeypatch.setattr("crazy_eights.CrazyEights.public", public)
    else:
        monkeypatch.setattr(rl.CardEnv, "observe", lambda env, agent: env.encoding.observe(env.table.turn()))
    with pytest.raises(AssertionError, match="another's turn shows" if leak == "mask" else "a hidden card shows"):
        check_secrecy(game)


class TableOf(GameTop):
    """The server's own table, with the seats and options of an environment."""

    def __init__(self, env):
        self._env = env
        super().__init__(0, env.table.name)
        for _ in env.possible_agents[1:]:
            self.act(Action(None, {"type": "join"}))

    def _create(self):
        seats = len(self._env.possible_agents)
        return {"type": "create", "name": "ada", "game": self.game, "seats": seats, "options": {"top_up": True}}


def test_at_the_servers_table_a_policy_sees_what_it_saw_in_training(game):
    env, rng = rl.env(game), Random(0)
    top, encoding, compared = TableOf(env), rl.Encoding.from_json(env.encoding.to_json()), 0
    while compared < 80:
        if top.table.play.to_act is None:
            for fact in top.act(TIME_IS_UP):
                if isinstance(fact, facts.Shuffled):
                    env.table.felt.stacked = [Card.parse(top.table.codes[card]) for card in fact.deck]
            env.reset()
        seat, seen, picks = env.table.game.to_act, [], Random(compared)
        action = encoding.bot(at_random(picks, seen))(turn_of(visibility.view(top.table, seat), seat, rng))
        for fact in top.act(Action(seat, {"type": "act"} | msgspec.to_builtins(action))):
            if isinstance(fact, facts.Shuffled):
                env.table.felt.stacked = [Card.parse(top.table.codes[card]) for card in fact.deck]
        picks = Random(compared)
        for observation in seen:
            assert same(observation, env.last()[0])
            env.step(at_random(picks)(observation))
            compared += 1


async def test_a_policy_trained_heads_up_plays_over_a_socket_at_a_larger_table(venue):
    env, seen, faults = rl.env("holdem", 2), [], []
    (table,) = await venue.tables(1, game="holdem", seats=6, options=AT_ONCE | {"hands": 5, "players": 3})
    await table.add_bot()
    await table.add_bot()
    await run_bot(table, env.encoding.bot(at_random(Random(0), seen)), faults.append)
    assert seen and not faults and all(env.observation_space("player_0").contains(each) for each in seen)


@pytest.mark.parametrize("game", ["eights"], indirect=True)
@pytest.mark.parametrize(("name", "seats", "cause"), [("eights", 3, "for 2 seats"), ("holdem", 2, "for 'eights'")])
def test_a_policy_refuses_a_table_that_its_features_do_not_fit(game, name, seats, cause):
    table = LocalTable(name, seats)
    table.begin()
    with pytest.raises(BadMessage, match=cause):
        rl.env(game).encoding.bot(at_random(Random(0)))(table.turn())


def test_an_encoding_that_is_damaged_or_out_of_date_says_so():
    text = rl.env("holdem").encoding.to_json()
    with pytest.raises(BadMessage, match="not what Encoding"):
        rl.Encoding.from_json(text[:-9])
    with pytest.raises(BadMessage, match="train again"):
        rl.Encoding.from_json(text.replace("pot odds", "luck"))
