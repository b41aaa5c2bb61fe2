"""A backup is a SQLite store of any format, whichever kind of store it came from or goes to."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from cutcard_server.store import NotStored, StoreError, Writes
from cutcard_server.store.sqlite import SqliteTables
from cutcard_server.store.sqlite_file import drafting, explaining, fault_in, migrate, reading

Rows = Callable[[str], Iterable[Sequence[Any]]]
"""Gives all rows of one of `RELATIONS`."""

_JOURNAL = ("text", "int8", "int4", "bytea")
RELATIONS = {
    "tables": ("text", "float8", "bytea", "int4"),
    "keys": ("bytea", "text"),
    "entries": _JOURNAL,
    "snapshots": _JOURNAL,
    "blocks": ("text", "float8"),
}
"""All that a backup carries, with the types of the columns in PostgreSQL."""

_DATA = "coalesce(CAST(data AS BLOB), x'')"


def holds(format: int, relation: str) -> bool:
    return relation != "blocks" or format >= 4


def write_rows(rows: Rows, draft: Path) -> None:
    """Make a store in an empty file. A dealer that starts on it begins a new generation, since no lock is that old."""
    with drafting(draft) as db:
        migrate(db, 0)
        db.executescript("PRAGMA cache_size = -65536; BEGIN; UPDATE generation SET lock_ns = 0")
        for relation, columns in RELATIONS.items():
            db.executemany(f"INSERT INTO {relation} VALUES ({', '.join('?' * len(columns))})", rows(relation))
        db.commit()


class BackupFile(SqliteTables):
    """Reads a backup until its `with` ends. Errors call it `name`. `fault` is what SQLite's integrity check found."""

    generation = ""

    def __init__(self, file: Path, name: Path) -> None:
        self.path = name
        with explaining("read", name), ExitStack() as stack:
            self._db, self._format = stack.enter_context(reading(file, at_rest=True, name=name))
            if not self._format:
                raise StoreError(f"{name} is empty")
            self._db.execute("BEGIN")  # It may be the store of a running dealer.
            self.fault = fault_in(self._db)
            self._held = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    async def close(self) -> None:
        self._held.close()

    async def commit(self, writes: Writes) -> None:
        raise NotStored("a backup is only read")

    def rows(self, relation: str) -> Iterator[Sequence[Any]]:
        with explaining("read", self.path):
            if RELATIONS[relation] is _JOURNAL:
                scan = f"SELECT code, seq, part, {_DATA} FROM {relation}"
                yield from (self.fault and self._salvaged(relation)) or self._db.execute(scan)
            elif holds(self._format, relation):
                yield from self._db.execute(f"SELECT * FROM {relation}")

    def _salvaged(self, journal: str) -> Iterator[Sequence[Any]] | None:
        """A scan would stop at a damaged page, so each row is found by the index. None if that is what is damaged."""
        try:
            found = self._db.execute(f"SELECT code, seq, part, rowid FROM {journal} ORDER BY 1, 2, 3").fetchall()
        except sqlite3.DatabaseError:
            return None
        return ((*position, self._data(journal, row)) for *position, row in found)

    def _data(self, journal: str, row: int) -> bytes:
        """A lost row stays, without bytes, so that its table is known to be damaged and does not just go back."""
        with suppress(sqlite3.DatabaseError):
            for (data,) in self._db.execute(f"SELECT {_DATA} FROM {journal} WHERE rowid = ?", (row,)):
                return bytes(data)
        return b""


class Occupied(StoreError):
    """A restore would replace tables, and was not told to."""

    def __init__(self, place: object) -> None:
        super().__init__(f"{place} already holds a store with tables; give --replace to put the backup in its place")
