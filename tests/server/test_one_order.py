"""Everyone at a table sees one order of events, whoever sends what when, and in whichever codec."""

import asyncio

from tests.support.folding import fold_plainly
from tests.support.spelling import unchanged_by


async def test_moves_sent_at_one_instant_all_apply_in_one_order(venue):
    wires = await venue.seated(4)
    start = (await wires[0].ok("shuffle"))["seq"]

    async def turn_up_ten(wire):
        for id in range(1, 11):
            await wire.send("move", id=id, source="deck", to="board", count=1, face="up")
            await asyncio.sleep(0)
        return [await wire.reply() for _ in range(10)]

    replies = await asyncio.gather(*map(turn_up_ten, wires))
    board = (await wires[0].pile("board"))[::-1]
    assert len(set(board)) == 40
    for wire, own in zip(wires, replies, strict=True):
        await wire.ok("look")
        assert wire.events[-40:] == wires[0].events[-40:]
        assert [reply["id"] for reply in own] == list(range(1, 11))
        for reply in own:
            event = wire.events[-40:][reply["seq"] - start - 1]
            assert (event["seq"], event["by"]) == (reply["seq"], wire.seat)
            assert reply["cards"] == [board[reply["seq"] - start - 1]]
            assert wire.frames.index(event) < wire.frames.index(reply)


async def test_of_two_who_reach_for_a_card_one_gets_it(venue):
    wires = await venue.seated(2, practice=True)
    seq = (await wires[0].ok("deal", count=3, to=["board"], face="up"))["seq"]
    for which, code in (({"count": 1, "if_seq": seq}, "conflict"), ({"cards": ["2c"]}, "no_such_card")):
        grabs = [wire.ask("move", source="board", to=f"hand:{wire.seat}", **which) for wire in wires]
        assert {reply.get("code") for reply in await asyncio.gather(*grabs)} == {None, code}
    assert await wires[0].pile("board") == ["3c"]


async def test_every_command_at_a_table_needs_a_place_and_heeds_if_seq(venue):
    ada, _ = await venue.seated(2)
    stranger = await venue.wire()
    for type, fields in [
        ("cut", {"root": (await ada.view())["root"], "cut": "0" * 32}),
        ("deal", {"count": 1}),
        ("move", {"source": "deck", "to": "muck", "count": 1}),
        *[(type, {}) for type in ("undo", "look", "shuffle", "gather", "button")],
        ("note", {"key": "bid", "value": 1}),
        ("say", {"text": "hello"}),
        ("kick", {"seat": 1}),
        ("leave", {}),
    ]:
        await stranger.refused("not_seated", type, **fields)
        seq = (await ada.ok("look"))["seq"]
        for wrong in (seq - 1, seq + 1):
            await unchanged_by(ada, "conflict", type, if_seq=wrong, **fields)
        await ada.ok(type, if_seq=seq, **fields)


async def test_a_json_client_and_a_msgpack_client_play_at_one_table(venue):
    ada, bo = await venue.wire("json"), await venue.wire("msgpack")
    await ada.ok("create", name="åda", jokers=2)
    await bo.ok("join", table=ada.table, name="бо")
    views = {wire: await wire.view() for wire in (ada, bo)}
    await ada.ok("deal", count=27)
    for wire in (ada, bo):
        await wire.ok("move", source=f"hand:{wire.seat}", to="board", face="up", cards=await wire.hand())
        await wire.ok("note", key=f"♠ {wire.seat}", value=1.5)
    for wire, view in views.items():
        now = await wire.view()
        for event in wire.events[-6:]:
            fold_plainly(view, event)
        assert view == now
    assert views[ada] == views[bo]
    assert len(set(views[bo]["piles"]["board"])) == 54
