"""A node that loses its way to the database, while the others keep theirs."""

import asyncio

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.http import fetch
from tests.support.loads import until
from tests.support.postgres import query
from tests.support.tunnel import Tunnel


@pytest.fixture
async def cable(postgres, database):
    """Carries connections to the database. While it is cut nothing passes, and neither end is told."""
    async with Tunnel(postgres.port) as cable:
        cable.url = database.replace(f":{postgres.port}/", f":{cable.port}/")
        yield cable


async def resumed(node, token):
    wire = await node.wire()
    async with asyncio.timeout(20):
        while (await wire.ask("join", token=token))["type"] != "ok":
            await asyncio.sleep(0.02)
    return wire


async def test_a_node_whose_lease_lapsed_shows_nothing_stale_and_sends_its_people_on(cable, open_nodes):
    (owner,), (other,) = await open_nodes(1, lease_s=0.8, url=cable.url), await open_nodes(1)
    (host, reader), relayed = await owner.seated(2, seats=3), await other.wire()
    await relayed.ok("join", table=host.table)
    cable.whole.clear()
    await until(lambda: not owner.store.usable)
    for wire in (reader, relayed):
        await wire.send("look")
        await wire.send("record")
    await (await resumed(other, host.token)).ok("deal", count=1)
    for wire in (reader, relayed):
        assert (await wire.closed())[0] == 1012
        with pytest.raises(ConnectionClosed):
            while True:
                assert (await wire.reply()).get("code") == "unavailable"
    assert (await fetch(owner.port, "/readyz"))[0] == 503
    cable.whole.set()
    assert len(await (await resumed(owner, reader.token)).hand()) == 1


async def test_a_node_that_gets_its_lease_back_gives_up_only_the_tables_that_were_taken(cable, open_nodes, database):
    (owner,), (other,) = await open_nodes(1, lease_s=60, url=cable.url), await open_nodes(1)
    (host, reader), (untouched,) = await owner.seated(2), await owner.seated(1)
    cable.whole.clear()
    owner.store._sure_until = 0  # As after a minute's freeze.
    await query(database, "UPDATE cutcard.nodes SET lease_until = now() WHERE lease_until > now() + interval '9 s'")
    await (await resumed(other, host.token)).ok("deal", count=1)
    await reader.refused("unavailable", "look")
    cable.whole.set()
    await until(lambda: owner.store.usable)
    await untouched.ok("deal", count=1)
    assert (await reader.closed())[0] == 1012


async def test_a_command_that_hangs_on_a_cut_cable_is_never_acknowledged_and_happens_once(cable, open_nodes):
    (owner,), (other,) = await open_nodes(1, lease_s=0.8, url=cable.url), await open_nodes(1)
    (host,) = await owner.seated(1)
    cable.whole.clear()
    await host.send("deal", id=1, count=1)
    back = await resumed(other, host.token)
    cable.whole.set()  # The old commit now arrives, with the table's position as it expects.
    assert (await host.closed())[0] == 1012
    await back.ok("deal", id=1, count=1)
    assert len(await back.hand()) == 1
