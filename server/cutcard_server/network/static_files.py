"""The files of the page and of games' own layouts. Each is read once, and a request's text never becomes a path."""

import gzip
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib import resources
from importlib.resources.abc import Traversable
from urllib.parse import unquote

from cutcard.errors import BadMessage, Unavailable
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.plugin.packages import web_folder
from cutcard_server.engine.plugin.registry import find_game

log = logging.getLogger("cutcard")

FOLDER_BYTES = 4 * 1024 * 1024
FOLDER_ENTRIES = 500
FOLDER_DEPTH = 4
"""The limits of the page's folder, and of each game's."""

_GAME_FILE = re.compile(r"games/([^/]+)/(.+)")

# The system's own table differs between machines, and a browser refuses a module of the wrong type.
_KINDS = {
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "ico": "image/x-icon",
    "jpg": "image/jpeg",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webmanifest": "application/manifest+json",
    "webp": "image/webp",
    "woff2": "font/woff2",
}


class File:
    """One file, with all that an answer needs worked out once."""

    def __init__(self, body: bytes, kind: str) -> None:
        self.body = body
        self.kind = kind
        self.tag = f'"{sha256(body).hexdigest()[:20]}"'

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)


@cache
def shipped() -> Mapping[str, File]:
    """The page's own files, by their paths under `/web/`."""
    return read(resources.files("cutcard_server") / "web")


def of_a_game(path: str) -> File | None:
    """The file at `games/NAME/…`, if that game has a layout of its own."""
    return files_of(unquote(found[1])).get(unquote(found[2])) if (found := _GAME_FILE.fullmatch(path)) else None


def files_of(game: str) -> Mapping[str, File]:
    with suppress(BadMessage, Unavailable):
        return _files_of(find_game(game))
    return {}


@cache
def _files_of(game: type[Game]) -> Mapping[str, File]:
    """After any fault, the game has no files."""
    if not (about := game.about).layout:
        return {}
    try:
        files = read(web_folder(game))
        if about.layout not in files:
            raise ValueError(f"web/{about.layout} is hidden, outside the folder, or of an unknown kind")
    except Exception as error:
        log.error("the layout of the game %s is not served: %s", game.__name__, error)
        return {}
    return files


def read(folder: Traversable) -> Mapping[str, File]:
    """Every file under the folder that is of a known kind and not hidden. Beyond a limit, this raises ValueError."""
    files: dict[str, File] = {}
    room = FOLDER_BYTES
    for count, (path, entry) in enumerate(_walk(folder, "") if folder.is_dir() else (), 1):
        if count > FOLDER_ENTRIES:
            raise ValueError(f"its folder has more than {FOLDER_ENTRIES} files and folders")
        if (kind := _KINDS.get(path.rpartition(".")[2])) and entry.is_file():
            with entry.open("rb") as opened:
                body = opened.read(room + 1)
            if (room := room - len(body)) < 0:
                raise ValueError(f"its files have more than {FOLDER_BYTES:,} bytes")
            files[path] = File(body, kind)
    return files


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    if prefix.count("/") > FOLDER_DEPTH:
        raise ValueError(f"its folders are nested more than {FOLDER_DEPTH} deep")
    for entry in folder.iterdir():
        if not entry.name.startswith("."):
            yield prefix + entry.name, entry
            if entry.is_dir():
                yield from _walk(entry, f"{prefix}{entry.name}/")
