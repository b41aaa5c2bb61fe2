"""`verify` never calls an honest dealer a cheat, whatever becomes of the connection or the server."""

import asyncio
from contextlib import asynccontextmanager

import pytest

import cutcard_client
from cutcard.fairness.checker import check_record


async def statuses(table):
    return [verdict.status for verdict in await table.verify()]


async def settled(*tables):
    """Wait until each has seen all that has happened."""
    for table in tables:
        await table.look()


@asynccontextmanager
async def away(table, witness):
    """The table's client loses its connection, and cannot dial again until the block ends."""
    channel, may_dial = table._session.channel, asyncio.Event()
    dial = channel._dial

    async def held_back():
        await may_dial.wait()
        return await dial()

    channel._dial = held_back
    await channel._socket.close()
    await witness.until(lambda: not witness.view.person(table.place).present)
    yield
    may_dial.set()
    await settled(table)


async def test_every_way_that_the_deck_gets_an_order_is_verified(venue):
    host, guest = await venue.tables(2, decks=2, jokers=2)

    async def undo():
        await host.undo()
        await guest.undo()

    for action in (
        lambda: host.deal(3),
        host.shuffle,
        host.draw,
        undo,
        lambda: host.move("deck", "deck", count=7, at="bottom"),
        lambda: host.restore(host.hand[0]),
        lambda: host.move("hand:0", "deck", cards=host.hand[0], shuffle=True),
        lambda: host.draw(4),
        guest.show,
        host.gather,
    ):
        await action()
        await settled(host, guest)
    (verdict,) = await host.verify()
    assert (verdict.status, verdict.unchecked, len(verdict.shuffles)) == ("verified", [], 4)
    assert [verdict] == list(check_record(await host.record()))


async def test_those_who_never_cut_still_play_and_are_told_so(venue):
    (host,) = await venue.tables(1)
    silent = await (await venue.client(cuts=False)).join(host.code, "bo")
    watcher = await (await venue.client()).join(host.code, watch=True)
    await host.deal(2)
    assert await host.verify() == []
    await silent.look()
    hand = silent.hand
    await host.gather()
    (verdict,) = await silent.verify()
    assert (verdict.status, verdict.proved, verdict.own_cut, verdict.shuffles[0].cut_by) == ("uncut", hand, False, [0])
    assert (await statuses(host), await statuses(watcher)) == (["verified"], ["uncut"])


async def test_a_late_joiner_verifies_from_the_next_round(venue):
    (host,) = await venue.tables(1)
    await host.deal(2)
    late = await (await venue.client()).join(host.code, "bo")
    for _ in range(2):
        await host.deal(2)
        await host.gather()
    assert await statuses(late) == ["unchecked", "verified"]


@pytest.mark.parametrize(
    ("resume_events", "expected"),
    [(1000, ["uncut", "uncut", "verified"]), (2, ["unchecked", "unchecked", "verified"])],
    ids=["missed events", "a fresh view"],
)
async def test_a_client_that_was_away_judges_what_it_can(open_venue, resume_events, expected):
    host, guest = await (await open_venue({"resume_events": resume_events})).tables(2)
    async with away(guest, host):
        await host.deal(2)
        await host.gather()
        await host.deal(2)
    await host.gather()
    await host.deal(2)
    await host.gather()
    assert await statuses(guest) == expected


async def test_a_client_that_missed_only_chat_verifies_the_round(open_venue):
    host, guest = await (await open_venue({"resume_events": 2})).tables(2)
    await host.deal(2)
    await settled(guest)
    async with away(guest, host):
        for _ in range(5):
            await host.say("hm")
    await host.gather()
    assert await statuses(guest) == ["verified"]


async def test_a_seat_moved_to_another_device_in_a_round_past_the_limit_is_unchecked(venue):
    (old,) = await venue.tables(1, decks=20)
    for _ in range(5):
        await old.shuffle()
    new = await (await venue.client()).join(old.seat_link)
    await new.shuffle()
    await new.gather()
    assert await statuses(new) == ["unchecked"]


@pytest.mark.parametrize("draws", [5, 6, 7, 8, 10])
async def test_a_round_with_too_many_events_is_unchecked_wherever_the_limit_falls(venue, monkeypatch, draws):
    for module in ("cutcard.fairness.checker", "cutcard_server.engine.openings", "cutcard_client.fairness.round_log"):
        monkeypatch.setattr(f"{module}.PROOF_EVENTS", 8)
    (host,) = await venue.tables(1)
    for _ in range(draws):
        await host.draw()
    await host.deal(1)
    await host.move("hand:0", "deck", keep=0, shuffle=True)
    await host.gather()
    await settled(host)
    await host.deal(1)
    await host.gather()
    assert await statuses(host) == ["unchecked", "verified"]


async def test_a_round_that_the_dealer_has_trimmed_is_unchecked(open_venue, monkeypatch):
    monkeypatch.setattr("cutcard_server.journal.entries.SNAPSHOT_ENTRIES", 4)
    (host,) = await (await open_venue({"history_events": 10})).tables(1)
    for _ in range(8):
        await settled(host)
        await host.deal(1)
        await host.gather()
    found = await statuses(host)
    assert found == sorted(found) and (len(found), found[0], found[-1]) == (8, "unchecked", "verified")


async def test_a_server_killed_between_root_and_deal_gives_the_same_order(serve_process, tmp_path):
    """Only the order that was sealed before the kill can be verified against the root from before it."""
    server = serve_process("--data", tmp_path / "killed")
    async with cutcard_client.connect(server.url) as client:
        table = await client.create("ada", seats=2)
        root = table.view.root
        server.process.kill()
        server.process.wait()
        serve_process("--data", tmp_path / "killed", port=server.port)
        assert (await table.look()).root == root
        await table.deal(all=True)
        order = table.hand
        assert len(order) == 52
        await table.gather()
        assert [(each.status, each.proved) for each in await table.verify()] == [("verified", order)]
