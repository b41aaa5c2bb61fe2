"""History is bounded in events and in bytes, yet what touches no card cannot take a round's proof away."""

import pytest

from cutcard import codecs
from cutcard.fairness.checker import check_record
from cutcard.limits import PROOF_EVENTS
from cutcard_server import MemoryStore
from cutcard_server.journal import entries, retention
from tests.support.heavy import BIG_DATA
from tests.support.loads import until

NO_RATES = {"commands_per_s": 10**6, "command_burst": 10**6}


async def chat(wire, lines):
    for sent in range(0, lines, 100):
        for _ in range(min(100, lines - sent)):
            await wire.send("say", text="hm")
        for _ in range(min(100, lines - sent)):
            assert (await wire.reply())["type"] == "ok"


async def statuses(wire, page):
    """The verdicts on a record that begins with this page."""
    entries = page["entries"]
    while page["more"]:
        page = await wire.ok("record", after=page["seq"])
        entries += page["entries"]
    return [verdict.status for verdict in check_record(map(codecs.entry, entries))]


@pytest.fixture
async def in_memory(open_venue):
    return await open_venue(NO_RATES | {"history_events": 5_000}, MemoryStore())


async def test_a_round_trimmed_between_two_pages_is_unchecked(in_memory):
    (host,) = await in_memory.seated(1)
    await host.ok("deal", count=5)
    await chat(host, 600)
    await host.ok("gather")
    await chat(host, 4_400)
    page = await host.ok("record")
    await chat(host, 400)
    assert await statuses(host, page) == ["unchecked"]


@pytest.mark.slow
async def test_chat_before_during_and_after_a_round_leaves_its_proof(in_memory):
    (host,), watcher = await in_memory.tables(1), await in_memory.wire()
    await watcher.ok("join", table=host.code, watch=True)
    await chat(watcher, 5_600)
    await host.deal(5)
    await chat(watcher, PROOF_EVENTS + 100)
    await host.gather()
    await chat(watcher, 2_000)
    assert [verdict.status for verdict in await host.verify()] == ["verified"]
    assert [verdict.status for verdict in check_record(await host.record())] == ["verified"]
    await chat(watcher, 8_000)
    assert host.seq - (await host.record())[0].seq < 5_000 + 2 * entries.SNAPSHOT_ENTRIES


async def test_history_is_trimmed_at_history_bytes_and_deleted_in_pieces(open_venue, monkeypatch):
    monkeypatch.setattr(retention, "MARK_BYTES", 200_000)
    venue = await open_venue(NO_RATES | {"history_bytes": 2_000_000, "idle_s": 0.05})
    (referee,), seat = await venue.seated(1, referee=True), await venue.wire()
    await seat.ok("join", table=referee.table)

    def stored():
        return venue.store._db.execute("SELECT coalesce(sum(length(data)), 0) FROM entries").fetchone()[0]

    for _ in range(100):
        await seat.ok("act", action="bid", data=BIG_DATA)
    assert 1_500_000 < stored() < 2_800_000

    deleted, commit = [], venue.store.commit

    async def measured(writes):
        before = stored()
        await commit(writes)
        deleted.append(before - stored())

    monkeypatch.setattr(venue.store, "commit", measured)
    for wire in (seat, referee):
        await wire.ok("leave")
    await until(lambda: not stored())
    assert max(deleted) < 700_000
    await seat.refused("no_such_table", "join", table=referee.table)
