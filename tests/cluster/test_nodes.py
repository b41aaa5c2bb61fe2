"""Nodes on one real PostgreSQL: a client reaches any table through any of them, and cannot tell."""

import asyncio

import pytest

import cutcard_client
from tests.support.games import AT_ONCE, play_out
from tests.support.http import fetch, metrics
from tests.support.postgres import query


async def tables_in_memory(nodes):
    return [(await metrics(node.port))["cutcard_tables",] for node in nodes]


async def test_three_seats_on_three_nodes_play_one_checkable_game(open_nodes):
    nodes = await open_nodes()
    options = AT_ONCE | {"hands": 3, "players": 3, "pause_s": 0.1}
    host = await (await nodes[0].client()).create("ada", game="holdem", options=options, listed=True)
    second, third = await nodes[1].client(codec="json"), await nodes[2].client()
    assert [listing.table for listing in await third.tables()] == [host.code]
    tables = [host, await second.join(host.code), await third.join()]
    await asyncio.gather(*(play_out(table, lambda turn: turn.default) for table in tables))
    for table in tables:
        assert await table.look() == table.view and [verdict.ok for verdict in await table.verify()] == [True] * 2
    assert await tables_in_memory(nodes) == [1, 0, 0]


async def test_one_connection_goes_from_node_to_node_and_its_replies_keep_their_order(open_nodes):
    here, *others = await open_nodes()
    hosts = [(await node.seated(1, seats=3))[0] for node in (*others, here)]
    wire, sent = await here.wire(), []
    for host, other in zip(hosts * 2, hosts[1:] + hosts * 2, strict=False):
        sent += [
            ("not_seated", "look", {}),
            ("ok", "join", {"table": host.table}),
            ("ok", "move", {"source": "deck", "to": "hand:1", "count": 1}),
            ("ok", "tables", {}),
            ("bad_message", "dael", {}),
            ("not_allowed", "join", {"table": other.table}),
            ("not_allowed", "create", {"name": "bo"}),
            ("ok", "record", {"table": other.table, "token": other.token}),
            ("ok", "record", {}),
            ("ok", "say", {"text": "goodbye"}),
            ("ok", "leave", {}),
            ("no_such_table", "join", {"table": "2222\x00222"}),
        ]
    for id, (_, type, fields) in enumerate(sent):
        await wire.send(type, id=id, **fields)
    replies = [await wire.reply() for _ in sent]
    assert [(reply["id"], reply.get("code", "ok")) for reply in replies] == [
        (id, each[0]) for id, each in enumerate(sent)
    ]
    assert [len(await host.pile("muck")) for host in hosts] == [2, 2, 2]


async def test_a_repeat_a_takeover_and_presence_cross_nodes(open_nodes):
    owner, one, two = await open_nodes()
    (host,), first, second = await owner.seated(1), await one.wire(), await two.wire()
    await first.ok("join", table=host.table, new_token="x" * 22)
    drawn = await first.ok("move", id=1, source="deck", to="hand:1", count=1)
    assert (await second.ok("join", new_token="x" * 22))["last_id"] == 1
    assert (await first.closed())[0] == 4000
    assert await second.ok("move", id=1, source="deck", to="hand:1", count=1) == drawn
    second.drop()
    assert (await host.wait_for("went_away"))["place"] == 1


