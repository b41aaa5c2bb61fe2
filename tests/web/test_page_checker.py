"""The page's checker and Python's give the same verdict, word for word, on honest and tampered rounds."""

import json
import os
import random
from collections import Counter
from functools import reduce
from itertools import pairwise
from operator import getitem

import msgspec

from cutcard import codecs, commands
from cutcard.fairness.checker import checked_fold
from cutcard.records import Start
from tests.core.test_second_tries import CASES, first_round, spent_shoe
from tests.core.test_tampering import changed, paths
from tests.support.games import AT_ONCE
from tests.support.node import javascript
from tests.support.rounds import Game, random_game
from tests.support.scripted_round import python_verdict

SEEDS = int(os.environ.get("CHECKER_SEEDS", 7))


def rounds_of(record):
    """Each finished round in which a card moved, as the arguments of a check."""
    start, happened = record[0], []
    view = msgspec.convert(start, Start).view
    for entry, following in pairwise(record[1:]):
        if entry["type"] == "proof":
            continue
        happened.append(entry)
        checked_fold(view, codecs.entry(entry))
        if entry["type"] == "gathered":
            if any("steps" in event or "cause" in event for event in happened):
                yield {"start": start, "happened": happened, "proof": following if "shuffles" in following else None}
            start, happened = start | {"seq": entry["seq"], "view": json.loads(msgspec.json.encode(view))}, []


def tampered(round, rng):
    """The round with one value changed, or one item dropped or repeated."""
    event = rng.choice([at for at, each in enumerate(round["happened"]) if "by" in each and "action" not in each])
    within = rng.choice([("happened", event)] * 6 + [("proof",) if round["proof"] else (), ("start", "view")])
    if not within or rng.random() < 0.1:
        happened = round["happened"]
        return round | {
            "happened": happened[:event] + happened[event : event + 1] * rng.choice([0, 2]) + happened[event + 1 :]
        }
    found = list(paths(reduce(getitem, within, round), within))
    path, value = rng.choice(found)
    if isinstance(value, bool):
        value = not value
    elif isinstance(value, int):
        value += rng.choice([-1, 1])
    elif isinstance(value, list) and value:
        at = rng.randrange(len(value))
        value = rng.choice([value[:at] + value[at + 1 :], value[: at + 1] + value[at:], value[::-1]])
    else:  # Another value from a like place: a card for a card, a pile for a pile.
        field = [key for key in path if isinstance(key, str)][-1]
        value = rng.choice([other for way, other in found if len(way) == len(path) and field in way[-2:]] or [value])
    return changed(round, path, value)


async def compare(rounds, changes, seed):
    """How often each status came up, once both checkers have agreed on these rounds and on changes to them."""
    rng, cases = random.Random(seed), [(round, python_verdict(round)) for round in rounds]
    assert all(verdict["status"] != "failed" for _, verdict in cases)
    for round in rounds * changes:
        try:
            if verdict := python_verdict(bent := tampered(round, rng)):
                cases.append((bent, verdict))
        except msgspec.ValidationError:
            continue
    async with javascript() as js:
        code = "return rounds.map(({ start, happened, proof }) => checkRound(start, happened, proof))"
        verdicts = await js(code, rounds=[round for round, _ in cases])
    for number, (verdict, (_, expected)) in enumerate(zip(verdicts, cases, strict=True)):
        assert verdict == expected, f"case {number} of seed {seed}"
    print(statuses := Counter(verdict["status"] for verdict in verdicts))
    return statuses


async def test_both_agree_at_free_tables():
    rounds = []
    for seed in range(SEEDS):
        game = random_game(seed, rounds=2, moves=25)
        for place in (0, max(game.table.members)):
            rounds += rounds_of(await game.record(place))
    practice = Game(0, practice=True)
    practice.do(0, commands.Deal, count=1)
    practice.do(0, commands.Gather)
    rounds += [*rounds_of(await practice.record(0)), *rounds_of(await random_game(1, 2, 0).record(None))]
    statuses = await compare(rounds, 5, SEEDS)
    assert set(statuses) >= {"verified", "uncut", "unchecked", "failed"} and statuses["failed"] > len(rounds), statuses


async def test_both_agree_on_a_real_dealers_second_tries():
    records = [await first_round(steps) for steps, _ in CASES.values()] + [await spent_shoe()]
    assert await compare([next(rounds_of(record)) for record in records], 0, 0) == {"verified": 2, "unchecked": 4}


async def test_both_list_a_card_whose_origin_an_earlier_one_took():
    await compare(list(rounds_of(await random_game(1045, rounds=3, moves=120).record(1))), 0, 0)


async def test_both_agree_on_games(venue):
    rounds = []
    for game, seats in [("holdem", 3), ("blackjack", 2), ("pinochle", 4)]:
        client = await venue.client()
        table = await client.create("ada", game=game, seats=seats, options=AT_ONCE | {"players": seats})
        for _ in range(seats - 1):
            await table.add_bot()
        async for turn in table.turns():
            if table.view.round > 1:
                break
            await table.act(turn.default)
        played = list(rounds_of(json.loads(msgspec.json.encode(await table.record()))))
        rounds += played[:1]
        assert played, game
    assert (await compare(rounds, 2, 0))["verified"] >= 3
