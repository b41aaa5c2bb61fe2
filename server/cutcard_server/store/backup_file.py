"""A backup is a SQLite store of any format, whichever kind of store it came from or goes to."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Self

from msgspec import DecodeError, msgpack

from cutcard.replies import Listing
from cutcard_server.store import Header, NotStored, StoreError, Writes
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

_ROW_TYPES: dict[str, tuple[Any, ...]] = {
    "tables": (str, float, bytes | None, int),
    "keys": (bytes, str),
    "blocks": (str, float),
}

_DATA = "coalesce(CAST(data AS BLOB), x'')"


def holds(format: int, relation: str) -> bool:
    return relation != "blocks" or format >= 4


def signs_of_use(format: int, schema: str = "") -> list[str]:
    """Queries, one of which finds a row in a store that has anything to lose."""
    return [
        f"SELECT 1 FROM {schema}{each} LIMIT 1" for each in ("tables", "snapshots", "blocks") if holds(format, each)
    ]


def write_rows(rows: Rows, draft: Path) -> None:
    """Make a store in an empty file. A dealer that starts on it begins a new generation, since no lock is that old."""
    with drafting(draft) as db:
        migrate(db, 0)
        db.executescript("PRAGMA cache_size = -65536; BEGIN; UPDATE generation SET lock_ns = 0")
        for relation, columns in RELATIONS.items():
            db.executemany(f"INSERT INTO {relation} VALUES ({', '.join('?' * len(columns))})", rows(relation))
        db.commit()


class BackupFile(SqliteTables):
    """Reads a backup until its `with` ends. Errors call it `name`. `faults` are those outside the tables' journals.

    The rows of `tables` and `keys` only lead to the journals, so any that are lost are made again from those.
    """

    generation = ""

    def __init__(self, file: Path, name: Path) -> None:
        self.path = name
        with explaining("read", name), ExitStack() as stack:
            self._db, self._format = stack.enter_context(reading(file, at_rest=True, name=name))
            if not self._format:
                raise StoreError(f"{name} is empty")
            self._db.execute("BEGIN")  # It may be the store of a running dealer.
            self._page_fault = fault_in(self._db)
            self.faults = [f"SQLite's integrity check says: {self._page_fault}"] if self._page_fault else []
            self._small = {relation: self._sound_rows(relation) for relation in _ROW_TYPES}
            self._add_lost_tables()
            self._held = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    async def close(self) -> None:
        self.__exit__()

    async def commit(self, writes: Writes) -> None:
        raise NotStored("a backup is only read")

    def rows(self, relation: str) -> Iterator[Sequence[Any]]:
        with explaining("read", self.path):
            if relation in self._small:
                yield from self._small[relation].values()
            else:
                scan = f"SELECT code, seq, part, {_DATA} FROM {relation}"
                yield from (self._page_fault and self._salvaged(relation)) or self._db.execute(scan)

    def require_keys(self, code: str, keys: list[bytes]) -> None:
        """These are the hashes of the tokens that hold places at this table."""
        if lost := {key: (key, code) for key in keys if self._small["keys"].get(key) != (key, code)}:
            self._small["keys"] |= lost
            self.faults.append(f"the tokens of table {code} do not lead to it; a restore mends that")

    def _sound_rows(self, relation: str) -> dict[Any, Sequence[Any]]:
        """By their first column."""
        sound, is_whole = {}, True
        try:
            for row in self._db.execute(f"SELECT * FROM {relation}") if holds(self._format, relation) else ():
                if _is_sound(relation, row):
                    sound[row[0]] = row
                else:
                    is_whole = False
        except sqlite3.DatabaseError:
            is_whole = False
        if not is_whole:
            self.faults.append(f"some rows of `{relation}` cannot be read")
        return sound

    def _add_lost_tables(self) -> None:
        tables = self._small["tables"]
        with suppress(sqlite3.DatabaseError):  # The integrity check has said so.
            for (code,) in self._db.execute("SELECT DISTINCT code FROM snapshots"):
                if isinstance(code, str) and code not in tables:
                    tables[code] = code, *Header(time.time())
                    self.faults.append(f"table {code} is missing from the list of tables; a restore mends that")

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


def _is_sound(relation: str, row: Sequence[Any]) -> bool:
    if not all(map(isinstance, row, _ROW_TYPES[relation])):
        return False
    try:
        if relation == "blocks":
            ip_network(row[0])
        elif relation == "tables" and row[2] is not None:
            msgpack.decode(row[2], type=Listing)
    except (ValueError, DecodeError):
        return False
    return True


class Occupied(StoreError):
    """A restore would replace tables, and was not told to."""

    def __init__(self, place: object) -> None:
        super().__init__(f"{place} already holds tables or blocks; give --replace to put the backup in its place")
