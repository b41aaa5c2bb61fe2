"""The store in one SQLite file.

Its calls run on the event loop, since they take less time than handing them to a thread would. Only a commit that
waits for the disk is finished in a thread.

One connection does all writing and every checkpoint. In SQLite 3.7.0 to 3.51.2, a checkpoint on one connection that
overlaps a commit on another can corrupt the file (the WAL-reset bug, sqlite.org/wal.html). A single connection runs
one statement at a time, so on no version can the two overlap. Never move a checkpoint to a second connection.
"""

import asyncio
import logging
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
from cutcard_server.store.sqlite_file import (
    FORMAT,
    PAGE_BYTES,
    Foreign,
    copy_pages,
    explaining,
    fault_in,
    migrate,
    reading,
)

log = logging.getLogger("cutcard")

FILE = "cutcard.db"

CHECKPOINT_PAGES = 4_000
"""The commit that fills the log this far also moves it into the file. A small log keeps that pause short."""

_LAST_SNAPSHOT = "FROM snapshots WHERE code = ? AND seq <= ? ORDER BY seq DESC, part DESC LIMIT 1"

# After any other failure of COMMIT, such as a failed fsync, the log may hold the whole transaction.
_CERTAINLY_NOT_KEPT = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_BUSY", "SQLITE_READONLY"}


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
            kind = Damaged if getattr(error, "sqlite_errorname", "") == "SQLITE_CORRUPT" else StoreError
            raise kind(f"cannot read {self.path}: {error}") from None


class SqliteStore(SqliteTables):
    """Tables in `folder`. They survive a killed process, and unless `fsync` is turned off, a loss of power too."""

    def __init__(self, folder: Path, *, fsync: bool = True) -> None:
        self.path = folder / FILE
        with ExitStack() as stack:
            lock = data_folder.claim(folder, stack)
            data_folder.make_private(folder, [FILE, f"{FILE}-wal", f"{FILE}-shm"])
            try:
                with explaining("open", self.path):
                    self._open(lock, fsync, stack)
            except Damaged as error:
                raise Damaged(f"{error}; put a backup in its place with cutcard restore, or move it away") from None
            except Foreign as error:
                raise Foreign(f"{error}; move it away, or choose another folder") from None
            self._syncer = stack.enter_context(ThreadPoolExecutor(1, "cutcard-sync")) if fsync else None
            self._held = stack.pop_all()
        self.generation: str = self._rollback_check.generation

    def _open(self, lock: int, fsync: bool, stack: ExitStack) -> None:
        with reading(self.path) as (before, found):  # So a file that is refused stays as it was.
            for name in ("tables", "keys", "entries", "snapshots") if found else ():
                before.execute(f"SELECT * FROM {name} LIMIT 1").fetchall()
            if 0 < found < FORMAT:
                self._keep_a_copy(before, found)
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

    def _keep_a_copy(self, db: sqlite3.Connection, found: int) -> None:
        """A migration cannot be undone. Damage that the store already has does not hold it up."""
        kept, change = self.path.with_name(f"cutcard-format-{found}.db"), f"{self.path} from format {found} to {FORMAT}"
        try:
            with explaining("write", kept), data_folder.replacing(kept) as draft:
                copy_pages(db, draft)
                with reading(draft, at_rest=True) as (copy, _):
                    if (fault := fault_in(copy)) and not fault_in(db):
                        raise Damaged(f"the copy is damaged ({fault})")
        except StoreError as error:
            raise StoreError(f"will not migrate {change} without keeping a copy: {error}") from None
        if fault:
            log.error("%s is damaged (%s); see cutcard backup, and cutcard restore --allow-damage", self.path, fault)
        log.warning("migrating %s; a copy for the earlier release stays in %s until you delete it", change, kept)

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
