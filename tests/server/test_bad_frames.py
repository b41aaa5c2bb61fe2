"""A frame that is no command gets an error that names the cause, and the connection goes on."""

import json

import msgpack
import pytest
from websockets.frames import Frame, Opcode

BAD_MAPS = [
    ({}, "type"),
    ({"type": 5}, "type"),
    ({"type": "dael"}, "did you mean deal"),
    ({"type": "act", "action": "bid", "data": {"a": {"b": 1}}}, "data"),
    ({"type": "deal", "cuont": 5}, "cuont"),
    ({"type": "deal", "count": "5"}, "count"),
    ({"type": "deal", "count": True}, "count"),
    ({"type": "deal", "count": 5.5}, "count"),
    ({"type": "deal", "count": 2**63}, "count"),
    ({"type": "deal", "count": 1, "face": "sideways"}, "up or down"),
    ({"type": "move", "to": "discard", "count": 1}, "from"),
    ({"type": "create"}, "name"),
    ({"type": "create", "name": "ada", "seats": 13}, "seats"),
    ({"type": "create", "name": "ada", "new_token": "short"}, "new_token"),
    ({"type": "say", "text": [[[[[[[[[[]]]]]]]]]]}, "nesting"),
    ({"type": "look", "x" * 9000 + "\x1b[2J": 1}, "xxx"),
    ({"type": "\x1b[2J\n" * 900}, "unknown command"),
]


@pytest.mark.parametrize("codec", ["json", "msgpack"])
async def test_a_wrong_map_is_refused_with_its_id_and_the_cause(venue, codec):
    wire = await venue.wire(codec)
    for id, (message, cause) in enumerate(BAD_MAPS):
        await wire.socket.send((json.dumps if codec == "json" else msgpack.packb)(message | {"id": id}))
        reply = await wire.reply()
        assert (reply["code"], reply["id"]) == ("bad_message", id), message
        assert cause in reply["message"]
        assert reply["message"].isprintable() and len(reply["message"]) < 400
    await wire.ok("create", name="ada")


@pytest.mark.parametrize(
    ("codec", "frames"),
    [
        (
            "json",
            [
                ("deal 5", "not valid json"),
                ("", "not valid json"),
                ("[1]", "one map"),
                ('{"type":"look"} x', "not valid json"),
                ('{"type":"create","name":"\\ud800x"}', "not valid json"),
                ('{"type":"look","id":"one"}', "id"),
                ("[" * 30_000 + "]" * 30_000, "nesting"),
                (b"\x80", "text frames"),
            ],
        ),
        (
            "msgpack",
            [
                (b"\xc1\xff\x00", "not valid msgpack"),
                (b"\x05", "one map"),
                (b"\xdc\xff\xff" * 300, "not valid msgpack"),
                (b"\x91" * 60_000 + b"\x90", "nesting"),
                (b"\x81\xa4type\xa2\xff\xfe", "not valid msgpack"),
                (b"\x81\x90\x01", "type"),
                ('{"type":"look"}', "binary frames"),
            ],
        ),
    ],
)
async def test_garbage_is_refused_with_the_cause(venue, codec, frames):
    wire = await venue.wire(codec)
    for frame, cause in frames:
        await wire.socket.send(frame)
        reply = await wire.reply()
        assert reply["code"] == "bad_message" and cause in reply["message"], (frame[:40], reply)
    await wire.ok("create", name="ada")


async def test_a_table_command_before_joining_says_what_to_do(venue):
    wire = await venue.wire()
    assert "create or join" in await wire.refused("not_seated", "deal", count=1)
    await wire.ok("create", name="ada")
    await wire.ok("deal", count=1)


async def test_without_a_subprotocol_each_frame_is_answered_in_its_own_kind(venue):
    wire = await venue.wire(None)
    await wire.socket.send(msgpack.packb({"type": "tables"}))
    await wire.socket.send('{"type": "tables"}')
    assert msgpack.unpackb(await wire.socket.recv()) == {"type": "ok", "tables": []}
    assert await wire.socket.recv() == '{"type":"ok","tables":[]}'


async def test_a_message_in_fragments_is_one_command(venue):
    wire = await venue.wire()
    await wire.socket.send(["", '{"type":"create",', "", '"name":"zoë"}'])
    assert (await wire.reply())["view"]["people"][0]["name"] == "zoë"


@pytest.mark.parametrize("fragments", [1, 70])
async def test_a_message_past_the_size_limit_closes_with_its_name(venue, fragments):
    wire = await venue.wire()
    pieces = [
        Frame(Opcode.CONT if n else Opcode.TEXT, b" " * (70_000 // fragments), fin=False) for n in range(fragments)
    ]
    wire.socket.transport.write(b"".join(piece.serialize(mask=True) for piece in pieces))
    assert await wire.closed() == (1009, "the limit frame_bytes is 65536")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (Frame(Opcode.TEXT, b"\xff\xfe").serialize(mask=True), 1007),
        (Frame(Opcode.TEXT, b"{}").serialize(mask=False), 1002),
    ],
    ids=["not UTF-8", "unmasked"],
)
async def test_a_frame_that_breaks_the_websocket_rules_closes_and_keeps_the_seat(venue, data, code):
    (wire,) = await venue.seated(1)
    wire.socket.transport.write(data)
    assert (await wire.closed())[0] == code
    assert (await (await venue.wire()).ok("join", token=wire.token))["seat"] == 0
