"""What the shared store does beyond the contract: its schema, its batches, and the fence."""

import asyncio

import pytest
from psycopg import AsyncConnection

from cutcard_server.store import Elsewhere, Fenced, Header, StoreError, Writes
from cutcard_server.store.postgres import schema
from tests.support.postgres import query


def new(*codes):
    return Writes(snapshots=[(code, 0, 0, b"new") for code in codes], headers=dict.fromkeys(codes, Header(1)))


def entry(seq, data, *codes):
    return Writes(entries=[(code, seq, 0, data) for code in codes])


async def journal(store, code):
    return [data for _, _, data in await store.entries(code, (-1, 0), 99)]


async def waiting_for_locks(database, count):
    waiting = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    async with asyncio.timeout(20):
        while len(await query(database, waiting)) < count:
            await asyncio.sleep(0.005)


@pytest.fixture(params=["read committed", "repeatable read", "serializable"])
async def any_isolation(request, database):
    """The database's default, for the connections made from now on."""
    alter = f"ALTER DATABASE {database.rpartition('/')[2]}"
    await query(database, f"{alter} SET default_transaction_isolation = '{request.param}'")
    yield
    await query(database, f"{alter} RESET default_transaction_isolation")


@pytest.fixture
async def rivals(open_store):
    """The first has tables A and B, and no lease."""
    old, heir = await open_store(), await open_store()
    await old.commit(new("A", "B"))
    return old, heir


async def test_nodes_that_start_together_make_one_schema(any_isolation, open_store, database):
    stores = await asyncio.gather(*(open_store() for _ in range(8)))
    assert await query(database, "SELECT * FROM cutcard.meta") == [(schema.FORMAT, stores[0].secret)]
    assert len({store.secret for store in stores}) == 1


