"""Which store `cutcard serve`, `backup` and `restore` use, from their flags."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from cutcard_server.store import Store
from cutcard_server.store.memory import MemoryStore
from cutcard_server.store.sqlite import SqliteStore
from cutcard_tools.data_folder import data_folder
from cutcard_tools.output.messages import fail


def chosen_store(data: Path | None, database: str | None, memory: bool = False) -> Path | str | None:
    """A data folder, a database's URL, or None for memory."""
    given = [flag for flag, value in (("--data", data), ("--memory", memory), ("--database", database)) if value]
    if len(given) > 1:  # A flag that was typed overrides another flag that came from the environment.
        typed = [flag for flag in given if flag in (word.partition("=")[0] for word in sys.argv)]
        if len(typed) != 1:
            first, second, *_ = typed or given
            fail(f"choose {first} or {second}, not both", 2)
        given = typed
    if database == "":
        fail("--database is empty; give it a postgresql:// URL", 2)
    if given == ["--memory"]:
        return None
    if not database or given == ["--data"]:
        return data_folder(data)
    if not find_spec("psycopg"):
        fail("--database needs the extra postgres; in cutcard's folder, install '.[postgres]' with pip or uv tool")
    try:
        import_module("psycopg")
    except ImportError:
        fail("--database needs libpq, which psycopg cannot find; install PostgreSQL's client library")
    return database


async def open_store(
    data: Path | None, memory: bool, database: str | None, fsync: bool | None, lease_s: float | None, has_peers: bool
) -> tuple[Store, str]:
    """Returns the store, and a description of where it is. Raises `StoreError`."""
    place = chosen_store(data, database, memory)
    if fsync is not None and not isinstance(place, Path):
        fail(f"--{'' if fsync else 'no-'}fsync is for a data folder, not for --{'database' if place else 'memory'}", 2)
    if (has_peers or lease_s) and not isinstance(place, str):
        fail("--peer-host, --peer-port and --lease are for servers that share a --database", 2)
    if place is None:
        return MemoryStore(), "memory only"
    if isinstance(place, Path):
        store = SqliteStore(place, fsync=fsync is not False)
        return store, str(store.path)
    from cutcard_server.store.postgres.store import LEASE_S, PostgresStore

    return await PostgresStore.open(place, lease_s=lease_s or LEASE_S), "PostgreSQL"
