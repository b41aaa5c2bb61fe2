"""Two turns that differ in what a seat is told never give one observation, and a saved encoding keeps its meaning."""

import gzip
import json
from copy import deepcopy
from itertools import combinations, islice
from pathlib import Path
from random import Random
from zlib import crc32

import msgspec
import pytest
from msgspec.structs import replace

from cutcard import Hand
from cutcard.turns import Action, Legal, Turn, random_bot
from cutcard.view import SeenPiles
from cutcard_server.games import LocalTable
from cutcard_tools import rl
from cutcard_tools.rl import reading

SAVED = json.loads(gzip.decompress(Path(__file__).with_name("saved_encodings.json.gz").read_bytes()))
"""Made by the code at commit 3250db0: encodings, and turns with each step's pick and the CRC of its arrays."""


def seen(encoding, turn):
    return encoding.observe(turn)["observation"].tobytes()


def piles_of(turn):
    return {name: [card and card.code for card in turn.pile(name)] for name in turn.pile_names}


def with_piles(turn, piles):
    return replace(turn, pile=SeenPiles(piles), pile_names=list(piles))


def turns_of(env, seed=0):
    table = LocalTable(env.table.name, len(env.possible_agents), {"top_up": True}, seed=seed)
    while True:
        if table.game.to_act is None:
            table.begin()
            continue
        yield (turn := table.turn())
        table.act(turn.rng.choice([random_bot, table.game.bot])(table.turn()))


def swaps(items, rng):
    pairs = [(one, other) for one, other in combinations(range(len(items)), 2) if items[one] != items[other]]
    for one, other in rng.sample(pairs, min(3, len(pairs))):
        swapped = items.copy()
        swapped[one], swapped[other] = items[other], items[one]
        yield swapped


def changed(value, rng):
    """Values that differ from this one in one small way."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: other} for other in changed(item, rng))
    elif isinstance(value, list):
        yield from swaps(value, rng)
        yield [*value, None]
        for index, item in enumerate(value):
            yield from ([*value[:index], other, *value[index + 1 :]] for other in changed(item, rng))
    elif value is None:
        yield from (0, "never met")
    else:
        yield from (None, value + "?" if isinstance(value, str) else value + 1)


def test_any_small_change_to_a_turn_changes_its_observation(game):
    env, rng = rl.env(game), Random(0)
    for turn in islice(turns_of(env, 7), 5, 250, 23):
        piles = piles_of(turn)
        others = [
            with_piles(turn, piles | {name: swapped})
            for name, cards in piles.items()
            if not name.startswith("hand:")
            for swapped in swaps(cards, rng)
        ]
        if not env.encoding.layout.own_features:  # Poker's leave out what follows from the betting, tested below.
            others += [replace(turn, public=public) for public in changed(turn.public, rng)]
            others += [with_piles(turn, piles | {"never met": [code]}) for code in ("As", "Ks")]
            others += [replace(turn, public=turn.public | {"never met": 0}), replace(turn, chips=[7] * len(turn.chips))]
        before = seen(env.encoding, turn)
        for other in others:
            assert seen(env.encoding, other) != before, (other.public, piles_of(other))


def test_most_turns_need_no_spare_feature(game):
    env = rl.env(game)
    spare = [place for place, name in enumerate(env.encoding.features) if name.startswith("other ")]
    needed = [env.encoding.observe(turn)["observation"][spare].any() for turn in islice(turns_of(env, 8), 400)]
    assert sum(needed) < 160  # One rare meld at pinochle lasts for 48 turns.


@pytest.mark.parametrize(("name", "seats"), [("holdem", 2), ("holdem", 4), ("omaha", 2)])
def test_at_poker_each_course_of_the_betting_has_its_own_observation(name, seats):
    encoding, rng, courses = rl.env(name, seats).encoding, Random(0), {}
    dealt = LocalTable(name, seats, seed=0)
    dealt.begin()
    for _ in range(120 // seats):
        table = dealt.copy()
        while table.game.to_act is not None:
            turn = table.turn()
            assert courses.setdefault(seen(encoding, turn), turn.public["actions"]) == turn.public["actions"]
            legal = rng.choice([each for each in turn.legal if each.action != "fold" or rng.random() < 0.2])
            table.act(Action(legal.action, legal.min and min(legal.min + rng.choice([0, 10]), legal.max or legal.min)))


def test_cribbages_count_is_seen_in_its_order():
    env = rl.env("cribbage")
    turn = with_piles(next(turns_of(env)), {"count": ["Ac", "9d", "6h", "2s", "4c"]})
    values = dict(zip(env.encoding.features, env.encoding.observe(turn)["observation"], strict=True))
    places = [values[f"count place of {code}"] / values["count place of Ac"] for code in ["9d", "6h", "2s", "4c", "3d"]]
    assert places == pytest.approx([2, 3, 4, 5, 0])
    assert seen(env.encoding, turn) != seen(env.encoding, with_piles(turn, {"count": ["Ac", "2s", "6h", "9d", "4c"]}))


def test_a_long_or_deep_value_is_seen_to_its_end_and_stays_within_the_space():
    env = rl.env("cribbage")
    turn, found = next(turns_of(env)), set()
    for last in (1, 2):
        for value in ([0] * 40 + [last], [[[[[[[[last]]]]]]]], ["As"] * (2000 + last), [1e300] * 100 + [last]):
            observation = env.encoding.observe(replace(turn, public=turn.public | {"starter": value}))
            assert env.observation_space("player_0").contains(observation)
            found.add(observation["observation"].tobytes())
    assert len(found) == 8


def test_an_observation_does_not_depend_on_those_before_it(monkeypatch):
    env = rl.env("hearts")
    turns = list(islice(turns_of(env), 70))
    forwards = [seen(env.encoding, turn) for turn in turns]
    monkeypatch.setattr(reading, "MOST_REMEMBERED", 5)
    fresh = deepcopy(env.encoding)
    assert [seen(fresh, turn) for turn in reversed(turns)] == forwards[::-1]


@pytest.mark.parametrize("name", SAVED)
def test_an_encoding_saved_by_an_earlier_release_gives_the_observations_and_actions_that_it_gave(name):
    encoding = rl.Encoding.from_json(SAVED[name]["encoding"])
    for saved in SAVED[name]["turns"]:
        pile, steps = SeenPiles(saved["piles"]), iter(saved["steps"])
        turn = Turn(
            game=name,
            hand=Hand(pile(f"hand:{saved['seat']}")),
            legal=msgspec.convert(saved["legal"], list[Legal]),
            default=Action(""),
            pile=pile,
            pile_names=list(saved["piles"]),
            rng=Random(0),
            **{key: saved[key] for key in ("seat", "public", "chips", "button", "options")},
        )

        def policy(observation, steps=steps):
            crc, pick = next(steps)
            assert crc32(observation["observation"].tobytes() + observation["action_mask"].tobytes()) == crc
            return pick

        assert encoding.bot(policy)(turn) == msgspec.convert(saved["action"], Action)
