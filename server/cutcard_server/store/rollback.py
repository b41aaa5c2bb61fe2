"""Tells whether a SQLite store may have gone back in time, by what a copy cannot bring along.

| what was put back | how it shows |
|---|---|
| the database alone | the file `cutcard.commits` has counted more commits than the database |
| the folder, or the database in a new one | the lock file is not the one that the database knows, by its ctime |
| only the files that differ, with their times | `cutcard.commits` was put in place later than it was written |
"""

import logging
import os
import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path

log = logging.getLogger("cutcard")

COUNT_FILE = "cutcard.commits"

_SAME_MOMENT_NS = 10_000_000


class RollbackCheck:
    """`generation` is new if this is not the database that was last used here. `lock` is the open lock file."""

    def __init__(self, db: sqlite3.Connection, folder: Path, lock: int) -> None:
        if not (folder / COUNT_FILE).exists():
            (folder / COUNT_FILE).touch(0o600)
        self._db, self._file = db, (folder / COUNT_FILE).open("r+b", buffering=0)
        try:
            self.generation, self._commits, known_lock_ns = db.execute("SELECT * FROM generation").fetchone()
            counted, written = int.from_bytes(self._file.read(8)), os.fstat(self._file.fileno())
            lock_ns = os.fstat(lock).st_ctime_ns
            copied = known_lock_ns not in (None, lock_ns) or written.st_ctime_ns - written.st_mtime_ns > _SAME_MOMENT_NS
            if went_back := copied or counted > self._commits:
                log.warning("%s was restored or copied, so hands in play are dealt again from new shuffles", folder)
                self.generation, self._commits = secrets.token_hex(8), max(self._commits, counted)
            if went_back or known_lock_ns is None:
                row = self.generation, self._commits, lock_ns
                db.execute("UPDATE generation SET id = ?, commits = ?, lock_ns = ?", row)
            self._write()
        except BaseException:
            self.close()
            raise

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
        self._file.close()
