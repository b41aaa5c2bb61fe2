"""Nodes behind a real PgBouncer in transaction mode."""

from contextlib import closing

import pytest
from psycopg import AsyncConnection

from cutcard_server.store import Header, NotStored, StoreError, Uncertain, Writes
from cutcard_server.store.postgres.connection import Connector
from tests.support.postgres import PGBOUNCER, Pooler, Postgres, query

pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")

SETTINGS = "SELECT current_setting('transaction_isolation'), current_setting('synchronous_commit')"


@pytest.fixture
def pooled(postgres, database):
    with closing(Pooler(postgres)) as pooler:
        yield pooler.url(database)


async def test_nodes_start_again_and_share_a_table(pooled, open_store, open_nodes):
    await (await open_store(pooled)).close()
    one, two = await open_nodes(2, url=pooled)
    (ada,) = await one.seated(1)
    await (bo := await two.wire()).ok("join", table=ada.table, name="o'bö \\ $1")
    await ada.ok("deal", count=3)
    hand = await bo.hand()
    await one.stop()
    await (again := await two.wire()).ok("join", token=bo.token)
    assert await again.hand() == hand and len(hand) == 3
    await two.stop()


async def test_any_value_comes_back_as_it_went_in(pooled, open_store):
    store, code, data, touched = await open_store(pooled), "'\\\"$1%s;--", bytes(range(256)), 1_800_000_000.1234567
    await store.commit(Writes([(code, 1, 0, data)], headers={code: Header(touched)}, keys={data: code}))
    assert await store.entries(code, (-1, 0), 9) == [(1, 0, data)] and await store.table_of(data) == code
    with pytest.raises(NotStored):
        await store.commit(Writes([(code, 1, 0, b"again")]))
    assert await store.latest(9) == [(code, touched)]


async def test_each_statement_has_the_nodes_settings_and_other_clients_have_their_own(postgres):
    url = postgres.database()
    for setting in ("default_transaction_isolation = serializable", "synchronous_commit = off"):
        await query(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET {setting}")
    with closing(Pooler(postgres)) as pooler, closing(await Connector(pooler.url(url)).connect(6)) as db:
        async with await AsyncConnection.connect(pooler.url(url)) as other:  # It takes the session that was used.
            assert await (await other.execute(SETTINGS)).fetchall() == [("serializable", "off")]
            assert await db.run(SETTINGS) == [("read committed", "on")]
        for _ in range(2):
            assert await query(pooler.url(url), SETTINGS) == [("serializable", "off")]


async def test_a_direct_connection_prepares_its_statements(database):
    with closing(await Connector(database).connect(6)) as db:
        assert await db.run("SELECT FROM pg_prepared_statements WHERE statement LIKE '%this one%'")


async def test_a_nodes_address_is_its_own_and_not_the_poolers(pooled):
    with closing(await Connector(pooled).connect(6)) as db:
        assert (await db.run("SELECT inet_client_addr()"), db.own_host) == ([(None,)], "127.0.0.1")


@pytest.mark.slow
async def test_nothing_is_written_to_another_server_before_the_node_has_looked_for_a_failover(open_store):
    with closing(Postgres()) as server, closing(Pooler(server)) as pooler:
        store = await open_store(url := pooler.url(server.database()))
        generation = store.generation
        await query(url, "UPDATE cutcard.generation SET origin = ''")
        server.stop()
        server.start()
        with pytest.raises(Uncertain, match="the server behind the pooler has changed"):
            await store.commit(Writes(headers={"A": Header(1)}))
        with pytest.raises(StoreError):
            await store.count()
        await store._renew()
        assert store.generation != generation and await store.count() == 0
        await store.close()
