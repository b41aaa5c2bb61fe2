"""A lock on a file, which one process holds at a time."""

import sys


def lock_file(descriptor: int) -> None:
    """Hold the lock until the file is closed or the process dies. Raises `OSError` if another process holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
