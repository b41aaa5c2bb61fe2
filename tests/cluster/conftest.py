"""Nodes in the test's own event loop, on one real PostgreSQL."""

import asyncio

import pytest

from cutcard_server.store.postgres.store import PostgresStore


@pytest.fixture
async def database(postgres):
    """The URL of an empty one."""
    return await postgres.emptied()


@pytest.fixture
async def open_store(database):
    stores = []

    async def start(url=database, lease_s=6):
        stores.append(store := await PostgresStore.open(url, lease_s=lease_s))
        return store

    yield start
    for store in stores:
        await store.close()


@pytest.fixture
async def open_nodes(database, open_store, open_venue):
    async def start(count=3, limits=None, lease_s=6, url=database, **options):
        stores = await asyncio.gather(*(open_store(url, lease_s) for _ in range(count)))
        return [await open_venue(limits, store, **options) for store in stores]

    return start
