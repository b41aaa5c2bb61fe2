"""A table is loaded on first use, leaves memory when idle, forgets its oldest events, and is deleted when old."""

import asyncio
import gc
import time

from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from cutcard_server.store.sqlite import SqliteStore
from tests.support.party import Party
from tests.support.wire import PATIENCE_S

FAST = {"commands_per_s": 10**6, "command_burst": 10**6, "creates_per_min": 10**6}
DAY_S = 86_400


def loaded_tables(venue):
    return venue.server._dealer.tables.by_code


async def eventually(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.005)


async def write_notes(wire, count):
    for value in range(count):
        await wire.send("note", key="count", value=value)
    for _ in range(count):
        assert (await wire.reply())["type"] == "ok"


async def test_a_table_is_loaded_on_first_use_from_its_last_snapshot(open_venue, monkeypatch):
    venue = await open_venue(FAST)
    (ada,), (_,) = await venue.seated(1), await venue.seated(1)
    await write_notes(ada, 4 * entries.SNAPSHOT_ENTRIES + 10)
    read, real = [], SqliteStore.entries

    async def counted(*arguments):
        read.extend(rows := await real(*arguments))
        return rows

    monkeypatch.setattr(SqliteStore, "entries", counted)
    await venue.restart()
    wire = await venue.wire()
    await wire.ok("tables")
    assert (loaded_tables(venue), read) == ({}, [])
    assert (await wire.ok("join", token=ada.token))["view"]["notes"] == {"count": 4 * entries.SNAPSHOT_ENTRIES + 9}
    assert list(loaded_tables(venue)) == [ada.table]
    assert len(read) == 10


async def test_abandoned_tables_leave_memory_and_the_list_and_come_back_whole(open_venue):
    venue = await open_venue(FAST | {"idle_s": 0.05})
    (stays,) = await venue.seated(1)
    gone = [(await venue.seated(1, listed=True))[0] for _ in range(30)]
    await gone[0].ok("deal", count=5)
    hand = await gone[0].hand()
    for wire in gone:
        wire.drop()
    await eventually(lambda: list(loaded_tables(venue)) == [stays.table])
    assert (await stays.ok("tables"))["tables"] == []
    gc.collect()
    codes = {wire.table for wire in gone}
    assert [each.code for each in gc.get_objects() if isinstance(each, Table) and each.code in codes] == []

    back = await venue.wire()
    await back.ok("join", token=gone[0].token)
    assert await back.hand() == hand


async def test_an_unused_table_that_everyone_has_left_is_deleted_once_idle(open_venue):
    venue = await open_venue({"idle_s": 0.05, "tables": 1})
    (ada,) = await venue.seated(1)
    await ada.ok("leave")
    await eventually(lambda: not loaded_tables(venue))
    await ada.refused("no_such_table", "join", table=ada.table)
    await ada.ok("create", name="ada")


async def test_the_ledger_and_the_record_outlast_the_last_player(open_venue):
    venue = await open_venue({"idle_s": 0.05})
    party, (scorer,) = await Party.of(venue, 2), await venue.seated(1)
    await party.deal()
    await party.play("raise 1000, call")
    await party.host.ok("finish")
    ledger = await party.ledger()
    await scorer.ok("note", key="score", value=121)
    for wire in (*party, scorer):
        await wire.ok("leave")
    await eventually(lambda: not loaded_tables(venue))
    await venue.restart()
    for name in ("ada", "bo"):
        party.host = await party.join(name)
        assert await party.ledger() == ledger
    assert "121" in str(await party.host.ok("record", table=scorer.table))


async def test_a_table_is_deleted_after_keep_days_unless_somebody_is_at_it(open_venue):
    venue = await open_venue({"idle_s": 0.05, "keep_days": 30})
    clock, wires = venue.server._dealer.clock, {}

    def go_to(day):
        clock.wall = lambda: time.time() + day * DAY_S
        clock.monotonic = lambda: time.perf_counter() + day * DAY_S

    (sitting,) = await venue.seated(1)
    for day in (0, 2):
        go_to(day)
        (wires[day],) = await venue.seated(1)
        wires[day].drop()
        await eventually(lambda: len(loaded_tables(venue)) == 1)
    assert await venue.store.count() == 3

    go_to(31)
    await eventually(lambda: venue.store._db.execute("SELECT count(*) FROM tables").fetchone() != (3,))
    await venue.restart()
    await (await venue.wire()).refused("no_such_table", "join", table=wires[0].table, token=wires[0].token)
    for kept in (sitting, wires[2]):
        await (await venue.wire()).ok("join", token=kept.token)
    assert await venue.store.entries(wires[0].table, (-1, 0), 1) == []


async def test_history_is_trimmed_and_the_record_starts_where_it_is_whole(open_venue, monkeypatch):
    monkeypatch.setattr(entries, "SNAPSHOT_ENTRIES", 10)
    venue = await open_venue({"history_events": 30})
    (ada,) = await venue.tables(1)
    await asyncio.gather(*(ada.note("count", value) for value in range(100)))
    for _ in range(2):
        await ada.deal(3)
        await ada.gather()
    await venue.restart()

    start, *rest = await ada.record()
    assert 30 <= ada.seq - start.seq <= 30 + 2 * 10
    assert start.view.notes == {"count": start.seq - 1}
    assert sorted({entry.seq for entry in rest}) == list(range(start.seq + 1, ada.seq + 1))
    assert (await venue.store.entries(ada.code, (-1, 0), 1))[0][0] == start.seq + 1
    assert [verdict.status for verdict in await ada.verify()][-1] == "verified"

    wire = await venue.wire()
    assert "missed" not in await wire.ok("join", token=ada.token, after=start.seq - 1)
    assert (await wire.ok("join", token=ada.token, after=start.seq))["missed"] == ada.seq - start.seq
