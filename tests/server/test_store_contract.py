"""What every store does. Another back end is one more entry in `BACK_ENDS`."""

from contextlib import asynccontextmanager

import pytest

from cutcard_server.store import Header, NotStored, Writes
from cutcard_server.store.memory import MemoryStore
from cutcard_server.store.postgres.store import PostgresStore
from cutcard_server.store.sqlite import SqliteStore


@asynccontextmanager
async def memory(fixture):
    store = MemoryStore()

    async def open_store():
        return store

    yield open_store


@asynccontextmanager
async def sqlite(fixture):
    folder = fixture("tmp_path")

    async def open_store():
        return SqliteStore(folder)

    yield open_store


@asynccontextmanager
async def postgresql(fixture):
    url = await fixture("postgres").emptied()
    yield lambda: PostgresStore.open(url)


BACK_ENDS = [memory, sqlite, postgresql]
"""Each makes an empty place, and gives a function that opens the store there, as often as it is closed."""

START = (-1, 0)


@pytest.fixture(params=BACK_ENDS)
async def open_store(request):
    async with request.param(request.getfixturevalue) as opener:
        yield opener


@pytest.fixture
async def store(open_store):
    yield (store := await open_store())
    await store.close()


def rows(*positions):
    return [(seq, part, f"{seq}.{part}".encode()) for seq, part in positions]


def table(code, entries=(), snapshots=((0, 0),), **more):
    return Writes(
        entries=[(code, *row) for row in rows(*entries)],
        snapshots=[(code, *row) for row in rows(*snapshots)],
        **{"headers": {code: Header(1, code.encode())}, "keys": {code.encode(): code}} | more,
    )


async def everything(store, code):
    return (
        await store.snapshot(code),
        await store.entries(code, START, 100),
        await store.table_of(code.encode()),
        code.encode() in await store.listings(100),
        code in await store.untouched(100, 100),
    )


NOTHING = (None, [], None, False, False)


async def test_a_new_store_is_empty_and_an_empty_commit_leaves_it_so(store):
    await store.commit(Writes())
    assert await everything(store, "A") == NOTHING
    assert await store.snapshot("A", 0) is None
    assert await store.count() == 0


async def test_a_commit_is_there_when_the_store_is_opened_again(open_store):
    store = await open_store()
    await store.commit(table("A", [(1, 0)]))
    await store.close()
    store = await open_store()
    assert await everything(store, "A") == (*rows((0, 0)), rows((1, 0)), "A", True, True)
    await store.close()


async def test_bytes_come_back_as_they_went_in(store):
    data = bytes(range(256)) * 1000
    await store.commit(table("A"))
    await store.commit(Writes(entries=[("A", 2**53, 0, data)], snapshots=[("A", 2**53, 0, data)]))
    assert await store.entries("A", START, 1) == [await store.snapshot("A")] == [(2**53, 0, data)]


async def test_entries_come_in_order_from_past_a_position_up_to_a_limit(store):
    await store.commit(table("A", [(0, 1), (2, 0), (2, 1)]))
    await store.commit(table("B", [(1, 0), (3, 0)]))
    await store.commit(table("A", [(2, 2), (10, 0)], snapshots=()))
    assert await store.entries("A", (0, 0), 9) == rows((0, 1), (2, 0), (2, 1), (2, 2), (10, 0))
    assert await store.entries("A", (2, 0), 2) == rows((2, 1), (2, 2))
    assert await store.entries("A", (1, 2**31), 1) == rows((2, 0))
    assert await store.entries("A", (10, 0), 9) == []


@pytest.mark.parametrize(
    ("seq", "found"), [(None, (9, 0)), (99, (9, 0)), (9, (9, 0)), (8, (5, 2)), (5, (5, 2)), (4, (3, 0)), (0, (3, 0))]
)
async def test_a_snapshot_is_the_last_at_or_before_a_seq_or_else_the_first(store, seq, found):
    await store.commit(table("A", snapshots=[(3, 0), (5, 0), (5, 2), (9, 0)]))
    assert [await store.snapshot("A", seq)] == rows(found)


