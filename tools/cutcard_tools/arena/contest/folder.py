"""The folder in which a contest keeps its settings, its finished matches, its entrants' keys and their logs."""

import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import asdict, replace

from cutcard.errors import BadMessage, CutcardError
from cutcard.system.file_lock import lock_file
from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.contest.own_files import KEYS, LOGS, MATCHES, OF_A_CONTEST, REPORT, RESULT, SETTINGS
from cutcard_tools.arena.contest.plan import Fixture, Settings
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.contest.wire import LOG_NAME
from cutcard_tools.output.files import DRAFT, make_folder, replace_file

KEY_BYTES = 16
_FLAGS = {
    "table_size": "--table-size",
    "logs": "--no-logs",
    "memory": "--memory or --trusted",
    "options": "--option",
    "game": "GAME",
}
_OTHERWISE = "give another folder with --out, or replace that contest with --fresh"
_MATCH_NAME = re.compile(r"[0-9a-f]{24}\.json")


class ContestFolder:
    """One contest at a time holds it, for the length of a `with` block. It deletes only the files that it writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entrants, self.report, self.result = path / LOGS, path / REPORT, path / RESULT
        self._settings, self._keys, self._matches = path / SETTINGS, path / KEYS, path / MATCHES
        self._versions = path / ".versions.json"

    def __enter__(self) -> Self:
        self._stored_settings()  # Someone else's folder is refused before it gets a lock.
        make_folder(self.path)
        self._lock = (self.path / ".lock").open("ab")
        try:
            lock_file(self._lock.fileno())
        except OSError:
            self._lock.close()
            raise CutcardError(f"a contest is already running in {self.path}") from None
        for within in ("", f"{MATCHES}/", f"{LOGS}/*/vs-*/"):
            for draft in list(self.path.glob(f"{within}.*{DRAFT}")):
                draft.unlink()
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.close()

    def settle(self, wanted: Settings, *, any_seed: bool, fresh: bool) -> Settings:
        """The settings of this contest. If the folder holds one already, they must be the same, unless `fresh`."""
        if (stored := self._stored_settings()) and not fresh:
            wanted = replace(wanted, seed=stored.seed) if any_seed else wanted
            if stored.clock is None:
                raise BadMessage(f"{self.path} holds a contest from an earlier version of cutcard; {_OTHERWISE}")
            # Some settings follow from others, so any of these may be the flag that was changed.
            if differing := [name for name, value in asdict(wanted).items() if value != getattr(stored, name)]:
                flags = " or ".join(_FLAGS.get(name, f"--{name}") for name in differing)
                raise BadMessage(f"{self.path} holds a contest with another {flags}; {_OTHERWISE}")
            return stored
        for old in (self.report, self.result, self._versions):
            old.unlink(missing_ok=True)
        _delete(self._matches, _MATCH_NAME)
        for logs in list(self.entrants.glob("*/vs-*")):
            _delete(logs, LOG_NAME)
            with suppress(OSError):
                logs.parent.rmdir()
        replace_file(self._settings, msgspec.json.format(msgspec.json.encode(wanted)))
        return wanted

    def _stored_settings(self) -> Settings | None:
        """Only a contest's settings show that the other names in the folder are a contest's too."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode(self._settings.read_bytes(), type=Settings)
        for each in (self.path / name for name in OF_A_CONTEST):
            if each.exists():
                raise BadMessage(f"{each} is not a contest's, and is in the way; give another folder with --out")
        return None

    def keys(self, names: Iterable[str]) -> dict[str, str]:
        """A key for each of these entrants. One that had a key keeps it."""
        try:
            keys = msgspec.json.decode(self._keys.read_bytes(), type=dict[str, str]) if self._keys.exists() else {}
        except msgspec.DecodeError:
            raise CutcardError(f"{self._keys} is damaged; delete it to give the entrants new keys") from None
        wanted = {name: keys.get(name) or secrets.token_hex(KEY_BYTES) for name in names}
        if wanted:
            replace_file(self._keys, msgspec.json.format(msgspec.json.encode(keys | wanted)), private=True)
        return wanted

    def changed(self, entrants: Iterable[Entrant]) -> list[str]:
        """The names of those whose files are not as in the last run."""
        before, now = dict[str, str](), {each.name: each.version for each in entrants}
        with suppress(FileNotFoundError, msgspec.DecodeError):
            before = msgspec.json.decode(self._versions.read_bytes(), type=dict[str, str])
        replace_file(self._versions, msgspec.json.encode(before | now))
        return [name for name, version in now.items() if before.get(name, version) != version]

    def forget(self, fixture: Fixture) -> None:
        (self._matches / f"{fixture.key}.json").unlink(missing_ok=True)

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
            make_folder(Path(folder))

    def discard(self, fixture: Fixture) -> None:
        for folder in fixture.plan.folders:
            _delete(Path(folder), LOG_NAME)

    def finish(self, fixture: Fixture, played: PlayedMatch, errors: list[list[str]]) -> None:
        for folder, lines in zip(fixture.plan.folders, errors, strict=True):
            if lines:
                replace_file(Path(folder, "errors.txt"), "".join(f"{line}\n" for line in lines).encode())
        replace_file(self._matches / f"{fixture.key}.json", msgspec.json.encode(played))


def _delete(folder: Path, names: re.Pattern[str]) -> None:
    """Delete the files with such names, and the folder if they were all that it held."""
    for file in list(folder.glob("*")):
        if names.fullmatch(file.name):
            file.unlink()
    with suppress(OSError):
        folder.rmdir()
