"""`cutcard backup` and `cutcard restore`."""

import logging
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cutcard.wording import counted
from cutcard_tools import process
from cutcard_tools.output import files
from cutcard_tools.output.messages import INCOMPLETE, fail, say

if TYPE_CHECKING:
    from cutcard_server.store.backup_file import BackupFile

PIPE = Path("-")

Data = Annotated[
    Path | None, Option(envvar="CUTCARD_DATA", help="The dealer's folder.", show_default="your data folder")
]
Database = Annotated[str | None, Option(envvar="CUTCARD_DATABASE", help="The nodes' PostgreSQL.", metavar="URL")]


def backup(
    file: Annotated[Path, Argument(help="A new file, or - for standard output.", metavar="FILE")],
    data: Data = None,
    database: Database = None,
) -> None:
    """Copy every table to a file and verify it. The dealer may be running."""
    from cutcard_server.store import folder_backup
    from cutcard_server.store.backup_file import BackupFile
    from cutcard_server.store.sqlite_file import explaining
    from cutcard_tools.cli.serve_storage import chosen_store

    place, name = chosen_store(data, database), Path("standard output") if file == PIPE else file
    with (
        _tidy_on_sigterm(),
        explaining("write", name),
        _to_the_pipe() if file == PIPE else _to_a_new_file(file) as draft,
    ):
        if isinstance(place, Path):
            folder_backup.back_up(place, draft)
        else:
            from cutcard_server.store.postgres.backup import back_up

            back_up(str(place), draft)
        with BackupFile(draft, Path(f"the copy of {_named(place)}")) as copy:
            tables, is_damaged = _verify(copy)
    verdict = "with the damage above" if is_damaged else "verified"
    say(f"backed up {tables} from {_named(place)} to {name}, {verdict}")
    if is_damaged:
        raise SystemExit(INCOMPLETE)


def restore(
    file: Annotated[Path, Argument(help="A backup, or - for standard input.", metavar="FILE")],
    data: Data = None,
    database: Database = None,
    replace: Annotated[
        bool,
        Option("--replace", help="Replace the tables that are there. A folder keeps them aside; PostgreSQL does not."),
    ] = False,
    allow_damage: Annotated[bool, Option("--allow-damage", help="Restore a backup that has damaged tables.")] = False,
) -> None:
    """Verify a backup and put it in the store. The dealer must be stopped."""
    from cutcard_server.store.backup_file import BackupFile
    from cutcard_server.store.folder_backup import FolderRestore
    from cutcard_server.store.sqlite_file import explaining
    from cutcard_tools.cli.serve_storage import chosen_store

    place = chosen_store(data, database)
    with _tidy_on_sigterm(), ExitStack() as stack:
        with explaining("read", name := Path("standard input") if file == PIPE else file):
            readable = _from_the_pipe(stack) if file == PIPE else _existing(file)
        source = stack.enter_context(BackupFile(readable, name))
        if isinstance(place, Path):
            put = FolderRestore(place, replace, stack).put
        else:
            from cutcard_server.store.postgres.backup import DatabaseRestore

            put = DatabaseRestore(str(place), replace, stack).put
        tables, is_damaged = _verify(source)
        if is_damaged and not allow_damage:
            fail(f"{name} has the damage above, so nothing was restored; --allow-damage restores all that is sound")
        kept = put(source)
    say(f"restored {tables} to {_named(place)}; hands that were in play will be called off")
    if kept:
        say(f"the store that was there stays in {kept} until you delete it")


def _named(place: object) -> object:
    """A URL may hold a password."""
    return place if isinstance(place, Path) else "PostgreSQL"


def _verify(backup: "BackupFile") -> tuple[str, bool]:
    """Names all damage. Returns how many tables there are, and whether there was any."""
    from cutcard_server.journal.damage import damage_to

    async def damaged(codes: list[str]) -> int:
        found = 0
        for code in codes:
            if damage := await damage_to(backup, code):
                say(f"damaged: table {code} {damage.value}")
                found += 1
        return found

    logging.getLogger("cutcard").addHandler(logging.NullHandler())  # It would repeat the damage, without the code.
    codes = [code for code, *_ in backup.rows("tables")]
    found = process.run(damaged(codes))
    for fault in backup.faults:
        say(f"damaged: {fault}")
    return counted(len(codes), "table"), bool(found or backup.faults)


@contextmanager
def _tidy_on_sigterm() -> Iterator[None]:
    """A scheduler's time limit must not leave a draft with every card behind."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, usual)
        yield


@contextmanager
def _to_a_new_file(path: Path) -> Iterator[Path]:
    def check_that_it_is_new() -> None:
        if path.is_dir():
            raise files.CannotCreate(path, f"it is a folder; give a file's name, such as {path / 'club.db'}")
        if os.path.lexists(path):
            raise files.CannotCreate(path)

    check_that_it_is_new()
    if not path.parent.is_dir():  # It may be a disk that is not mounted.
        raise files.CannotCreate(path, f"there is no folder {path.parent}")
    with files.replacing(path, private=True) as file:
        yield Path(file.name)
        check_that_it_is_new()


@contextmanager
def _to_the_pipe() -> Iterator[Path]:
    if sys.stdout.isatty():
        fail("a backup is not text; send standard output to a file or a pipe", 2)
    with ExitStack() as stack:
        yield (draft := _scratch_file(stack))
        with draft.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _from_the_pipe(stack: ExitStack) -> Path:
    if sys.stdin.isatty():
        fail("standard input is a terminal; send a backup to it, or give a file's name", 2)
    with (path := _scratch_file(stack)).open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return path


def _scratch_file(stack: ExitStack) -> Path:
    (path := Path(stack.enter_context(TemporaryDirectory(prefix="cutcard-"))) / "backup.db").touch(0o600)
    return path


def _existing(path: Path) -> Path:
    if path.is_dir():
        fail(f"{path} is a folder; give a file that cutcard backup wrote, or a data folder's cutcard.db")
    if path.exists() and not path.is_file():
        fail(f"{path} is not a file; to read a pipe, send it to standard input and give -")
    path.open("rb").close()  # SQLite would not say why it cannot.
    return path
