"""What a bot in a sandbox may see and use, as the arguments of bubblewrap."""

import os
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

MOST_PROCESSES = 64
"""Threads count too."""
MOST_OPEN_FILES = 256
SCRATCH_BYTES = 128 * 2**20
SCRATCH = "/tmp"

_SYSTEM = (
    *("usr", "bin", "sbin", "lib*", "nix/store"),
    *("etc/alternatives", "etc/ld.so.cache", "etc/localtime", "etc/java*", "etc/mono", "etc/php", "etc/R"),
)
_OF_A_PROGRAM = "bin", "conf", "lib", "lib64", "libexec"
_INHERITED = "PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "JAVA_HOME", "PYTHONHOME", "PYTHONPATH"


class Sandbox(Struct, frozen=True):
    mounts: list[str]
    memory_mb: int


def sandbox_for(own: Iterable[Path], hidden: Collection[Path], folder: Path, memory_mb: int) -> Sandbox:
    """It shows `own` and the installed software, but not those of the `hidden` paths that lie among that.

    `folder` exists in it, to start in. Nothing can be written but the scratch space.
    """
    mounts, read_only = ["--proc", "/proc", "--dev", "/dev"], ["/dev", "/"]
    for scratch in (SCRATCH, "/dev/shm"):
        mounts += "--perms", "1777", "--size", str(SCRATCH_BYTES), "--tmpfs", scratch
    for root in _software():
        mounts += _shown(root)
        real = f"{root.resolve()}{os.sep}"
        for path in hidden:
            if (text := str(path)).startswith(real):
                place = str(root / text.removeprefix(real))
                mounts += ("--ro-bind", os.devnull, place) if path.is_file() else ("--tmpfs", place)
                read_only += [] if path.is_file() else [place]
    for path in own:
        mounts += _shown(path)
    mounts += "--dir", str(folder)
    return Sandbox([*mounts, *(word for place in read_only for word in ("--remount-ro", place))], memory_mb)


def installation_of(program: Path) -> Iterator[Path]:
    """What an interpreter such as node needs, wherever it is installed."""
    real = program.resolve()
    folders = [real.parent.parent / name for name in _OF_A_PROGRAM] if real.parent.name == "bin" else []
    for path in (*folders, program):
        if path.exists() and not is_software(path):
            yield path


def is_software(path: Path) -> bool:
    """Whether every sandbox shows this."""
    return any(map(path.is_relative_to, _software()))


def holds_private_files(folder: Path) -> bool:
    """Whether a folder is, or contains, one in which people keep all sorts of things."""
    return any(each.resolve().is_relative_to(folder) for each in (Path.home(), Path(tempfile.gettempdir())))


def environment() -> dict[str, str]:
    """All that a bot in a sandbox gets of this process's environment, which may hold keys."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {"HOME": SCRATCH, "TMPDIR": SCRATCH, "USER": "nobody"}


def _shown(path: Path) -> list[str]:
    """bubblewrap would make the folders above it private to their owner, and under root the bot is another user."""
    return ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]


@cache
def _software() -> list[Path]:
    imported = sys.path if sys.flags.safe_path else sys.path[1:]
    python = [Path(each).absolute() for each in (sys.prefix, sys.base_prefix, *imported) if os.path.exists(each)]
    found = {*(path for name in _SYSTEM for path in Path("/").glob(name)), *python, *map(Path.resolve, python)}
    found = {path for path in found if not holds_private_files(path.resolve())}
    return sorted(path for path in found if found.isdisjoint(path.parents))
