"""Tells whether a SQLite store may have gone back in time, by what a copy cannot bring along.

| what was put back | how it shows |
|---|---|
| the lock file, or a database from an earlier run | the lock file's ctime is not the one in the database |
| the database alone, after a crash | `cutcard.commits` has counted more commits than the database, or is gone |
| that file too, with its time | it was put in place later than it was written |
"""

import logging
import os
import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path

from cutcard_server.store.folder import LOCK_FILE

log = logging.getLogger("cutcard")

COUNT_FILE = "cutcard.commits"

_SAME_MOMENT_NS = 10_000_000


class RollbackCheck:
    """`generation` is new if this is not the database that was last used here. `lock` is the open lock file."""

    def __init__(self, db: sqlite3.Connection, folder: Path, lock: int) -> None:
        self._db, self._lock, self._descriptor = db, folder / LOCK_FILE, lock
        self.generation, self._commits, lock_ns = db.execute("SELECT * FROM generation").fetchone()
        if is_new := not (path := folder / COUNT_FILE).exists():
            path.touch(0o600)
        counted, written = int.from_bytes(path.read_bytes()[:8]), path.stat()
        replaced = is_new or written.st_ctime_ns - written.st_mtime_ns > _SAME_MOMENT_NS
        if counted > self._commits or (lock_ns is not None and (replaced or lock_ns != self._lock.stat().st_ctime_ns)):
            log.warning("%s was restored or copied, so hands in play are dealt again from new shuffles", folder)
            self.generation, self._commits = secrets.token_hex(8), max(self._commits, counted)
            db.execute("UPDATE generation SET id = ?, commits = ?", (self.generation, self._commits))
        self._mark_the_lock()
        self._file = path.open("r+b", buffering=0)
        self._write()

    def _mark_the_lock(self) -> None:
        """Give the lock file a new ctime. A crash in between leaves none in the database, which shows nothing."""
        with suppress(sqlite3.Error, OSError):  # A full disk must not keep the dealer from starting or stopping.
            self._db.execute("UPDATE generation SET lock_ns = NULL")
            os.utime(self._lock)
            os.fsync(self._descriptor)
            self._db.execute("UPDATE generation SET lock_ns = ?", (self._lock.stat().st_ctime_ns,))

    def count_commit(self) -> None:
        """Call this inside each transaction."""
        self._db.execute("UPDATE generation SET commits = ?", (self._commits + 1,))

    def committed(self) -> None:
        """The file follows the database, and is never synced: after a crash it is behind, which shows nothing."""
        self._commits += 1
        self._write()

    def _write(self) -> None:
        with suppress(OSError):
            self._file.seek(0)
            self._file.write(self._commits.to_bytes(8))

    def close(self) -> None:
        self._mark_the_lock()
        self._file.close()
