"""The bot `search`, and the refusal of an offered action by a game's `act`, which a search must live with."""

import pickle
from random import Random

import pytest

from cutcard import Pack
from cutcard.errors import BadMessage, IllegalAction
from cutcard.turns import Action, Legal, checked
from cutcard_server.games import CannotSample, LocalTable, find_game
from cutcard_server.search import Search
from cutcard_server.search.candidates import candidates
from tests.support.games import install
from tests.support.laying_game import Laying
from tests.support.party import Party, until
from tests.support.search_games import (
    BEST,
    DEFAULT,
    GAMES,
    QUICK,
    TOO_GREEDY,
    Corridor,
    Doors,
    Greedy,
    GreedyBot,
    Secretive,
    Together,
    Unsampled,
)


def begun(game, seats=2, actions=0):
    (table := LocalTable(game, seats, seed=1)).begin()
    for _ in range(actions):
        table.act(table.turn().default)
    return table


@pytest.mark.parametrize("game", [Doors, Corridor, Together, Greedy])
def test_search_takes_a_plain_win_that_the_house_bot_misses(game):
    table = LocalTable(game, 2, seed=1)
    assert table.play([game.bot, Search(samples=10)])[1] > 0
    assert {(seat, action.action) for seat, action in table.actions} == {(0, QUICK), (1, BEST)}


def test_values_gives_the_mean_winnings_of_each_action_that_is_not_refused_with_the_house_bots_first():
    values = Search(samples=3).values(begun(Greedy).turn())
    assert values == [(Action(QUICK), 0), (Action(DEFAULT), -1), (Action(BEST), 9)]


@pytest.mark.parametrize("name", ["hearts", "spades", "euchre", "ohhell", "gin", "cribbage", "pinochle"])
def test_a_seed_and_a_count_of_samples_repeat_a_search_whatever_the_hidden_cards_are(name):
    turn = begun(name, find_game(name).seats[-1], actions=2).turn()
    found = []
    for each in (turn, pickle.loads(pickle.dumps(turn)), LocalTable.from_turn(turn, seed=1).turn()):
        each.rng = Random(5)
        found.append(Search(samples=2).values(each))
    assert found[0] == found[1] == found[2]
    assert all(checked(action, turn.legal) for action, _ in found[0])


def test_a_search_with_a_budget_of_time_comes_to_an_end():
    assert Search(0.02)(begun(Doors).turn()).action in (QUICK, BEST)


def test_a_search_with_no_time_at_all_plays_as_the_house_bot():
    assert Search(1e-9)(begun(Doors).turn()) == Action(QUICK)


@pytest.mark.parametrize("game", [Unsampled, Secretive])
def test_a_turn_that_cannot_be_sampled_is_played_as_the_house_bot_would(monkeypatch, game):
    monkeypatch.setattr("cutcard_server.engine.sampling.sampler.MOST_GUESSES", 50)
    (table := begun(game)).begin()
    assert Search(samples=10, game=game)(table.turn()) == Action(QUICK)


def test_a_local_game_that_is_not_installed_and_cannot_be_sampled_needs_no_name_for_search():
    assert Search(samples=10)(begun(Unsampled).turn()) == Action(QUICK)


@pytest.mark.parametrize("game", [Laying, GreedyBot])
def test_search_plays_on_when_the_game_refuses_some_of_what_it_offers(game):
    table = LocalTable(game, 2, seed=1)
    for _ in range(5):
        table.play([Search(samples=3)] * 2)
        assert table.game.to_act is None


def test_search_still_takes_a_plain_win_when_the_game_refuses_the_house_bots_action():
    assert Search(samples=10)(begun(GreedyBot).turn()) == Action(BEST)


@pytest.mark.parametrize(
    "budget",
    [
        {"seconds": 0},
        {"seconds": float("nan")},
        {"seconds": float("inf")},
        {"samples": -1},
        {"seconds": 1, "samples": 1},
    ],
)
def test_a_budget_is_one_amount_above_zero(budget):
    with pytest.raises(BadMessage, match="a budget above 0"):
        Search(**budget)


def position(table):
    views = [table.view(seat) for seat in range(2)]
    seen = [(str(view), view.public, view.chips, view.button, view.legal, list(view.history.events)) for view in views]
    return seen, repr(table.game), table.actions, table.winners


