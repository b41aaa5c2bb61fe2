"""An operator reaches every table and connection of a cluster through any one node."""

import pytest
from websockets.exceptions import InvalidStatus

from cutcard_server.admin import requests
from cutcard_server.cluster.node import Node
from tests.support.admin import admin, asked
from tests.support.loads import until

PEST = {"local_addr": ("127.0.0.9", 0)}


async def test_tables_are_listed_shown_unlisted_and_closed_from_another_node(open_nodes):
    one, two, three = await open_nodes()
    (here,), (there,) = await one.seated(1), await two.seated(1, listed=True)
    relayed = await three.wire(**PEST)
    await relayed.ok("join", table=there.table, name="bo")
    answer = await admin(one, "tables")
    assert {each["table"] for each in answer["tables"]} == {here.table, there.table} and answer["total"] == 2
    assert len({each["node"] for each in answer["tables"]}) == 2
    shown = (await admin(one, "show", there.table))["table"]
    assert [each["address"] for each in shown["members"]] == ["127.0.0.1", "127.0.0.9"]
    assert (await admin(one, "unlist", there.table))["changed"] is True
    await relayed.wait_for("unlisted")
    assert (await here.ok("tables"))["tables"] == []
    assert (await admin(one, "close", there.table))["disconnected"] == 2
    assert "closed this table" in (await relayed.closed())[1]
    for node in (one, two, three):
        await (await node.wire()).refused("no_such_table", "join", table=there.table, token=there.token)
        assert (await asked(node, "close", there.table))[0] == 404
    assert await one.store._read("SELECT code FROM cutcard.owners") == [(here.table,)]


async def test_a_table_of_a_node_that_has_stopped_is_closed_too(open_nodes):
    one, two = await open_nodes(2)
    (host,) = await two.seated(1)
    await two.stop()
    assert await admin(one, "close", host.table) == {"target": host.table, "changed": True, "disconnected": 0}
    assert (await admin(one, "tables"))["total"] == 0


async def test_a_block_and_a_drain_reach_every_node(open_nodes):
    one, two = await open_nodes(2)
    pest = await two.wire(**PEST)
    assert (await admin(one, "block", "127.0.0.9"))["disconnected"] == 1
    assert "blocked" in (await pest.closed())[1]
    with pytest.raises(InvalidStatus):
        await two.wire(**PEST)
    await admin(one, "unblock", "127.0.0.9")
    await two.wire(**PEST)
    assert [node["draining"] for node in (await admin(one, "drain"))["nodes"]] == [True, True]
    assert [node["draining"] for node in (await admin(two, "undrain"))["nodes"]] == [False, False]


async def test_a_node_that_cannot_be_reached_is_named_and_learns_of_a_block_later(open_nodes, monkeypatch):
    monkeypatch.setattr(requests, "FOLLOW_S", 0.05)
    nodes, register = [], Node.register
    monkeypatch.setattr(Node, "register", lambda node, *at: (nodes.append(node), register(node, *at))[1])
    one, two = await open_nodes(2)
    (host,), pest = await two.seated(1), await two.wire(**PEST)
    nodes[1]._listener.close()
    (missing,) = (await admin(one, "block", "127.0.0.9"))["missing"]
    assert missing == f"the node at {nodes[1]._admin.steps.node} does not answer"
    await until(lambda: pest.socket.close_code)
    assert await asked(one, "close", host.table) == (
        503,
        {"error": f"{missing}; if it has the table, it may yet do this"},
    )
    await host.ok("look")
