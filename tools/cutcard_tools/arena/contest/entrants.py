"""A contest's entrants: their names, how each is started, and when one has changed."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from cutcard.errors import BadMessage
from cutcard_tools.arena.contest.own_files import Layout, OwnFiles
from cutcard_tools.arena.match.names import REMOTE, folder_names, named
from cutcard_tools.arena.match.plan import Launch
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.loading import check_spec

MOST_ENTRANTS = 200
MOST_FILES = 200_000
"""In one entrant's folder."""
READ_BYTES = 64 * 2**20
"""A larger file counts as changed when its size or its time has."""


class Entrant(Struct, frozen=True):
    name: str
    spec: str
    folder: str
    """The name of its folder of logs."""
    version: str
    """Changes when any of the bot's files does."""
    launch: Launch
    files: OwnFiles | None = None

    def has_changed(self) -> bool:
        try:
            return self.files is not None and _version(self.files) != self.version
        except (OSError, BadMessage):
            return True

    @property
    def remote(self) -> bool:
        return self.spec.startswith(REMOTE)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def entrants_of(game: str, bots: Sequence[str], out: Path, memory_mb: int | None = None) -> list[Entrant]:
    """With `memory_mb`, each has a sandbox. `out` is the contest's folder.

    Raises `BadMessage` for a bot that does not exist. One that exists and cannot be loaded only forfeits.
    """
    if not 2 <= len(bots) <= MOST_ENTRANTS:
        raise BadMessage(f"a contest takes 2 to {MOST_ENTRANTS} bots, not {len(bots)}")
    names, specs = named(bots)
    try:
        for spec in specs:
            if not spec.startswith(REMOTE):
                check_spec(spec, game)
        layout = Layout([spec for spec in specs if not spec.startswith(REMOTE)], out.resolve(), memory_mb)
        return [_entrant(*each, layout) for each in zip(names, specs, folder_names(names), strict=True)]
    except BadBot as error:
        raise BadMessage(str(error)) from None
    except OSError as error:
        raise BadMessage(f"cannot read {error.filename}: {error.strerror}") from None


def _entrant(name: str, spec: str, folder: str, layout: Layout) -> Entrant:
    launch, files = layout.of(spec)
    return Entrant(name, spec, folder, _version(files) if files else "", launch, files)


def _version(files: OwnFiles) -> str:
    at_home = [(file.relative_to(home).as_posix(), _mark(file)) for home in files.homes for file in _files_in(home)]
    return digest([(part.name, _mark(part)) for part in files.parts], at_home)


def _files_in(folder: Path) -> list[Path]:
    """Those that a run of the bot or an editor leaves behind are left out."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        files += (Path(parent, name) for name in names if not name.startswith(".") and not name.endswith(".log"))
        if len(files) > MOST_FILES:
            raise BadMessage(f"{folder} holds more than {MOST_FILES:,} files; have its author remove some")
    return sorted(filter(os.path.isfile, files))


def _mark(file: Path) -> object:
    if (status := file.stat()).st_size > READ_BYTES or not os.access(file, os.R_OK):
        return status.st_size, status.st_mtime_ns
    return hashlib.sha256(file.read_bytes()).digest()
