"""A contest's entrants: which files are each one's own, and so what it may read and when it has changed."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from cutcard.errors import BadMessage
from cutcard_tools.arena.match.names import REMOTE, folder_names, named
from cutcard_tools.arena.match.plan import Launch
from cutcard_tools.arena.processes.sandbox import holds_private_files, installation_of, is_software, sandbox_for
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.loading import check_spec
from cutcard_tools.bots.parts import parts_of
from cutcard_tools.bots.specs import command_of, paths_of, script_of, seen_from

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
        places = {spec: _place_of(spec) for spec in specs if not spec.startswith(REMOTE)}
        files = _Files({place for place in places.values() if place}, out.resolve())
        return [
            Entrant(name, spec, folder, *files.version_and_launch(spec, places.get(spec), memory_mb))
            for name, spec, folder in zip(names, specs, folder_names(names), strict=True)
        ]
    except BadBot as error:
        raise BadMessage(str(error)) from None
    except OSError as error:
        raise BadMessage(f"cannot read {error.filename}: {error.strerror}") from None


def _place_of(spec: str) -> Path | None:
    """The bot's main file, or the folder that its command names. A link counts where it lies, not where it leads."""
    script, folders = script_of(spec), [*filter(os.path.isdir, paths_of(spec))] if command_of(spec) else []
    if script and not (folders and is_software(Path(script).absolute())):
        return Path(script).parent.resolve() / Path(script).name
    return Path(folders[0]).resolve() if folders else None


class _Files:
    """An entrant has its whole folder, unless that also holds another entrant or the organiser's things."""

    def __init__(self, places: Collection[Path], out: Path) -> None:
        self._here, self._homes = Path.cwd(), dict[Path, Path | None]()
        for place in places:
            folder = place if place.is_dir() else place.parent
            shared = any(each.is_relative_to(folder) for each in (*places, self._here, out) if each != place)
            self._homes[place] = None if shared or folder == self._here or holds_private_files(folder) else folder
        self._hidden = [out, *(home or place for place, home in self._homes.items() if home or not place.is_dir())]

    def version_and_launch(self, spec: str, place: Path | None, memory_mb: int | None) -> tuple[str, Launch]:
        if not (place or (not spec.startswith(REMOTE) and command_of(spec))):
            return "", Launch(spec)
        home, parts = self._homes[place] if place else None, parts_of(spec)
        marks = [(part.name, _mark(part)) for part in parts if not is_software(part) or part == place]
        marks += [(file.relative_to(home).as_posix(), _mark(file)) for file in _files_in(home)] if home else []
        folder = home or self._here
        own_spec = seen_from(str(folder), spec)
        if memory_mb is None:
            return digest(marks), Launch(own_spec, str(folder))
        hidden = [path for path in self._hidden if path != (home or place)]
        shown = [home] if home else [*self._own_parts(place, parts, hidden)]
        shown += [path for path in map(_absolute, paths_of(spec)) if path.is_file() and path.parent != home]
        if (command := command_of(spec)) and (program := _absolute(shutil.which(command[0]) or command[0])) != place:
            shown += [] if home and program.is_relative_to(home) else installation_of(program)
        sandbox = sandbox_for(dict.fromkeys(shown), hidden, folder, memory_mb)
        return digest(marks), Launch(own_spec, str(folder), sandbox)

    def _own_parts(self, place: Path | None, parts: Iterable[Path], hidden: Collection[Path]) -> Iterator[Path]:
        """A bot does not get a file merely by naming it: it must lie in the bot's folder, and be nobody else's."""
        for part in parts:
            if not (place and part.is_relative_to(place.parent)) or any(map(part.is_relative_to, hidden)):
                continue
            if not any(name.startswith(".") for name in part.relative_to(place.parent).parts):
                yield part


def _absolute(path: str) -> Path:
    return Path(path).parent.resolve() / Path(path).name


def _files_in(folder: Path) -> list[Path]:
    """Those that a run of the bot or an editor leaves behind are left out."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        files += (Path(parent, name) for name in names if not name.startswith(".") and not name.endswith(".log"))
        if len(files) > MOST_FILES:
            raise BadMessage(f"{folder} holds more than {MOST_FILES:,} files; give the bot a folder of its own")
    return sorted(filter(os.path.isfile, files))


def _mark(file: Path) -> object:
    if (status := file.stat()).st_size > READ_BYTES or not os.access(file, os.R_OK):
        return status.st_size, status.st_mtime_ns
    return hashlib.sha256(file.read_bytes()).digest()
