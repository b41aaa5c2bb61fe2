"""The data folder: private to its owner, and held by one server at a time."""

import os
import stat
from contextlib import ExitStack
from pathlib import Path

from cutcard.system.file_lock import lock_file
from cutcard_server.store import StoreError

LOCK_FILE = "cutcard.lock"


def claim(folder: Path, files: list[str], stack: ExitStack) -> int:
    """Lock the folder, making it and the first of `files` if need be. Returns the lock, which `stack` closes.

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
    try:  # SQLite gives its other files the first one's mode. Files restored from a backup may have any.
        os.close(os.open(folder / files[0], os.O_RDWR | os.O_CREAT, 0o600))
        for path in (folder / name for name in files):
            if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077:
                path.chmod(0o600)
    except OSError as error:
        raise StoreError(f"cannot write {error.filename}: {error.strerror}") from None
    return lock
