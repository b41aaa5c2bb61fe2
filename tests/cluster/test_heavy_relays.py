"""Heavy use through a relay is held back as it is at the owner, and the link that others share stays up."""

import pytest

from cutcard_server.cluster import relay_in
from tests.support.heavy import SHOE, answered, deaf_watchers, fill_notes


@pytest.mark.slow
async def test_relayed_watchers_that_do_not_read_wait_while_other_relayed_players_play(open_nodes):
    owner, relay = await open_nodes(2)
    (host,), (quiet_host,), quiet = await owner.seated(1), await owner.seated(1), await relay.wire()
    await quiet.ok("join", table=quiet_host.table)
    await fill_notes(host)
    watchers = await deaf_watchers(relay, host.table, 10, looks=100)
    for _ in range(50):
        await quiet.ok("say", text="hello")
    assert await answered(owner, "look") < 300
    watchers[0].socket.transport.resume_reading()
    await watchers[0].send("tables")
    assert ["view" in await watchers[0].reply() for _ in range(101)] == [True] * 100 + [False]


async def test_a_relayed_player_gets_every_large_event_in_order(open_nodes):
    owner, relay = await open_nodes(2, {"unread_bytes": 100_000, "stored_bytes_per_command": 10**6})
    (host,), guest = await owner.seated(1, **SHOE, practice=True), await relay.wire()
    await guest.ok("join", table=host.table)
    for _ in range(20):
        await host.send("deal", all=True, to=[f"hand:{seat}" for seat in range(2, 12)])
        await host.send("gather")
    for _ in range(40):
        assert (await host.reply())["type"] == "ok"
    last = (await guest.ok("look"))["seq"]
    assert [event["seq"] for event in guest.events] == list(range(2, last + 1))


async def test_a_crowd_has_one_write_each_on_the_link_and_misses_nothing(open_nodes, monkeypatch):
    owner, relay = await open_nodes(2)
    (host,) = await owner.seated(1)
    watchers = [await relay.wire() for _ in range(relay_in.CROWD + 1)]
    for wire in watchers:
        await wire.ok("join", table=host.table, watch=True)
    received, writes, acknowledgements = relay_in.InboundClients.message_received, [], []
    send = relay_in.InboundClient.send
    with monkeypatch.context() as slow_relay:
        slow_relay.setattr(relay_in.InboundClients, "message_received", lambda *each: acknowledgements.append(each))
        slow_relay.setattr(relay_in.InboundClient, "send", lambda *each: writes.append(each) or send(*each))
        for _ in range(20):
            await host.ok("say", text="hello")
    assert len(writes) <= len(watchers)
    for each in acknowledgements:
        received(*each)
    for wire in watchers:
        await wire.ok("look")
        assert [event["type"] for event in wire.events].count("said") == 20
