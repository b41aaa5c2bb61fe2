"""Puts what was written on the disk, so that it outlasts a loss of power."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def sync_content(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync stops at the drive's cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def sync_name(path: Path) -> None:
    """This covers the other names in its folder too."""
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync_content(folder)
        finally:
            os.close(folder)
