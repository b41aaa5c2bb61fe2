"""What the benchmarks share: a process's CPU time and memory, pinning to a core, and the machine. Linux only."""

import os
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard_tools.output.messages import fail


class BenchmarkError(Exception):
    """A run that gave no figure worth reporting, with the cause in one line."""


@contextmanager
def exit_on_failure() -> Iterator[None]:
    """End the program with one line, and no traceback, if the run fails or is interrupted."""
    try:
        yield
    except (BenchmarkError, CutcardError, OSError) as error:
        fail(error)
    except KeyboardInterrupt:
        fail("interrupted", 130)


def cpu_seconds(pid: int) -> float:
    """The CPU time of all the process's threads, living or ended. The clock's id is that of clock_getcpuclockid(3)."""
    return time.clock_gettime(~pid << 3 | 2)


def rss_kib(pid: int) -> int:
    """The process's resident memory."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024


def two_cores() -> tuple[int, int]:
    """A core for the server and another for the load."""
    if platform.system() != "Linux":
        raise BenchmarkError("the benchmarks read /proc, so they need Linux")
    first, *others = sorted(os.sched_getaffinity(0))
    if not others:
        raise BenchmarkError("the benchmarks need two cores, and this process may use only one")
    # Two threads of one physical core would slow each other down.
    apart = [core for core in others if _siblings(core) != _siblings(first)]
    return first, (apart or others)[0]


@contextmanager
def pinned(core: int) -> Iterator[None]:
    """Keep this thread on one core. A process started meanwhile inherits that core, as do all its threads."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def machine() -> str:
    """One line to print beside any figure."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{next(models, platform.machine())}, {os.cpu_count()} cores, {gib:.0f} GiB, "
        f"Linux {platform.release()}, {platform.python_implementation()} {platform.python_version()}"
    )


def _siblings(core: int) -> str:
    path = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
    return path.read_text() if path.exists() else str(core)
