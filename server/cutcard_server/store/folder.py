"""The data folder: private to its owner, and held by one server at a time."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cutcard.system.file_lock import lock_file
from cutcard.system.syncing import sync_name
from cutcard_server.store import StoreError

LOCK_FILE = "cutcard.lock"
DRAFT_FILE = "cutcard.draft"


def claim(folder: Path, stack: ExitStack) -> int:
    """Lock the folder, making it if need be. Returns the lock, which `stack` closes.

    SQLite would let two servers share one file, each with its own idea of a table. The lock is the operating
    system's, so it goes when a killed server does.
    """
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.callback(os.close, lock := os.open(folder / LOCK_FILE, os.O_RDWR | os.O_CREAT, 0o600))
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(f"cannot use {folder} as the data folder: {cause}; choose another with --data") from None
    try:
        lock_file(lock)
    except OSError:
        raise StoreError(f"another server is using {folder}; stop it, or choose another folder with --data") from None
    return lock


def make_private(folder: Path, files: list[str]) -> None:
    """The first is made if need be, and SQLite gives the others its mode. Files put back by hand may have any."""
    try:
        os.close(os.open(folder / files[0], os.O_RDWR | os.O_CREAT, 0o600))
        for path in (folder / name for name in files):
            if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077:
                path.chmod(0o600)
    except OSError as error:
        raise StoreError(f"cannot write {error.filename}: {error.strerror}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty, private file in a claimed folder, to write and sync. At the end it takes this name."""
    draft = path.with_name(DRAFT_FILE)
    _discard(draft)  # A killed process leaves its own.
    try:
        draft.touch(0o600)
        yield draft
        draft.replace(path)
    finally:
        _discard(draft)
    sync_name(path)


def _discard(draft: Path) -> None:
    for path in draft.parent.glob(f"{draft.name}*"):
        path.unlink()


def give_to(owner: os.stat_result, path: Path) -> None:
    """What root makes for another user's dealer has to be that user's, or the dealer could not start."""
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