async def test_limits_hold_the_real_client_behind_a_relay(open_nodes):
    limits = {"commands_per_s": 1, "command_burst": 5, "failed_joins_per_min": 1}
    owner, relay = await open_nodes(2, limits, proxies=["127.0.0.1"])
    (host,) = await owner.seated(1, seats=4)
    guesser, neighbour = [await relay.wire(additional_headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in (1, 2)]
    direct = await owner.wire(additional_headers={"X-Forwarded-For": "192.0.2.1"})
    await direct.refused("no_such_table", "join", table="22222222")
    await guesser.refused("rate_limited", "join", table=host.table)
    await neighbour.ok("join", table=host.table)
    assert "rate_limited" in [(await neighbour.ask("look")).get("code") for _ in range(12)]


async def test_a_stopping_node_hands_its_tables_over_at_once(open_nodes):
    owner, other = await open_nodes(2, lease_s=600)
    (host,) = await owner.tables(1)
    guest = await (await other.client(reconnect_s=20)).join(host.code)
    first = await guest.draw()
    await owner.stop()
    assert first + await guest.draw() == guest.hand
    assert await tables_in_memory([other]) == [1]


async def test_an_idle_table_goes_to_whichever_node_wants_it_next(open_nodes):
    nodes = await open_nodes(2, {"idle_s": 0.05})
    (host,) = await nodes[0].seated(1)
    host.drop()
    while await tables_in_memory(nodes) != [0, 0]:
        await asyncio.sleep(0.02)
    async with cutcard_client.connect(nodes[1].url) as client:
        await (await client.join(token=host.token)).draw()
        assert await tables_in_memory(nodes) == [0, 1]


async def test_while_the_database_is_away_commands_are_refused_and_then_play_resumes(open_nodes, postgres):
    owner, relay = await open_nodes(2, lease_s=60)
    (host,), guest = await owner.seated(1), await relay.wire()
    await guest.ok("join", table=host.table)
    await asyncio.to_thread(postgres.stop)
    try:
        for wire in (host, guest):
            await wire.refused("unavailable", "move", source="deck", to="discard", count=1)
        assert [(await fetch(owner.port, path))[0] for path in ("/readyz", "/healthz")] == [503, 200]
    finally:
        await asyncio.to_thread(postgres.start)
    while (await fetch(owner.port, "/readyz"))[0] != 200:
        await asyncio.sleep(0.02)
    await guest.ok("move", source="deck", to="discard", count=1)
    assert len(await host.pile("discard")) == 1


async def test_a_quick_join_looks_past_a_node_whose_table_has_no_room_for_it(open_nodes):
    here, *others = await open_nodes()
    hosts = [(await node.seated(1, listed=True))[0] for node in (here, *others)]
    crowd = [await here.wire() for _ in range(4)]
    assert "no listed table" in await crowd[0].refused("no_such_table", "join", seat=0)
    for wire in crowd:
        await wire.send("join")
        await wire.send("look")
    replies = [(await wire.reply(), await wire.reply()) for wire in crowd]
    assert sorted(joined.get("table") or joined["code"] for joined, _ in replies) == sorted(
        ["no_such_table", *(host.table for host in hosts)]
    )
    assert all(joined["type"] == looked["type"] for joined, looked in replies)


async def test_any_node_deletes_an_old_table_unless_people_sit_at_it_elsewhere(open_nodes, database):
    (sweeper,), (gone, busy) = await open_nodes(1, {"idle_s": 0.05}), await open_nodes(2)
    (left,), (sitting,) = await gone.seated(1), await busy.seated(1)
    await gone.stop()
    await query(database, "UPDATE cutcard.tables SET touched = 0")
    async with asyncio.timeout(20):
        while (
            codes := await query(database, "SELECT code FROM cutcard.entries UNION SELECT code FROM cutcard.owners")
        )[1:]:
            await asyncio.sleep(0.02)
    assert codes == [(sitting.table,)]
    await (await sweeper.wire()).refused("no_such_table", "join", table=left.table)
    await sitting.ok("deal", count=1)


@pytest.mark.slow
async def test_the_seat_to_act_has_its_whole_clock_after_a_takeover_and_then_it_runs_out(open_nodes):
    owner, other = await open_nodes(2)
    wires = await owner.seated(2, game="holdem", options=AT_ONCE | {"players": 2, "clock_s": 1})
    while (await wires[0].wait_for("state_changed"))["state"].get("to_act") is None:
        pass
    await owner.stop()
    began, back = asyncio.get_running_loop().time(), [await other.wire() for _ in wires]
    replies = [await wire.ok("join", token=old.token) for wire, old in zip(back, wires, strict=True)]
    acted = await back[0].wait_for("acted")
    assert asyncio.get_running_loop().time() - began > 0.99
    assert (acted["by"], acted["auto"]) == (replies[0]["view"]["state"]["to_act"], True)
