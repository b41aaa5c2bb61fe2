"""This user's secret and the tokens of its seats, in private files, so that playing again resumes."""

import hashlib
import hmac
import os
import secrets
import time
from contextlib import AsyncExitStack, suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from cutcard.system.file_lock import lock_file
from cutcard_tools.address import THIS_MACHINE
from cutcard_tools.output.files import make_folder, open_privately, replace_file, sync

SECRET_BYTES = 32

KEEP_DAYS = 90
"""This is well past the time for which a dealer keeps an unused table."""


class SavedSeats:
    """The saved seats of one name at one dealer. Each has its own file, so that concurrent programs never share one."""

    def __init__(self, server: str, name: str, *, watching: bool) -> None:
        address = urlsplit(server)
        host = THIS_MACHINE[0] if address.hostname in THIS_MACHINE else address.hostname
        self._folder = _folder()
        self._owner = _digest(f"{address.scheme} {host} {address.port} {address.path} {watching} {name}")
        self._identity = f"{address.scheme} {host} {address.port} {address.path} {name}"

    @cached_property
    def player(self) -> str:
        """The secret of this name at this dealer. It is the same for watching and for playing.

        Each dealer gets a secret of its own, so that none can pose as this user at another. If the file from which
        they derive cannot be kept, the secret lasts for this run only.
        """
        try:
            key = _stored_key(self._folder.with_name("player"))
        except OSError:
            key = secrets.token_bytes(SECRET_BYTES)
        return hmac.new(key, self._identity.encode(errors="replace"), "sha256").hexdigest()

    def claim(self, table: str, held: AsyncExitStack) -> bool:
        """Hold this seat until `held` closes or the process dies. Returns False if another process holds it."""
        try:
            make_folder(self._folder, private=True)
            path = self._folder / f"lock-{self._file(table).name}"
            lock_file(held.enter_context(open(path, "wb", opener=open_privately)).fileno())  # noqa: SIM115
        except OSError:
            return False
        return True

    def token(self, table: str) -> str | None:
        return _read(self._file(table))[1]

    def latest_table(self) -> str | None:
        with suppress(OSError, ValueError):
            return _read(max(self._folder.glob(f"{self._owner}-*"), key=lambda file: file.stat().st_mtime))[0]
        return None

    def remember(self, table: str, token: str) -> None:
        """Raises `OSError`."""
        replace_file(self._file(table), f"{table}\n{token}\n".encode(), private=True)
        for old in self._folder.iterdir():
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > KEEP_DAYS * 86_400:
                    old.unlink()

    def forget(self, table: str) -> None:
        with suppress(OSError):
            self._file(table).unlink()

    def remember_leaving(self, table: str) -> None:
        """Keep the token apart, as it takes no place now but can still read its record."""
        with suppress(OSError):
            self._file(table).replace(self._folder / f"left-{self._file(table).name}")

    def token_that_left(self, table: str) -> str | None:
        return _read(self._folder / f"left-{self._file(table).name}")[1]

    def record_file(self, table: str) -> Path:
        """Where a bot's record is kept once its seat is given up, since a table remembers only its latest leavers."""
        return self._folder / f"record-{self._file(table).name}.jsonl"

    def _file(self, table: str) -> Path:
        return self._folder / f"{self._owner}-{_digest(table)}"


def evidence_file(link: str, place: int) -> Path:
    """Where the cuts that were revealed at a place are kept from one run to the next."""
    return _folder() / f"cuts-{_digest(f'{link} {place}')}.json"


def _folder() -> Path:
    return platformdirs.user_state_path("cutcard") / "seats"


def replacements(server: str, token: str) -> SavedSeats:
    """Where the token that replaced this one is saved, when its place moves to this machine."""
    return SavedSeats(server, f"#{token}", watching=False)


def current_token(server: str, token: str) -> str:
    """The token or its replacement, so that a link which moved a place to this machine goes on working here."""
    saved = replacements(server, token)
    return saved.token(saved.latest_table() or "") or token


def _stored_key(file: Path) -> bytes:
    make_folder(file.parent, private=True)
    with open(file, "a+b", buffering=0, opener=open_privately) as stored:
        # Two first runs may both append. They agree all the same, because both read what came first.
        if stored.seek(0, os.SEEK_END) < SECRET_BYTES:
            stored.write(secrets.token_bytes(SECRET_BYTES))
        sync(stored, file)  # No dealer may learn a secret that a power cut could still take.
        stored.seek(0)
        return stored.read(SECRET_BYTES)


def _read(file: Path) -> tuple[str, str] | tuple[None, None]:
    try:
        table, token = file.read_text(encoding="utf-8").splitlines()
    except (OSError, ValueError):
        return None, None
    return table, token


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
