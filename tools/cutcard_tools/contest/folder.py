"""The folder in which a contest keeps its settings, its finished matches, its entrants' keys and their logs."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import asdict, replace

from cutcard.errors import BadMessage, CutcardError
from cutcard.file_lock import lock_file
from cutcard_tools.contest.plan import Fixture, Settings
from cutcard_tools.contest.tally import PlayedMatch

KEY_BYTES = 16
_FLAGS = {"table_size": "--table-size", "logs": "--no-logs", "options": "--option", "game": "GAME"}


class ContestFolder:
    """One contest at a time holds it, for the length of a `with` block."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entrants, self.report, self.result = path / "entrants", path / "report.html", path / "result.json"
        self._settings, self._keys, self._matches = path / "contest.json", path / "keys.json", path / "matches"

    def __enter__(self) -> Self:
        ours = (self.entrants, self.report, self.result, self._keys, self._matches)
        if not self._settings.exists() and (taken := next((each for each in ours if each.exists()), None)):
            raise BadMessage(f"{taken} is not from a contest, and would be overwritten; give another folder with --out")
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock = (self.path / ".lock").open("wb")
        try:
            lock_file(self._lock.fileno())
        except OSError:
            self._lock.close()
            raise CutcardError(f"a contest is already running in {self.path}") from None
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.close()

    def settle(self, wanted: Settings, *, any_seed: bool, fresh: bool) -> Settings:
        """The settings of this contest. If the folder holds one already, they must be the same, unless `fresh`."""
        if self._settings.exists() and not fresh:
            try:
                stored = msgspec.json.decode(self._settings.read_bytes(), type=Settings)
            except msgspec.DecodeError:
                raise CutcardError(f"{self._settings} is damaged; --fresh begins the contest again") from None
            wanted = replace(wanted, seed=stored.seed) if any_seed else wanted
            if differs := next(
                (name for name, value in asdict(wanted).items() if value != getattr(stored, name)), None
            ):
                raise BadMessage(
                    f"{self.path} holds a contest with another {_FLAGS.get(differs, f'--{differs}')}; "
                    "give another folder with --out, or replace that contest with --fresh"
                )
            return stored
        for old in (self._matches, self.entrants):
            shutil.rmtree(old, ignore_errors=True)
        self.write(self._settings, msgspec.json.format(msgspec.json.encode(wanted)))
        return wanted

    def keys(self, names: Iterable[str]) -> dict[str, str]:
        """A key for each of these entrants. One that had a key keeps it."""
        try:
            keys = msgspec.json.decode(self._keys.read_bytes(), type=dict[str, str]) if self._keys.exists() else {}
        except msgspec.DecodeError:
            raise CutcardError(f"{self._keys} is damaged; delete it to give the entrants new keys") from None
        wanted = {name: keys.get(name) or secrets.token_hex(KEY_BYTES) for name in names}
        if wanted:
            self.write(self._keys, msgspec.json.format(msgspec.json.encode(keys | wanted)), mode=0o600)
        return wanted

    def finished(self, fixture: Fixture) -> PlayedMatch | None:
        """The match's result, if it was played to its end."""
        try:
            return msgspec.json.decode((self._matches / f"{fixture.key}.json").read_bytes(), type=PlayedMatch)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def begin(self, fixture: Fixture) -> None:
        """Remove what an unfinished try at the match has left."""
        self.discard(fixture)
        for folder in fixture.plan.folders:
            os.makedirs(folder)

    def discard(self, fixture: Fixture) -> None:
        for folder in fixture.plan.folders:
            shutil.rmtree(folder, ignore_errors=True)

    def finish(self, fixture: Fixture, played: PlayedMatch, errors: list[list[str]]) -> None:
        for folder, lines in zip(fixture.plan.folders, errors, strict=True):
            if lines:
                self.write(Path(folder, "errors.txt"), "".join(f"{line}\n" for line in lines).encode())
        self.write(self._matches / f"{fixture.key}.json", msgspec.json.encode(played))

    def write(self, path: Path, content: bytes, mode: int = 0o666) -> None:
        """Write a file so that it is never seen half written."""
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        partial.replace(path)
