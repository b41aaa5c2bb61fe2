"""Writes files: one that the user names replaces nothing, and one of the command's own is replaced whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from cutcard.errors import CutcardError
from cutcard.system.file_lock import lock_file
from cutcard.system.syncing import sync_content, sync_name

DRAFT = ".cutcard-draft"
"""Ends the name under which `replacing` writes. A killed process leaves such a file behind."""


class CannotCreate(CutcardError):
    """The name is taken, or nothing can be written there."""

    def __init__(self, path: Path, cause: object = "it exists already; give another name, or delete it") -> None:
        super().__init__(f"cannot write {path}: {getattr(cause, 'strerror', None) or cause}")


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Raises `CannotCreate`. An empty file, a pipe and a device have nothing to lose, and count as new."""
    try:
        file = path.open("ab")  # Whatever happens between here and the check, this mode destroys nothing.
    except (OSError, ValueError) as error:
        raise CannotCreate(path, error) from None
    try:
        if on_disk := S_ISREG(os.fstat(file.fileno()).st_mode):
            try:
                lock_file(file.fileno())
            except (BlockingIOError, PermissionError):
                raise CannotCreate(path, "another command is writing it") from None
            except OSError:  # Some network folders have no locks.
                pass
            if os.fstat(file.fileno()).st_size:
                raise CannotCreate(path)
        yield file
        write(file, b"", synced=on_disk)
    finally:
        with suppress(OSError):  # A write that has failed would fail again.
            file.close()


def write(file: BinaryIO, content: bytes, *, synced: bool = False) -> None:
    """Add to a `new_file` at once. Raises `CutcardError`."""
    try:
        file.write(content)
        file.flush()
        if synced:
            sync(file, Path(file.name))
    except OSError as error:
        raise CutcardError(f"cannot write {file.name}: {error.strerror}") from None


def new_folder(path: Path) -> None:
    """Raises `CannotCreate`. An empty folder counts as new."""
    try:
        make_folder(path)
        if any(path.iterdir()):
            raise CannotCreate(path)
    except OSError as error:
        raise CannotCreate(path, error) from None


@contextmanager
def replacing(
    path: Path, *, private: bool = False, synced: bool = True, keep_existing: bool = False
) -> Iterator[BinaryIO]:
    """Write one of the command's own files. A crash, or if `synced` a power cut, leaves it whole: old or new.

    With `keep_existing`, the first of several writers wins.
    """
    make_folder(path.parent, private=private)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{DRAFT}")
    try:
        with open(draft, "xb", opener=open_privately if private else None) as file:
            yield file
            if synced:
                file.flush()
                sync_content(file.fileno())
        if keep_existing:
            with suppress(FileExistsError):
                path.hardlink_to(draft)
        else:
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if synced:
        sync_name(path)


def replace_file(path: Path, content: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(content)


def make_folder(path: Path, *, private: bool = False) -> None:
    missing = [each for each in (path, *path.parents) if not each.exists()]
    path.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    for each in missing:
        sync_name(each)


def open_privately(path: str, flags: int) -> int:
    """An `opener` for a file that only its owner can read."""
    return os.open(path, flags, 0o600)


def sync(file: BinaryIO, path: Path) -> None:
    """Put an open file on the disk, with its name."""
    file.flush()
    sync_content(file.fileno())
    sync_name(path)
