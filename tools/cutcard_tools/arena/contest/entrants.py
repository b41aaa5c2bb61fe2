"""A contest's entrants: which files are each one's own, and so what it may read and when it has changed."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from cutcard.errors import BadMessage
from cutcard_tools.arena.match.names import REMOTE, folder_names, named
from cutcard_tools.arena.match.plan import Launch
from cutcard_tools.arena.processes.sandbox import Sandboxes, holds_private_files
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.loading import check_spec
from cutcard_tools.bots.parts import parts_of
from cutcard_tools.bots.specs import command_of, files_of, paths_of, script_of, seen_from

MOST_ENTRANTS = 200
MOST_FILES = 200_000
"""In one entrant's folder."""
READ_BYTES = 64 * 2**20
"""A larger file counts as changed when its size or its time has."""
SETTINGS, RESULT, KEYS = _OF_A_CONTEST = "contest.json", "result.json", "keys.json"
"""Files that hold a contest's seed or keys."""

_FIRST_LINE = re.compile(rb"#! ?\S*/(?:env +(?:-S +)?)?([\w.+-]+)\s")


class Entrant(Struct, frozen=True):
    name: str
    spec: str
    folder: str
    """The name of its folder of logs."""
    version: str
    """Changes when any of the bot's files does."""
    launch: Launch
    homes: list[Path] = []
    """The folders that are its own."""
    parts: list[Path] = []
    """The files that it imports or names, and may read."""

    def has_changed(self) -> bool:
        try:
            return bool(self.version) and _version(self.parts, self.homes) != self.version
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
        files = _Files([spec for spec in specs if not spec.startswith(REMOTE)], out.resolve(), memory_mb)
        return list(map(files.entrant, names, specs, folder_names(names)))
    except BadBot as error:
        raise BadMessage(str(error)) from None
    except OSError as error:
        raise BadMessage(f"cannot read {error.filename}: {error.strerror}") from None


class _Files:
    """An entrant has its whole folder, unless that also holds another entrant or the organiser's things."""

    def __init__(self, specs: Sequence[str], out: Path, memory_mb: int | None) -> None:
        self._here, self._out, self._places = Path.cwd(), out, {spec: _places_of(spec) for spec in specs}
        self._homes: dict[Path, Path | None] = {}
        for own in self._places.values():
            others = {
                self._here,
                out,
                *(each for places in self._places.values() for each in places if each not in own),
            }
            for place in own:
                folder = place if place.is_dir() else place.parent
                is_shared = any(each.is_relative_to(folder) for each in others) or holds_private_files(folder)
                self._homes[place] = None if is_shared else self._homes.get(place, folder)
        self._hidden = [out, *(home or place for place, home in self._homes.items() if home or not place.is_dir())]
        self._sandboxes = Sandboxes(self._hidden, memory_mb) if memory_mb and sys.platform == "linux" else None

    def entrant(self, name: str, spec: str, logs: str) -> Entrant:
        if spec not in self._places or not (self._places[spec] or command_of(spec)):  # It is remote, or built in.
            return Entrant(name, spec, logs, "", Launch(spec))
        homes = [home for place in self._places[spec] if (home := self._homes[place])]
        parts = [part for part in parts_of(spec) if not part.is_relative_to(self._out)]
        folder, sandbox = homes[-1] if homes else self._here, None
        if self._sandboxes:
            sandbox = self._sandboxes.make(shown := [*self._shown(spec, homes, parts)], folder)
            parts = [part for part in parts if any(map(part.is_relative_to, shown)) or self._sandboxes.all_show(part)]
        launch = Launch(seen_from(str(folder), spec), str(folder), sandbox)
        return Entrant(name, spec, logs, _version(parts, homes), launch, homes, parts)

    def _shown(self, spec: str, homes: list[Path], parts: list[Path]) -> Iterator[Path]:
        assert self._sandboxes
        yield from homes
        for place in self._places[spec]:
            if not place.resolve().is_relative_to(self._homes[place] or place):
                raise BadMessage(f"{place} is a link to {place.resolve()}; if you mean that file, give its own path")
            if not (self._homes[place] or place.is_dir()):
                yield from self._own_parts(place, parts)
        interpreter = _interpreter_of(spec)
        for file in map(_absolute, files_of(spec)):
            if file != interpreter and not any(map(file.is_relative_to, homes)):
                yield file
        if interpreter and not any(map(interpreter.resolve().is_relative_to, homes)):
            yield from self._sandboxes.installation_of(interpreter)

    def _own_parts(self, place: Path, parts: Iterable[Path]) -> Iterator[Path]:
        """A bot does not get a file merely by naming it: it must lie in the bot's folder, and be nobody else's."""
        hidden = [path for path in self._hidden if path != place]
        for part in parts:
            if not part.is_relative_to(place.parent) or any(map(part.is_relative_to, hidden)):
                continue
            within = part.relative_to(place.parent)
            of_a_contest = any((place.parent / each / SETTINGS).exists() for each in within.parents[:-1])
            if not (of_a_contest or part.name in _OF_A_CONTEST or any(name.startswith(".") for name in within.parts)):
                yield part


def _places_of(spec: str) -> list[Path]:
    """The bot's main file, and any folder that its command names."""
    folders = [Path(path).resolve() for path in paths_of(spec) if os.path.isdir(path)] if command_of(spec) else []
    script = script_of(spec)
    is_installed = script and folders and shutil.which(os.path.basename(script)) == script
    return [_absolute(script), *folders] if script and not is_installed else folders


def _interpreter_of(spec: str) -> Path | None:
    """The first line of a script is its author's, so the program that it names counts only if it is on the `PATH`."""
    if not (command := command_of(spec)):
        return None
    program: str | None = shutil.which(command[0])
    if program and _absolute(program) in _places_of(spec):
        with open(program, "rb") as file:
            named = _FIRST_LINE.match(file.read(200))
        program = shutil.which(named[1].decode()) if named else None
    return _absolute(program) if program else None


def _absolute(path: str) -> Path:
    """A link counts where it lies, and not where it leads."""
    return Path(path).parent.resolve() / Path(path).name


def _version(parts: Iterable[Path], homes: Iterable[Path]) -> str:
    named = [(part.name, _mark(part)) for part in parts]
    return digest(
        named, [(file.relative_to(home).as_posix(), _mark(file)) for home in homes for file in _files_in(home)]
    )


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
