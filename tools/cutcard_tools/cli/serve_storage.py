"""Which store `cutcard serve` uses, from its flags."""

import sys
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from cutcard_server.store import Store
from cutcard_server.store.memory import MemoryStore
from cutcard_server.store.sqlite import SqliteStore
from cutcard_tools.output.messages import fail


async def open_store(
    data: Path | None, memory: bool, database: str | None, fsync: bool | None, lease_s: float | None, has_peers: bool
) -> tuple[Store, str]:
    """Returns the store, and a description of where it is. Raises `StoreError`."""
    given = [flag for flag, value in (("--data", data), ("--memory", memory), ("--database", database)) if value]
    if len(given) > 1:  # A flag that was typed overrides another flag that came from the environment.
        typed = [flag for flag in given if flag in (word.partition("=")[0] for word in sys.argv)]
        if len(typed) != 1:
            first, second, *_ = typed or given
            fail(f"choose {first} or {second}, not both", 2)
        given = typed
    if database == "":
        fail("--database is empty; give it a postgresql:// URL", 2)
    if fsync is not None and given not in ([], ["--data"]):
        fail(f"--{'' if fsync else 'no-'}fsync is for a data folder, not for {given[0]}", 2)
    if (has_peers or lease_s) and given != ["--database"]:
        fail("--peer-host, --peer-port and --lease are for servers that share a --database", 2)
    if given == ["--memory"]:
        return MemoryStore(), "memory only"
    if not database or given == ["--data"]:
        store = SqliteStore(data or platformdirs.user_data_path("cutcard"), fsync=fsync is not False)
        return store, str(store.path)
    if not find_spec("psycopg"):
        fail("--database needs the extra postgres; in cutcard's folder, install '.[postgres]' with pip or uv tool")
    try:
        from cutcard_server.store.postgres.store import LEASE_S, PostgresStore
    except ImportError:
        fail("--database needs libpq, which psycopg cannot find; install PostgreSQL's client library")
    return await PostgresStore.open(database, lease_s=lease_s or LEASE_S), "PostgreSQL"