async def test_a_newer_format_is_refused_and_left_untouched(open_store, database):
    await query(database, "CREATE SCHEMA cutcard")
    await query(database, f"CREATE TABLE cutcard.meta AS SELECT {schema.FORMAT + 1} AS format")
    with pytest.raises(StoreError, match=f"format {schema.FORMAT + 1}, newer than this cutcard's"):
        await open_store()
    assert await query(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'cutcard'") == [("meta",)]
    assert await query(database, "SELECT * FROM cutcard.meta") == [(schema.FORMAT + 1,)]


async def test_the_tables_of_one_loop_turn_share_one_statement(open_nodes, database):
    (node,) = await open_nodes(1)
    hosts = [(await node.seated(1))[0] for _ in range(8)]
    for host in hosts:  # Sending does not yield, so all are there when the node next reads.
        await host.send("deal", count=1)
    assert [(await host.reply())["type"] for host in hosts] == ["ok"] * 8
    # Each statement is a transaction of its own, and xmin is the one that wrote a row.
    written = "SELECT count(DISTINCT code), count(DISTINCT xmin::text) FROM cutcard.entries"
    assert await query(database, written) == [(8, 1)]


async def test_a_table_can_be_claimed_only_once_its_owners_lease_is_over(rivals, database):
    old, heir = rivals
    await old.register("127.0.0.1:1")
    with pytest.raises(Elsewhere) as elsewhere:
        await heir.claim("A")
    assert elsewhere.value.node == "127.0.0.1:1"
    await old.deregister()
    await heir.claim("A")
    await heir.commit(entry(1, b"heir", "A"))
    assert await journal(old, "A") == [b"heir"]


async def test_the_other_nodes_are_those_whose_lease_is_running(open_store, database):
    stores = [await open_store() for _ in range(3)]
    for port, store in enumerate(stores):
        await store.register(f"127.0.0.1:{port}")
    left = "('lapsed', '127.0.0.1:9', now(), $1), ('an earlier run', '127.0.0.1:0', now() + '1 hour', $1)"
    await query(database, f"INSERT INTO cutcard.nodes VALUES {left}", schema.FORMAT)
    assert await stores[0].nodes() == ["127.0.0.1:1", "127.0.0.1:2"]
    await stores[1].deregister()
    assert await stores[0].nodes() == ["127.0.0.1:2"]


async def test_a_block_is_kept_though_its_commit_is_fenced(rivals):
    old, heir = rivals
    await heir.claim("A")
    with pytest.raises(Fenced):
        await old.commit(Writes(entries=[("A", 1, 0, b"old")], blocks={"203.0.113.7/32": 1}))
    assert await heir.blocks() == {"203.0.113.7/32": 1}


async def test_a_fenced_table_fails_alone_and_nothing_of_it_is_written(rivals):
    old, heir = rivals
    await old.commit(Writes(keys={b"kept": "A"}))
    await heir.claim("A")
    writes = entry(1, b"old", "A", "B")
    writes.snapshots, writes.drops = [("A", 1, 0, b"old")], ["A"]
    writes.headers = {"A": Header(2, b"listed A"), "B": Header(2, b"listed B")}
    writes.keys = {b"kept": None, b"a": "A", b"b": "B"}
    with pytest.raises(Fenced) as fenced:
        await old.commit(writes)
    assert fenced.value.codes == ["A"]
    assert (await journal(heir, "A"), await journal(heir, "B")) == ([], [b"old"])
    assert (await heir.snapshot("A"), await heir.listings(9)) == ((0, 0, b"new"), [b"listed B"])
    assert [await heir.table_of(key) for key in (b"kept", b"a", b"b")] == ["A", None, "B"]
    await old.commit(entry(2, b"more", "B"))


@pytest.mark.parametrize("first", ["claim", "append"])
async def test_of_a_claim_and_an_append_that_race_one_comes_wholly_first(any_isolation, rivals, database, first):
    old, heir = rivals
    moves = {"claim": heir.claim("A"), "append": old.commit(entry(1, b"old", "A"))}
    gate, racing = await AsyncConnection.connect(database, autocommit=True), {}
    await gate.execute("BEGIN; SELECT FROM cutcard.owners FOR UPDATE")
    for name in sorted(moves, key=lambda name: name != first):  # Both have begun before either can end.
        racing[name] = asyncio.create_task(moves[name])
        await waiting_for_locks(database, len(racing))
    await gate.close()
    await asyncio.wait(racing.values())
    assert isinstance(racing["append"].exception(), Fenced) == (first == "claim")
    kept = await journal(heir, "A")
    assert kept == ([] if first == "claim" else [b"old"])
    await heir.commit(entry(len(kept) + 1, b"heir", "A"))


async def test_a_renewal_that_waited_for_its_row_goes_through(any_isolation, open_store, database):
    await (store := await open_store()).register("127.0.0.1:1")
    gate = await AsyncConnection.connect(database, autocommit=True)
    await gate.execute("BEGIN; UPDATE cutcard.nodes SET address = address")
    renewing = asyncio.create_task(store._renew())
    await waiting_for_locks(database, 1)
    await gate.execute("COMMIT")
    await gate.close()
    await renewing


async def check_that_the_old_owner_is_shut_out(old, heir):
    await heir.claim("A")
    await asyncio.gather(old.commit(entry(1, b"old", "A")), return_exceptions=True)
    assert await journal(heir, "A") == [], "the old owner wrote after the claim"


async def test_the_old_owner_is_shut_out(rivals):
    await check_that_the_old_owner_is_shut_out(*rivals)


async def test_without_the_fence_that_test_fails(rivals, database):
    ((append,),) = await query(database, "SELECT pg_get_functiondef('cutcard.append'::regproc)")
    assert append.count(" AND o.epoch = a.epoch") == 1
    await query(database, append.replace(" AND o.epoch = a.epoch", ""))
    with pytest.raises(AssertionError, match="the old owner wrote"):
        await check_that_the_old_owner_is_shut_out(*rivals)
