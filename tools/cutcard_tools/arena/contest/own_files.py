"""Which files are each entrant's own, and so what its sandbox shows."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from cutcard.errors import BadMessage
from cutcard_tools.arena.match.plan import Launch
from cutcard_tools.arena.processes.sandbox import Sandboxes, holds, holds_private_files, lies_in
from cutcard_tools.bots.parts import parts_of
from cutcard_tools.bots.specs import command_of, files_of, paths_of, script_of, seen_from

SETTINGS, RESULT, KEYS = _SECRET = "contest.json", "result.json", "keys.json"
"""Files that hold a contest's seed or keys."""
LOGS, MATCHES, REPORT = "entrants", "matches", "report.html"
OF_A_CONTEST = *_SECRET, LOGS, MATCHES, REPORT

_FIRST_LINE = re.compile(rb"#! ?\S*/(?:env +(?:-S +)?)?([\w.+-]+)\s")


class OwnFiles(Struct, frozen=True):
    homes: list[Path] = []
    """The folders that are its own."""
    parts: list[Path] = []
    """The files that it imports or names, and may read."""
    beside_others: bool = False
    """Whether it can reach files that may be another entrant's."""


class Layout:
    """An entrant has its whole folder, unless that also holds another entrant or the organiser's things."""

    def __init__(self, specs: Sequence[str], out: Path, memory_mb: int | None) -> None:
        """With `memory_mb`, each has a sandbox. `out` is the contest's folder."""
        self._here, self._out, self._places = Path.cwd(), out, {spec: _places_of(spec) for spec in specs}
        self._homes: dict[Path, Path | None] = {}
        for own in self._places.values():
            others = [each for places in self._places.values() for each in places if each not in own]
            for place in own:
                folder = place if place.is_dir() else place.parent
                is_shared = holds(folder, (self._here, out, *others)) or holds_private_files(folder)
                self._homes[place] = None if is_shared else self._homes.get(place, folder)
        self._owned = [home or place for place, home in self._homes.items() if home or not place.is_dir()]
        self._sandboxes = Sandboxes([out, *self._owned], memory_mb) if memory_mb and sys.platform == "linux" else None

    def of(self, spec: str) -> tuple[Launch, OwnFiles | None]:
        """A bot that is remote or built in has no files."""
        if spec not in self._places or not (self._places[spec] or command_of(spec)):
            return Launch(spec), None
        for place in self._places[spec]:
            if lies_in(place, (self._out / name for name in OF_A_CONTEST)):
                raise BadMessage(
                    f"{place} lies among the contest's results; move it, or give another folder with --out"
                )
        homes = [home for place in self._places[spec] if (home := self._homes[place])]
        parts = parts_of(spec, self._is_a_result)
        folder, sandbox = homes[-1] if homes else self._here, None
        if self._sandboxes:
            sandbox = self._sandboxes.make(shown := [*self._shown(spec, homes, parts)], folder)
            parts = [part for part in parts if lies_in(part, shown) or self._sandboxes.all_show(part)]
        return Launch(seen_from(str(folder), spec), str(folder), sandbox), OwnFiles(
            homes, parts, self._is_beside_others(spec)
        )

    def _is_a_result(self, file: Path) -> bool:
        """Of this contest, or of another."""
        folders = (each.parent for each in (file, *file.parents) if each.name in OF_A_CONTEST)
        return any(folder == self._out or os.path.exists(folder / SETTINGS) for folder in folders)

    def _is_beside_others(self, spec: str) -> bool:
        own = self._places[spec]
        others = {place for other, places in self._places.items() if other != spec for place in places}
        if any(self._homes[place] for place in own):
            return any(self._homes[place] == place for place in others.intersection(own))
        return any(lies_in(place, (each.parent for each in own)) for place in others.difference(own))

    def _shown(self, spec: str, homes: list[Path], parts: list[Path]) -> Iterator[Path]:
        assert self._sandboxes
        yield from homes
        for place in self._places[spec]:
            if not place.resolve().is_relative_to(self._homes[place] or place):
                raise BadMessage(f"{place} is a link to {place.resolve()}; if you mean that file, give its own path")
            if not (self._homes[place] or place.is_dir()):
                yield from self._own_parts(place, parts)
        interpreter = _interpreter_of(spec)
        yield from (file for file in map(_absolute, files_of(spec)) if file != interpreter and not lies_in(file, homes))
        if interpreter and not lies_in(interpreter.resolve(), homes):
            yield from self._sandboxes.installation_of(interpreter)

    def _own_parts(self, place: Path, parts: Iterable[Path]) -> Iterator[Path]:
        """A bot does not get a file merely by naming it: it must lie in the bot's folder, and be nobody else's."""
        of_others = [path for path in self._owned if path != place]
        for part in parts:
            if not part.is_relative_to(place.parent) or lies_in(part, of_others):
                continue
            within = part.relative_to(place.parent)
            folders = (place.parent / each for each in within.parents[:-1])
            of_a_contest = any(each == self._out or (each / SETTINGS).exists() for each in folders)
            if not (of_a_contest or part.name in _SECRET or any(name.startswith(".") for name in within.parts)):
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
            first_line = _FIRST_LINE.match(file.read(200))
        program = shutil.which(first_line[1].decode()) if first_line else None
    return _absolute(program) if program else None


def _absolute(path: str) -> Path:
    """A link counts where it lies, and not where it leads."""
    return Path(path).parent.resolve() / Path(path).name
