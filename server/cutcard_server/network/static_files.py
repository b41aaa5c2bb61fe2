"""The browser table's files, read once. A request only picks from this table, so its text never becomes a path."""

import gzip
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from hashlib import sha256
from importlib import resources
from importlib.resources.abc import Traversable

# The system's own table differs between machines, and a browser refuses a module of the wrong type.
_KINDS = {
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "ico": "image/x-icon",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webmanifest": "application/manifest+json",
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
    """The files that come with the package, by their paths under `web/`."""
    return read(resources.files("cutcard_server") / "web")


def read(folder: Traversable) -> Mapping[str, File]:
    """Every file under the folder that is of a known kind and not hidden."""
    return dict(_walk(folder, "")) if folder.is_dir() else {}


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, File]]:
    for entry in folder.iterdir():
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif kind := _KINDS.get(entry.name.rpartition(".")[2]):
            yield prefix + entry.name, File(entry.read_bytes(), kind)
