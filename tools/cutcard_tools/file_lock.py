"""A lock on a file, which one process holds at a time."""

import sys
from typing import BinaryIO


def lock_file(file: BinaryIO) -> None:
    """Hold the lock until the file is closed or the process dies. Raises `OSError` if another process holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
