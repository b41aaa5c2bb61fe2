"""A store as a SQLite file: its formats, and how it is read and copied without being changed."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from cutcard_server.store import Damaged, StoreError

FORMAT = 4
"""Format 2 adds compressed entries, 3 the generation and the fact `Restored`, and 4 what an operator does.

Older rows stay valid.
"""

PAGE_BYTES = 1024
"""A commit rewrites one page of the index for each table in it, so small pages halve its cost."""

_APPLICATION = int.from_bytes(b"cutc")
_FORMAT_PRAGMAS = ("application_id", "user_version")
_SMALLEST_PAGE_BYTES = 512

_FORMAT_1 = f"""
CREATE TABLE tables (code TEXT PRIMARY KEY, touched REAL NOT NULL, listing BLOB, rank INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX tables_by_age ON tables (touched);
CREATE INDEX tables_listed ON tables (rank, touched) WHERE listing IS NOT NULL;
CREATE TABLE keys (key BLOB PRIMARY KEY, code TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX keys_by_table ON keys (code);
CREATE TABLE entries (
    code TEXT NOT NULL, seq INTEGER NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (code, seq, part)
);
CREATE TABLE snapshots (
    code TEXT NOT NULL, seq INTEGER NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (code, seq, part)
);
PRAGMA application_id = {_APPLICATION};
"""

_FORMAT_3 = """
CREATE TABLE generation (id TEXT NOT NULL, commits INTEGER NOT NULL, lock_ns INTEGER);
INSERT INTO generation VALUES ('', 0, NULL);
"""

_FORMAT_4 = "CREATE TABLE blocks (network TEXT PRIMARY KEY, since REAL NOT NULL) WITHOUT ROWID;"


class Foreign(StoreError):
    """The file is another program's database."""


def migrate(db: sqlite3.Connection, found: int) -> None:
    """Bring a store to today's format, in one transaction. An empty database has format 0."""
    steps = [step for made, step in ((1, _FORMAT_1), (3, _FORMAT_3), (4, _FORMAT_4)) if made > found]
    db.executescript(f"BEGIN; {''.join(steps)} PRAGMA user_version = {FORMAT}; COMMIT;")


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


@contextmanager
def explaining(verb: str, path: Path) -> Iterator[None]:
    """Turns a failure to use this file into a `StoreError`."""
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeError) as error:
        malformed = getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")
        if malformed or isinstance(error, UnicodeError):
            raise Damaged(f"{path} is damaged ({error})") from None
        raise StoreError(f"cannot {verb} {path}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def reading(path: Path, *, at_rest: bool = False, name: Path | None = None) -> Iterator[tuple[sqlite3.Connection, int]]:
    """A connection that can neither write nor checkpoint, and the store's format, which is 0 for an empty file.

    `at_rest` promises that no dealer will start on it, so that nothing need be created beside it. Errors call
    it `name`, if that is given.
    """
    name, size, log = name or path, path.stat().st_size, log_of(path.resolve())
    logged = log.exists() and log.stat().st_size
    if size < _SMALLEST_PAGE_BYTES and logged:  # SQLite would delete the log.
        raise Damaged(f"{name} is empty though its log is not")
    whole = quote(
        os.fsencode(path.resolve().as_posix()), "/:"
    )  # SQLite refuses what `as_uri` makes of a Windows share.
    address = (
        f"file://{'' if whole.startswith('/') else '/'}{whole}?mode=ro&immutable={int(at_rest and not log.exists())}"
    )
    with closing(sqlite3.connect(address, uri=True)) as db:
        (application,), (version,) = (db.execute(f"PRAGMA {each}").fetchone() for each in _FORMAT_PRAGMAS)
        # SQLite reads a part of a page as if zeros followed. With a log, it may be a checkpoint that was cut off.
        if not logged and size % db.execute("PRAGMA page_size").fetchone()[0]:
            raise Damaged(f"{name} is damaged (it is cut short)")
        if not application and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            version = 0
        elif application != _APPLICATION:
            raise Foreign(f"{name} is not a cutcard store")
        if version > FORMAT:
            raise StoreError(f"{name} has format {version}, newer than this cutcard's {FORMAT}; upgrade")
        yield db, version


@contextmanager
def drafting(draft: Path) -> Iterator[sqlite3.Connection]:
    """A connection to an empty file that is thrown away on failure, and so needs no journal. Commits are synced."""
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        for setting in (f"page_size = {PAGE_BYTES}", "journal_mode = OFF", "synchronous = FULL", "fullfsync = 1"):
            db.execute(f"PRAGMA {setting}")
        yield db


def copy_pages(source: sqlite3.Connection, draft: Path) -> None:
    """The store at one moment, damage and all. While this reads, a dealer's log grows, so it does nothing else."""
    with drafting(draft) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # The copy is one file, which opens on a read-only disk too.


def fault_in(db: sqlite3.Connection) -> str | None:
    """The first thing that SQLite's integrity check finds."""
    try:
        (found,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if found == "ok" else str(found).rpartition("\n")[2]