@pytest.mark.parametrize("actions", [0, 1, 3])
def test_a_refused_action_changes_nothing_at_a_local_table(actions):
    table, untouched = begun(Greedy, actions=actions), begun(Greedy, actions=actions)
    game, felt = table.game, table.felt
    for _ in range(2):
        with pytest.raises(IllegalAction, match=TOO_GREEDY):
            table.act("grab")
        assert position(table) == position(untouched)
    assert table.game is game and table.felt is felt
    assert LocalTable.from_turn(table.turn(), seed=0).turn().hand == table.turn().hand
    for each in (table, untouched):
        each.act(BEST)
    assert position(table) == position(untouched)
    for each in (table, untouched):
        each.begin()
    assert position(table) == position(untouched)


def test_a_refused_action_changes_neither_a_kept_turn_nor_a_copy():
    table, untouched = begun(Greedy, actions=1), begun(Greedy, actions=1)
    turn, copy, same = table.turn(), table.copy(), untouched.turn()
    with pytest.raises(IllegalAction):
        table.act("grab")
    assert (str(turn), turn.public, turn.chips, turn.history) == (str(same), same.public, same.chips, same.history)
    assert position(copy) == position(untouched)


def test_a_refused_house_bot_plays_the_default_when_a_hand_is_played_out():
    (table := begun(GreedyBot)).play_out(Random(0))
    assert [action.action for _, action in table.actions] == [DEFAULT] * 4


async def dealt(venue, monkeypatch, game, people):
    install(monkeypatch, game, GAMES[game])
    party = await Party.of(venue, people, game, seats=2)
    if people == 1:
        await party.host.ok("bot")
    await party.deal()
    return party


async def test_a_refused_action_changes_nothing_at_a_dealer_and_nobody_hears_of_it(venue, monkeypatch):
    ada, bo = party = await dealt(venue, monkeypatch, "greedy", 2)
    before, heard = [await wire.view() for wire in party], len(bo.events)
    assert TOO_GREEDY in await ada.refused("illegal_action", "act", action="grab")
    assert ([await wire.view() for wire in party], len(bo.events)) == (before, heard)
    state = await party.play(BEST)
    assert (state["public"], state["chips"], state["to_act"]) == ({"grabs": [], "gains": [10, 0]}, [100, 100], 1)
    view = await bo.view()
    assert (len(view["piles"]["hand:0"]), view["piles"]["hand:1"]) == (3, before[1]["piles"]["hand:1"])
    await bo.refused("illegal_action", "act", action="grab")
    await venue.restart()
    await party.resume()
    assert (await party.wires["bo"].view())["piles"] == view["piles"]
    assert (await party.state())["public"] == state["public"]


async def test_a_refused_house_bot_plays_the_default_at_a_dealer(venue, monkeypatch):
    (ada,) = party = await dealt(venue, monkeypatch, "greedybot", 1)
    await ada.ok("start")
    await party.play(BEST)
    state = await until(ada, lambda state: state["to_act"] == 0)
    assert (state["public"], state["chips"]) == ({"grabs": [], "gains": [10, 0]}, [100, 100])
    assert [event["action"] for event in ada.events if event["type"] == "acted"] == [BEST, DEFAULT]


async def test_a_refused_default_is_a_fault_that_calls_the_hand_off(venue, monkeypatch):
    (ada,) = party = await dealt(venue, monkeypatch, "greedydefault", 1)
    await ada.ok("start")
    await party.play(BEST)
    state = await until(ada, lambda state: state.get("stopped"))
    assert (state["to_act"], state["chips"], state["public"]["grabs"]) == (None, [100, 100], [])
    assert "IllegalAction" in state["stopped"]


def test_values_gives_no_numbers_for_a_turn_that_cannot_be_sampled():
    turn = begun("hearts", 4).turn()
    turn.history = None
    with pytest.raises(CannotSample):
        Search(samples=3).values(turn)


def test_a_lone_action_is_tried_beside_many_sets():
    sets = [[card.code] for card in Pack.of().cards]
    for seed in range(10):
        tried = candidates([Legal("play", sets=sets), Legal("pass")], Action("play", cards=sets[0]), Random(seed))
        assert len(tried) == 20 and Action("pass") in tried
