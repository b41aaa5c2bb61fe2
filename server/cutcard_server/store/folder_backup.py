"""Copies a data folder's store out, and puts a backup in its place."""

import os
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

from cutcard.system.syncing import sync_content, sync_name
from cutcard_server.store import Damaged, StoreError
from cutcard_server.store import folder as data_folder
from cutcard_server.store.backup_file import BackupFile, Occupied, signs_of_use, write_rows
from cutcard_server.store.sqlite import FILE
from cutcard_server.store.sqlite_file import copy_pages, explaining, fault_in, log_of, reading


def back_up(folder: Path, draft: Path) -> None:
    """This touches neither the lock nor the count of commits, by which a dealer would think itself restored."""
    with ExitStack() as stack:
        with explaining("read", path := folder / FILE):
            db, found = stack.enter_context(reading(path)) if path.exists() else (None, 0)
        if not (db and found):
            raise StoreError(f"there is no store in {folder}; name the dealer's with --data or --database")
        copy_pages(db, draft)


class FolderRestore:
    """Keeps dealers out of the folder until `stack` closes. A kill at any point leaves the old store or the new."""

    def __init__(self, folder: Path, replace: bool, stack: ExitStack) -> None:
        self._path, lock = folder / FILE, folder / data_folder.LOCK_FILE
        if self._path.is_symlink():
            raise StoreError(f"{self._path} is a link; put the file itself there, or link the whole folder instead")
        with explaining("write", folder):
            dealers = [path for path in (self._path, lock) if path.exists()]
            data_folder.claim(folder, stack)
            self._owner = (dealers[0] if dealers else folder).stat()
            if lock not in dealers:
                data_folder.give_to(self._owner, lock)
        self._opens, self._has_tables = False, self._path.exists()
        try:
            with explaining("read", self._path), reading(self._path) as (db, found):
                self._has_tables = bool(found and any(db.execute(each).fetchone() for each in signs_of_use(found)))
                self._opens = True
        except StoreError:  # Whatever cannot be read may be worth keeping.
            pass
        if self._has_tables and not replace:
            raise Occupied(folder)

    def put(self, backup: BackupFile) -> Path | None:
        """Returns where the old store is kept. The backup is closed once it is read, since it may be that very file."""
        with explaining("write", self._path), data_folder.replacing(self._path) as draft:
            with backup:
                write_rows(backup.rows, draft)
            with reading(draft, at_rest=True) as (db, _):
                if fault := fault_in(db):
                    raise Damaged(f"the new store in {draft.parent} came out damaged ({fault})")
            data_folder.give_to(self._owner, draft)
            if self._opens:
                self._empty_the_log()
            kept = self._keep_aside() if self._has_tables else None
            for stale in ("-wal", "-shm", "-journal"):
                Path(f"{self._path}{stale}").unlink(missing_ok=True)
            sync_name(draft)
        return kept

    def _empty_the_log(self) -> None:
        """The log has to go before the file does, and the old store must be whole in between."""
        with closing(sqlite3.connect(self._path)) as db:
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StoreError(f"another program is reading {self._path}; try again when it has finished")

    def _keep_aside(self) -> Path:
        stamp = time.strftime("%Y-%m-%d")
        names = (self._path.with_name(f"cutcard-replaced-{stamp}-{number}.db") for number in count(1))
        _link_or_copy(self._path, kept := next(name for name in names if not name.exists()))
        if log_of(self._path).exists():
            _link_or_copy(log_of(self._path), log_of(kept))
        return kept


def _link_or_copy(path: Path, kept: Path) -> None:
    try:
        os.link(path, kept)
    except OSError:  # Not every file system has links.
        kept.touch(0o600)
        shutil.copyfile(path, kept)
        with kept.open("ab") as file:
            sync_content(file.fileno())
