"""The tokens of this user's seats, in private files, so that playing again resumes."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from cutcard_tools.address import THIS_MACHINE

KEEP_DAYS = 90
"""This is well past the time for which a dealer keeps an unused table."""


class SavedSeats:
    """The saved seats of one name at one dealer. Each has its own file, so that concurrent programs never share one."""

    def __init__(self, server: str, name: str, *, watching: bool) -> None:
        address = urlsplit(server)
        host = THIS_MACHINE[0] if address.hostname in THIS_MACHINE else address.hostname
        self._folder = platformdirs.user_state_path("cutcard") / "seats"
        self._owner = _digest(f"{address.scheme} {host} {address.port} {address.path} {watching} {name}")

    def token(self, table: str) -> str | None:
        return _read(self._file(table))[1]

    def latest_table(self) -> str | None:
        with suppress(OSError, ValueError):
            return _read(max(self._folder.glob(f"{self._owner}-*"), key=lambda file: file.stat().st_mtime))[0]
        return None

    def remember(self, table: str, token: str) -> None:
        """Raises `OSError`."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(self._file(table), "w", encoding="utf-8", opener=private) as file:
            file.write(f"{table}\n{token}\n")
        for old in self._folder.iterdir():
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > KEEP_DAYS * 86_400:
                    old.unlink()

    def forget(self, table: str) -> None:
        with suppress(OSError):
            self._file(table).unlink()

    def _file(self, table: str) -> Path:
        return self._folder / f"{self._owner}-{_digest(table)}"


def _read(file: Path) -> tuple[str, str] | tuple[None, None]:
    try:
        table, token = file.read_text(encoding="utf-8").splitlines()
    except (OSError, ValueError):
        return None, None
    return table, token


def private(path: str, flags: int) -> int:
    """An `opener` for a file that only its owner can read."""
    return os.open(path, flags, 0o600)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
