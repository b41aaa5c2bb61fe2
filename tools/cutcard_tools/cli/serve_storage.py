"""Which store `cutcard serve` uses, from its flags."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import platformdirs

from cutcard_tools.output.messages import fail

if TYPE_CHECKING:
    from cutcard_server.store import Store


class Storage(NamedTuple):
    """At most one of `data`, `memory` and `database` is set."""

    data: Path | None
    memory: bool
    database: str | None
    fsync: bool
    lease_s: float | None

    @classmethod
    def chosen(
        cls, data: Path | None, memory: bool, database: str | None, fsync: bool | None, lease_s: float | None
    ) -> Self:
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
        data, database = data if "--data" in given else None, database if "--database" in given else None
        return cls(data, "--memory" in given, database, fsync is not False, lease_s)

    async def open(self) -> tuple["Store", str]:
        """Open the store, and return it with a description of where it is. Raises `StoreError`."""
        from cutcard_server.store.memory import MemoryStore
        from cutcard_server.store.sqlite import SqliteStore

        if self.memory:
            return MemoryStore(), "memory only"
        if self.database is None:
            store = SqliteStore(self.data or platformdirs.user_data_path("cutcard"), fsync=self.fsync)
            return store, str(store.path)
        if not find_spec("psycopg"):
            fail("--database needs the extra postgres; in cutcard's folder, install '.[postgres]' with pip or uv tool")
        from cutcard_server.store.postgres.store import LEASE_S, PostgresStore

        return await PostgresStore.open(self.database, lease_s=self.lease_s or LEASE_S), "PostgreSQL"
