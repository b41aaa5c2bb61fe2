"""What the bots of a match or a contest are called, and their folders of logs."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from cutcard.errors import BadMessage, quoted
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.bots.specs import bot_name, command_of, files_of, paths_of, script_of

REMOTE = "remote:"
NAME_CHARS = 40
FOLDER_CHARS = 50

_SAYS_NOTHING = "bot", "main", "src", "bin", "build"
_DEVICE = re.compile(r"aux|con|nul|prn|(com|lpt)\d", re.IGNORECASE)
"""Windows has no folders of these names."""


def named(bots: Sequence[str]) -> tuple[list[str], list[str]]:
    """The name and the spec of each `SPEC`, `NAME=SPEC` or `remote:NAME`. Raises `BadMessage`."""
    given, specs = zip(*map(_split, bots), strict=True)
    unnamed = [spec for name, spec in zip(given, specs, strict=True) if not name]
    found, seen, names = _distinct_names(list(dict.fromkeys(unnamed))), Counter[str](), []
    for name, spec in zip(given, specs, strict=True):
        seen[spec] += not name
        names.append(name or writable(found[spec]) + (f"#{seen[spec]}" if unnamed.count(spec) > 1 else ""))
    if twice := [name for name, uses in Counter(names).items() if uses > 1]:
        raise BadMessage(f"two bots have the name {quoted(twice[0])}; give one another, as in NAME=BOT")
    return names, list(specs)


def _split(text: str) -> tuple[str, str]:
    name, equals, spec = text.partition("=")
    if text.startswith(REMOTE):
        name, spec = text.removeprefix(REMOTE), text
    elif not equals or "/" in name or os.sep in name or command_of(text) or text in files_of(text):
        return "", text
    if not (0 < len(name := name.strip()) <= NAME_CHARS and name.isprintable()):
        raise BadMessage(f"a bot's name has 1 to {NAME_CHARS} printable characters, unlike {quoted(name)}")
    return name, os.path.expanduser(spec.strip())


def _distinct_names(specs: list[str]) -> dict[str, str]:
    """Each bot has the first of its possible names that no other bot has at that step."""
    possible = {spec: _possible_names(spec) for spec in specs}
    while True:
        uses = Counter(names[0] for names in possible.values())
        if not (clashing := [names for names in possible.values() if uses[names[0]] > 1 and names[1:]]):
            return {spec: names[0] for spec, names in possible.items()}
        for names in clashing:
            del names[0]


def _possible_names(spec: str) -> list[str]:
    """The file's stem, the folders that it lies in from the nearest on, the command's other paths, and the spec."""
    stem, script = bot_name(spec), script_of(spec)
    paths = [Path(script).parent] if script else []
    paths += (
        [Path(path) for path in paths_of(spec) if path != script and not _is_program(path)] if command_of(spec) else []
    )
    parts = [
        part for path in paths for part in reversed(path.parts) if part.strip("./\\") and part not in _SAYS_NOTHING
    ]
    return [stem] * (stem not in _SAYS_NOTHING or not parts) + [*parts, spec]


def _is_program(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def folder_names(names: Sequence[str]) -> list[str]:
    """A different folder name for each bot, which every system allows."""
    folders: list[str] = []
    for name in names:
        stem = re.sub(r"[^\w#+-]+", "_", name).strip("_")[:FOLDER_CHARS] or "bot"
        stem = folder = f"{stem}_" if _DEVICE.fullmatch(stem) else stem
        for number in count(2):
            if folder.casefold() not in map(str.casefold, folders):
                break
            folder = f"{stem}-{number}"
        folders.append(folder)
    return folders
