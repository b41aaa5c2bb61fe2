"""What a bot in a sandbox may see and use, as the arguments of bubblewrap."""

import os
import sys
import sysconfig
import tempfile
from collections.abc import Collection, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct
from platformdirs import user_desktop_path, user_documents_path, user_downloads_path

MOST_PROCESSES = 64
"""Threads count too."""
MOST_OPEN_FILES = 256
SCRATCH_BYTES = 128 * 2**20
SCRATCH = "/tmp"

_SYSTEM = (
    *("usr", "bin", "sbin", "lib*", "nix/store"),
    *("etc/alternatives", "etc/ld.so.cache", "etc/localtime", "etc/java*", "etc/mono", "etc/php", "etc/R"),
)
_OF_A_PROGRAM = "bin", "conf", "lib", "lib64", "libexec", "pyvenv.cfg"
_PACKAGES = "cutcard", "cutcard_server", "cutcard_client", "cutcard_tools"
_INHERITED = "PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "JAVA_HOME", "PYTHONHOME", "PYTHONPATH"


class Sandbox(Struct, frozen=True):
    mounts: list[str]
    memory_mb: int


class Sandboxes:
    """Each shows the installed software, and of the current folder and the `hidden` paths only what is its own."""

    def __init__(self, hidden: Collection[Path], memory_mb: int) -> None:
        private = {*hidden, Path.cwd()}
        self._memory_mb, self._software = memory_mb, _software(private)
        masks = set[Path]()
        for root in self._software:
            real = root.resolve()
            masks |= {root / path.relative_to(real) for path in private if real in path.parents}
        self._layers: dict[Path, bool] = {}
        """Whether each place is shown, outermost first. Software can hold a private place, which can hold software."""
        for path in sorted(masks | self._software):
            if (is_shown := path in self._software) != self.all_show(path):
                self._layers[path] = is_shown

    def make(self, own: Iterable[Path], folder: Path) -> Sandbox:
        """`folder` exists in it, to start in. Nothing can be written but the scratch space."""
        mounts, made = ["--proc", "/proc", "--dev", "/dev"], list[str]()
        for scratch in (SCRATCH, "/dev/shm"):
            mounts += "--perms", "1777", "--size", str(SCRATCH_BYTES), "--tmpfs", scratch
        for place, is_shown in self._layers.items():
            if is_shown:
                mounts += _shown(place, self._software)
            elif place.is_file():
                mounts += "--ro-bind", os.devnull, str(place)
            else:
                mounts += "--tmpfs", str(place)
                made.append(str(place))
        mounts += (word for path in dict.fromkeys(own) for word in _shown(path, self._software))
        mounts += "--dir", str(folder)
        mounts += (word for place in (*made, "/dev", "/") for word in ("--remount-ro", place))
        return Sandbox(mounts, self._memory_mb)

    def all_show(self, path: Path) -> bool:
        return next((self._layers[each] for each in (path, *path.parents) if each in self._layers), False)

    def installation_of(self, program: Path) -> Iterator[Path]:
        """What an interpreter such as node needs, wherever it is installed."""
        programs = program.resolve(), program
        prefixes = [each.parent.parent for each in programs if each.parent.name == "bin"]
        paths = [prefix / name for prefix in prefixes if not holds_private_files(prefix) for name in _OF_A_PROGRAM]
        paths += [each for each in programs if not lies_in(each, paths)]
        return (path for path in paths if path.exists() and not self.all_show(path))


def holds_private_files(folder: Path) -> bool:
    """Whether a folder is, or contains, one in which people keep all sorts of things."""
    usual = user_desktop_path(), user_documents_path(), user_downloads_path()
    return holds(folder, map(Path.resolve, (Path.home(), Path(tempfile.gettempdir()), *usual)))


def environment() -> dict[str, str]:
    """All that a bot in a sandbox gets of this process's environment, which may hold keys."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {"HOME": SCRATCH, "TMPDIR": SCRATCH, "USER": "nobody"}


def _shown(path: Path, software: Iterable[Path]) -> list[str]:
    if path.parent == path.parent.parent and path.is_symlink() and lies_in(path.resolve(), software):
        return ["--symlink", str(path.resolve()), str(path)]  # Such as /lib. A link costs less than a mount.
    # bubblewrap would make the folders above it private to their owner, and under root the bot is another user.
    return ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]


def lies_in(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))


def _software(private: Collection[Path]) -> set[Path]:
    """A folder that Python imports from is left out if it holds private things, as a course's folder would."""
    ours = [Path(each.origin or "").parents[1] for each in map(find_spec, _PACKAGES) if each]
    needed = [*ours, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib", "scripts"))]
    imported = map(Path, (sys.prefix, sys.base_prefix, *(sys.path if sys.flags.safe_path else sys.path[1:])))
    others = [path.absolute() for path in imported if not holds(path.resolve(), private)]
    python = [*needed, Path(sys.prefix, "pyvenv.cfg"), *others]
    found = {*(path for name in _SYSTEM for path in Path("/").glob(name)), *python, *map(Path.resolve, python)}
    return {path for path in found if path.exists() and not holds_private_files(path.resolve())}


def holds(folder: Path, paths: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in paths)
