"""Heavy use through a relay is held back as it is at the owner, and the link that others share stays up."""

from tests.support.heavy import SHOE, answered, deaf_watchers, fill_notes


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
