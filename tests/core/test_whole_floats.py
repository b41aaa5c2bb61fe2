"""JSON Schema counts 2.0 as an integer, and some languages write every number so."""

import json

import msgpack
import pytest

from cutcard.codecs import JSON, MSGPACK, Unreadable


@pytest.fixture(params=["json", "msgpack"])
def read(request):
    if request.param == "json":
        return lambda **message: JSON.command(json.dumps(message).encode(), 8)
    return lambda **message: MSGPACK.command(msgpack.packb(message), 8)


def as_floats(value):
    if isinstance(value, dict):
        return {key: as_floats(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_floats(inner) for inner in value]
    return float(value) if type(value) is int else value


@pytest.mark.parametrize(
    "message",
    [
        {"type": "create", "name": "ada", "seats": 4, "pack": 36, "decks": 2, "jokers": 1, "seed": -(2**53 - 1)},
        {"type": "create", "name": "ada", "game": "holdem", "options": {"chips": 500, "pause_s": 0.5, "top_up": True}},
        {"type": "join", "seat": 0, "after": 7},
        {"type": "record", "after": 7},
        {"type": "deal", "id": 3, "if_seq": 0, "count": 2, "packet": 1},
        {"type": "move", "from": "deck", "to": "muck", "keep": 0, "count": 1},
        {"type": "say", "text": "2.0", "to": list(range(64))},
        {"type": "kick", "seat": 1, "watcher": 100},
        {"type": "act", "action": "raise", "amount": 40, "turn": 9},
        {"type": "button", "seat": 1},
        {"type": "bot", "seat": 1},
    ],
)
def test_both_spellings_are_one_command(read, message):
    assert MSGPACK.encode(read(**as_floats(message))) == MSGPACK.encode(read(**message))


def test_note_values_and_data_keep_their_type(read):
    assert repr(read(type="note", id=1.0, key="score", value=2.0).value) == "2.0"
    act = read(type="act", action="bid", amount=2.0, data={"a": 2.0, "b": [2.0, 2]})
    assert repr((act.amount, act.data)) == "(2, {'a': 2.0, 'b': [2.0, 2]})"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "deal", "count": 2.5}, "field count takes a whole number below 2^53, not 2.5"),
        ({"type": "deal", "count": 2.0**53}, "field count takes a whole number below 2^53"),
        ({"type": "create", "name": "ada", "pack": 1e300}, "field pack takes a whole number below 2^53"),
        ({"type": "deal", "count": 0.0}, "field count: Expected int >= 1"),
        ({"type": "deal", "count": "2"}, "got str"),
        ({"type": "deal", "count": 2.0, "all": 1.0}, "field all: Expected bool, got float"),
        ({"type": "deal", "count": 2.0, "cuont": 1}, "did you mean count"),
        ({"type": "say", "text": "hi", "to": [1.0, 1.5]}, "field to[1]: Expected int, got float"),
        ({"type": "say", "text": "hi", "to": [1.0] * 5000}, "field to"),
        ({"type": "dael"}, "did you mean deal"),
    ],
)
def test_anything_else_is_refused_with_its_id_and_the_cause(read, fields, cause):
    with pytest.raises(Unreadable) as caught:
        read(id=7.0, **fields)
    assert cause in caught.value.message and repr(caught.value.id) == "7"


@pytest.mark.parametrize("value", ["nan", "inf"])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(Unreadable, match=f"not {value}"):
        MSGPACK.command(msgpack.packb({"type": "deal", "count": float(value)}), 8)


async def test_a_retry_in_the_other_spelling_happens_once(venue):
    (wire,) = await venue.seated(1)
    assert await wire.ok("deal", id=1.0, count=2.0) == await wire.ok("deal", id=1, count=2)
    assert len(await wire.hand()) == 2
    await (await venue.wire()).ok("create", name="bo", game="holdem", options={"chips": 500.0, "clock_s": 30.0})
