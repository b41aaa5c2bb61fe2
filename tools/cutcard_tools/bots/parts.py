"""Finds the files that make up a bot in any language, by reading them and without running any."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from cutcard_tools.bots.specs import files_of

TEXT_BYTES = 4 * 2**20
"""So much of a file is searched for the names of others."""

_IMPORT = re.compile(r"^.*(?:import\s*\([^)]*|(?:import|require).*)", re.MULTILINE)
_WORD = re.compile(r"[\w-]+")
_MODULE_SUFFIXES = {".py", ".so", ".pyd", ".js", ".mjs", ".cjs", ".ts", ".rb", ".lua"}
_PACKAGE_STEMS = {"__init__", "index"}


def parts_of(spec: str, leave_out: Callable[[Path], bool]) -> list[Path]:
    """The spec's own files, and then those that they import or name, directly or through each other.

    A folder's other files stay out, since they may be other bots, or what the last run printed. Raises `OSError`.
    """
    parts = [Path(file).resolve() for file in files_of(spec)]
    homes = [part.parent for part in parts]
    for part in parts:  # The list grows as it is read.
        with part.open("rb") as file:
            text = file.read(TEXT_BYTES).decode(errors="replace")
        if "\0" not in text:
            for found in _named_in(text, [part.parent, *homes]):
                if found not in parts and not leave_out(found):
                    parts.append(found)
    return parts


def _named_in(text: str, folders: list[Path]) -> Iterator[Path]:
    imported = set(_WORD.findall(" ".join(_IMPORT.findall(text)))) | _PACKAGE_STEMS
    words, searched = set(_WORD.findall(text)), set[Path]()
    if re.search(r"""["']\.\.["'/]""", text):
        folders.append(folders[0].parent)
    for folder in folders:  # So does this one.
        if folder not in searched:
            searched.add(folder)
            with suppress(OSError):
                for path in sorted(folder.iterdir()):
                    if os.path.isdir(path):
                        folders += [path.resolve()] if path.name in words else []
                    elif os.path.isfile(path) and _is_named(path, text, imported) and os.access(path, os.R_OK):
                        yield path.resolve()


def _is_named(file: Path, text: str, imported: set[str]) -> bool:
    if file.suffix in _MODULE_SUFFIXES and file.name.partition(".")[0] in imported:
        return True
    if file.suffix in ("", ".log") or file.name not in text:  # A plain search is much quicker than the pattern.
        return False
    return bool(re.search(rf"(?<![\w.-]){re.escape(file.name)}\b", text))
