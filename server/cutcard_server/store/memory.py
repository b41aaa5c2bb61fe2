"""The store that lasts as long as its process. None of its calls waits."""

import sqlite3
import weakref
from pathlib import Path

from cutcard_server.store import NotStored, Writes
from cutcard_server.store.sqlite import SqliteTables
from cutcard_server.store.sqlite_file import migrate


class MemoryStore(SqliteTables):
    generation, path = "", Path(":memory:")

    def __init__(self) -> None:
        self._db = sqlite3.connect(self.path, check_same_thread=False)
        migrate(self._db, 0)
        weakref.finalize(self, self._db.close)

    async def commit(self, writes: Writes) -> None:
        try:
            with self._db:
                self._write(writes)
        except sqlite3.Error as error:
            raise NotStored(f"cannot keep a commit in memory: {error}") from None

    async def close(self) -> None:
        """The tables stay, so another dealer may be started on this store."""
