"""The store in one SQLite file.

Its calls run on the event loop, since they take less time than handing them to a thread would. Only a commit that
waits for the disk is finished in a thread.

One connection does all writing and every checkpoint. In SQLite 3.7.0 to 3.51.2, a checkpoint on one connection that
overlaps a commit on another can corrupt the file (the WAL-reset bug, sqlite.org/wal.html). A single connection runs
one statement at a time, so on no version can the two overlap. Never move a checkpoint to a second connection.
"""

import asyncio
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from cutcard_server.store import Damaged, NotStored, Store, StoreError, Uncertain, Writes
from cutcard_server.store import folder as data_folder
from cutcard_server.store.rollback import RollbackCheck

FORMAT = 4
"""Format 2 adds compressed entries, 3 the generation and the fact `Restored`, and 4 what an operator does.

Older rows stay valid.
"""

FILE = "cutcard.db"
PAGE_BYTES = 1024
"""A commit rewrites one page of the index for each table in it, so small pages halve its cost."""

CHECKPOINT_PAGES = 4_000
"""The commit that fills the log this far also moves it into the file. A small log keeps that pause short."""

_APPLICATION = int.from_bytes(b"cutc")
_FORMAT_PRAGMAS = ("application_id", "user_version")
_SMALLEST_PAGE_BYTES = 512
_LAST_SNAPSHOT = "FROM snapshots WHERE code = ? AND seq <= ? ORDER BY seq DESC, part DESC LIMIT 1"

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

# After any other failure of COMMIT, such as a failed fsync, the log may hold the whole transaction.
_CERTAINLY_NOT_KEPT = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_BUSY", "SQLITE_READONLY"}


def migrate(db: sqlite3.Connection, found: int) -> None:
    """Bring a store to today's format, in one transaction. An empty database has format 0."""
    steps = [step for made, step in ((1, _FORMAT_1), (3, _FORMAT_3), (4, _FORMAT_4)) if made > found]
    db.executescript(f"BEGIN; {''.join(steps)} PRAGMA user_version = {FORMAT}; COMMIT;")


@cache
def _for_sqlite(query: str) -> str:
    return re.sub(r"\$[0-9]", "?", query).replace("cutcard.", "")


class SqliteTables(Store):
    """The statements of a store in SQLite, be it a file or memory."""

    _db: sqlite3.Connection
    path: Path

    def _write(self, writes: Writes) -> None:
        db = self._db
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", writes.entries)
        if writes.snapshots:
            db.executemany("INSERT INTO snapshots VALUES (?, ?, ?, ?)", writes.snapshots)
        for code, header in writes.headers.items():
            db.execute("REPLACE INTO tables VALUES (?, ?, ?, ?)", (code, *header))
        for key, table in writes.keys.items():
            if table is None:
                db.execute("DELETE FROM keys WHERE key = ?", (key,))
            else:
                db.execute("REPLACE INTO keys VALUES (?, ?)", (key, table))
        for code, seq in writes.trims.items():
            if kept := db.execute(f"SELECT code, seq, part {_LAST_SNAPSHOT}", (code, seq)).fetchone():
                db.execute("DELETE FROM entries WHERE code = ? AND (seq, part) <= (?, ?)", kept)
                db.execute("DELETE FROM snapshots WHERE code = ? AND (seq, part) < (?, ?)", kept)
        for code in writes.drops:
            for name in ("entries", "snapshots", "keys", "tables"):
                db.execute(f"DELETE FROM {name} WHERE code = ?", (code,))
        for network, since in writes.blocks.items():
            if since is None:
                db.execute("DELETE FROM blocks WHERE network = ?", (network,))
            else:
                db.execute("REPLACE INTO blocks VALUES (?, ?)", (network, since))

    async def _read(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(_for_sqlite(query), values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"cannot read {self.path}: {error}") from None


class SqliteStore(SqliteTables):
    """Tables in `folder`. They survive a killed process, and unless `fsync` is turned off, a loss of power too."""

    def __init__(self, folder: Path, *, fsync: bool = True) -> None:
        self.path = folder / FILE
        with ExitStack() as stack:
            self._open(data_folder.claim(folder, [FILE, f"{FILE}-wal", f"{FILE}-shm"], stack), fsync, stack)
            self._syncer = stack.enter_context(ThreadPoolExecutor(1, "cutcard-sync")) if fsync else None
            self._held = stack.pop_all()
        self.generation: str = self._rollback_check.generation

    def _open(self, lock: int, fsync: bool, stack: ExitStack) -> None:
        try:
            found = self._inspect()
            self._db = db = sqlite3.connect(self.path, isolation_level=None, timeout=0.1, check_same_thread=False)
            stack.callback(db.close)
            db.execute(f"PRAGMA page_size = {PAGE_BYTES}")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute(f"PRAGMA synchronous = {'FULL' if fsync else 'NORMAL'}")
            # On macOS a plain fsync orders nothing, so without these even a checkpoint could leave the file unsound.
            db.execute(f"PRAGMA fullfsync = {int(fsync)}")
            db.execute("PRAGMA checkpoint_fullfsync = 1")
            db.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
            if found != FORMAT:
                migrate(db, found)
            self._rollback_check = stack.enter_context(closing(RollbackCheck(db, self.path.parent, lock)))
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"):
                raise Damaged(f"{self.path} is damaged ({error}); restore a backup, or move it away") from None
            raise StoreError(f"cannot open {self.path}: {error}") from None

    def _inspect(self) -> int:
        """The file's format, or 0 if it is new. It is opened read-only, so one that is refused stays as it was."""
        log = Path(f"{self.path}-wal")
        size, logged = self.path.stat().st_size, log.exists() and log.stat().st_size
        if size < _SMALLEST_PAGE_BYTES and logged:  # SQLite would delete the log.
            raise Damaged(f"{self.path} is empty though its log is not; restore a backup, or move both away")
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            (application,), (version,) = (db.execute(f"PRAGMA {name}").fetchone() for name in _FORMAT_PRAGMAS)
            # SQLite reads a part of a page as if zeros followed. With a log, it may be a checkpoint that was cut off.
            if not logged and size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise Damaged(f"{self.path} is damaged (it is cut short); restore a backup, or move it away")
            if not application and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                return 0
            if application != _APPLICATION:
                raise StoreError(f"{self.path} is not a cutcard store; move it away, or choose another folder")
            if version > FORMAT:
                raise StoreError(f"{self.path} has format {version}, newer than this cutcard's {FORMAT}; upgrade")
            for name in ("tables", "keys", "entries", "snapshots"):
                db.execute(f"SELECT * FROM {name} LIMIT 1").fetchall()
            return int(version)

    async def commit(self, writes: Writes) -> None:
        written = False
        try:
            self._db.execute("BEGIN IMMEDIATE")
            self._write(writes)
            self._rollback_check.count_commit()
            written = True
            if self._syncer:
                await asyncio.get_running_loop().run_in_executor(self._syncer, self._db.commit)
            else:
                self._db.commit()
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                self._db.execute("ROLLBACK")
            # Emptying the log into the file needs no new space once the file has free pages, and frees the log's.
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA wal_checkpoint(RESTART)")
            certain = not written or getattr(error, "sqlite_errorname", "") in _CERTAINLY_NOT_KEPT
            raise (NotStored if certain else Uncertain)(f"cannot write {self.path}: {error}") from None
        self._rollback_check.committed()

    async def close(self) -> None:
        self._held.close()