@pytest.mark.parametrize("clash", [[(1, 0)], [(2, 0), (2, 0)]], ids=["with a kept one", "within the commit"])
async def test_a_commit_that_would_write_over_an_entry_keeps_nothing(store, clash):
    await store.commit(table("A", [(1, 0)]))
    before, writes = await everything(store, "A"), table("B", [(1, 0)], drops=["A"], blocks={"192.0.2.0/24": 1})
    writes.entries += [("A", seq, part, b"other") for seq, part in clash]
    with pytest.raises(NotStored):
        await store.commit(writes)
    assert await everything(store, "A") == before
    assert (await everything(store, "B"), await store.blocks()) == (NOTHING, {})
    await store.commit(table("A", [(2, 0)], snapshots=()))
    assert await store.entries("A", START, 9) == rows((1, 0), (2, 0))


async def test_a_key_can_be_revoked_and_used_at_another_table(store):
    await store.commit(table("A", keys={b"one": "A", b"two": "A"}))
    await store.commit(table("B", keys={b"one": None, b"two": "B", b"never given": None}))
    await store.commit(Writes(drops=["A"]))
    assert [await store.table_of(key) for key in (b"one", b"two", b"never given")] == [None, "B", None]


async def test_listings_come_by_rank_and_then_the_latest_first(store):
    headers = {"A": Header(1, b"A", 3), "B": Header(9, b"B", 1), "C": Header(2, b"C", 3), "D": Header(9)}
    for code, header in headers.items():
        await store.commit(table(code, headers={code: header}))
    assert await store.listings(9) == [b"C", b"A", b"B"]
    assert await store.listings(1) == [b"C"]
    await store.commit(Writes(headers={"C": Header(3)}))
    assert await store.listings(9) == [b"A", b"B"]
    assert await store.count() == 4


async def test_untouched_tables_come_oldest_first(store):
    for code, touched in {"A": 2.5, "B": 1.5, "C": 3}.items():
        await store.commit(table(code, headers={code: Header(touched)}))
    assert await store.untouched(3, 9) == ["B", "A"]
    assert await store.untouched(9, 1) == ["B"]
    await store.commit(Writes(headers={"B": Header(4)}))
    assert await store.untouched(3, 9) == ["A"]


async def test_the_latest_tables_come_first(store):
    for code, touched in {"A": 2.5, "B": 1.5, "C": 3}.items():
        await store.commit(table(code, headers={code: Header(touched)}))
    assert await store.latest(9) == [("C", 3), ("A", 2.5), ("B", 1.5)]
    assert await store.latest(1) == [("C", 3)]


async def test_a_block_is_kept_until_it_is_lifted(open_store):
    store, one, many = await open_store(), "203.0.113.7/32", "2001:db8::/64"
    writes = Writes(blocks={one: 1_800_000_000.125, many: 2})
    assert writes
    await store.commit(writes)
    await store.close()
    store = await open_store()
    assert await store.blocks() == writes.blocks
    await store.commit(table("A", blocks={one: None, many: 3, "192.0.2.0/24": None}))
    assert (await store.blocks(), await store.count()) == ({many: 3}, 1)
    await store.close()


@pytest.mark.parametrize(("seq", "first", "kept"), [(0, (0, 0), 0), (1, (0, 0), 0), (3, (2, 0), 2), (99, (4, 0), 5)])
async def test_a_trim_keeps_a_snapshot_and_all_that_follows_it(store, seq, first, kept):
    entries = [(1, 0), (2, 0), (2, 1), (3, 0), (4, 0), (5, 0)]
    await store.commit(table("B", entries))
    await store.commit(table("A", entries, snapshots=[(0, 0), (2, 0), (4, 0)], trims={"A": seq, "unknown": 5}))
    assert [await store.snapshot("A", 0)] == rows(first)
    assert await store.entries("A", START, 9) == rows(*entries[kept:])
    assert await store.entries("B", START, 9) == rows(*entries)


async def test_a_dropped_table_leaves_nothing_and_its_code_is_free(store):
    await store.commit(table("A", [(1, 0)]))
    await store.commit(table("B", [(1, 0)]))
    other = await everything(store, "B")
    await store.commit(table("A", [(2, 0)], snapshots=(), drops=["A", "unknown"]))
    assert (await everything(store, "A"), await everything(store, "B"), await store.count()) == (NOTHING, other, 1)
    await store.commit(table("A", [(1, 0)]))
    assert await store.entries("A", START, 9) == rows((1, 0))
