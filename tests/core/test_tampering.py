"""One change to an honest record makes it fail, and no change makes the checker raise."""

import json
import random

import msgspec
import pytest

from cutcard.commands import Deal, Gather, Move, Shuffle
from cutcard.fairness.cut_rules import OTHER_DECK
from tests.support import outside_checker as outside
from tests.support.rounds import Game, judged, random_game

SEED = 4
PACK = [rank + suit for rank in "TJQKA" for suit in "hs"]


@pytest.fixture
async def record():
    """Seat 0's two rounds, with a restore, an undo and a shown card. Each shuffle gives it a card."""
    game = Game(SEED, seats=2, pack=PACK)

    def do(*command, **fields):
        game.cut()
        game.do(*command, **fields)

    def first_of(seat):
        return [game.table.codes[game.table.piles[f"hand:{seat}"][0]]]

    do(0, Deal, count=2)
    do(0, Move, source="hand:0", to="deck", cards=first_of(0), shuffle=True)
    do(0, Move, source="deck", to="hand:0", count=2)
    game.cut()
    game.undo()
    do(0, Deal, count=2, to=["board"], face="up")
    do(1, Move, source="hand:1", to="hand:1", cards=first_of(1), face="up")
    do(0, Shuffle, gather=True)
    do(0, Deal, count=3)
    do(0, Gather)
    entries = await game.record(0)
    assert [each.status for each in judged(entries)] == ["verified"] * 2 and len(outside.check(entries)) == 2
    return entries


def paths(value, path=()):
    """Yield the path to every nested value, with that value."""
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield (*path, key), each
        yield from paths(each, (*path, key))


def changed(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = changed(value[path[0]], path[1:], new)
    return copy


def fails(entries):
    return not all(verdict.ok for verdict in judged(entries))


def both_reject(entries, what):
    assert fails(entries), what
    with pytest.raises(outside.Rejected):
        outside.check(entries)


def test_a_line_dropped_repeated_or_swapped_fails(record):
    for line in range(len(record)):
        before, this, after = record[:line], record[line : line + 1], record[line + 1 :]
        both_reject(before + after, f"line {line} dropped")
        both_reject(before + this + this + after, f"line {line} repeated")
        if after:
            both_reject(before + after[:1] + this + after[1:], f"line {line} swapped")
        assert fails(before), f"cut short at line {line}"


def test_a_record_that_ends_at_another_seq_fails(record):
    assert fails(changed(record, (len(record) - 1, "seq"), record[-1]["seq"] + 1))


def test_a_proof_of_another_gather_fails(record):
    assert fails(changed(record, (len(record) - 2, "seq"), 1))


def test_a_flipped_hex_digit_fails(record):
    rng = random.Random(SEED)
    digests = [(path, text) for path, text in paths(record) if isinstance(text, str) and len(text) in (32, 64)]
    unused = [path for path, _ in digests if path[-1] == "next_root"][-1]
    assert len(digests) > 70
    for path, text in digests:
        at = rng.randrange(len(text))
        if path != unused:
            flipped = f"{text[:at]}{int(text[at], 16) ^ 1:x}{text[at + 1 :]}"
            both_reject(changed(record, path, flipped), f"seed {SEED}: {path}")


def test_a_changed_card_fails(record):
    cards = [(path, card) for path, card in paths(record) if card in PACK]
    assert {path[-2] for path, _ in cards} == {"cards", "was"}
    for path, card in cards:
        for shift in (1, 4, 7):
            bent = changed(record, path, PACK[PACK.index(card) - shift])
            if "call" in path:  # Players may move cards while a shuffle waits, so this is only a doubt.
                assert OTHER_DECK in judged(bent)[0].reasons and outside.check(bent)[0].unfixed
            else:
                both_reject(bent, f"{path} by {shift}")


def test_a_dropped_or_renumbered_opening_fails(record):
    for path, openings in paths(record):
        for at, opening in enumerate(openings if path[-1] == "openings" else ()):
            both_reject(changed(record, path, openings[:at] + openings[at + 1 :]), f"{path} without {at}")
            both_reject(changed(record, (*path, at, "index"), opening["index"] ^ 1), f"{path} index {at}")


ABSURD = {
    int: [-1, 0, 1, 2, 99, 256, 65536, 2**53, -(2**63), None],
    str: ["", "deck", "muck", "hand:0", "hand:x", "zz", "As", "X1", "é" * 64, "0" * 64, "start", "undone", "new", None],
    list: [[], [None], [0, 0], [-1], ["deck"], [None] * 2000, None],
    dict: [{}, {"deck": []}, {"deck": ["As"] * 10}],
    bool: [True, False],
    type(None): ["As", "", "nonsense", 5, []],
}


async def test_no_record_however_absurd_makes_the_checker_raise():
    rng, readable = random.Random(SEED), 0
    for seed in range(4, 7):
        record = await random_game(seed, rounds=1, moves=25).record(0)
        places = [(path, value) for path, value in paths(record) if "hashes" not in path[:-1]]
        for path, value in rng.choices(places, k=300):
            absurd = changed(record, path, rng.choice(ABSURD[type(value)]))
            try:
                assert all(str(verdict) for verdict in judged(absurd))
            except msgspec.ValidationError:  # No entry at all: reading it fails, before any checking.
                continue
            except Exception as error:
                raise AssertionError(f"seed {seed}, {path}: {json.dumps(absurd[path[0]])[:500]}") from error
            readable += 1
    assert readable > 500
