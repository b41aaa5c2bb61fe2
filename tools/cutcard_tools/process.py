"""What a busy process needs from the system: the event loop, signals, garbage collection, cores and open files."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypeVar

T = TypeVar("T")

OPEN_FILES = 1_048_576

YOUNG_OBJECTS, YOUNG_S = 5_000, 0.2
FULL_COLLECTION_BLOCKS = 10_000_000


def run(work: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, on uvloop where that exists."""
    if not find_spec("uvloop"):
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)


async def until_stopped(work: Coroutine[Any, Any, None]) -> int | None:
    """Run the work until it ends, or until Ctrl-C or SIGTERM cancels it. Returns that signal."""
    loop, signals, working = asyncio.get_running_loop(), list[int](), asyncio.create_task(work)

    def stop(number: int, _: object) -> None:
        if not signals:  # A second Ctrl-C must not interrupt the clearing up, which is brief.
            loop.call_soon_threadsafe(working.cancel)
        signals.append(number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    await asyncio.wait([working])
    signals.append(0)  # The loop is about to close, so a later signal has nothing to cancel.
    if working.cancelled():
        return signals[0]
    working.result()
    return None


def shorten_gc_pauses() -> None:
    """Make young garbage collections small and full ones rare. Reference counting frees nearly everything here.

    Everything stops during a collection, for a time that grows with the objects in it. So the middle generation is
    collected before much can gather there, and a full collection waits for about 20 million more objects.
    """
    gc.set_threshold(YOUNG_OBJECTS, 1, 1_500)


async def collect_garbage_in_small_steps() -> None:
    """For a process that keeps replacing long-lived objects, such as the states of thousands of slow games.

    Python collects when the count of objects has grown, which it then hardly does, so each collection would go through
    all those states. This one collects by the clock as well, and so has to say when a full collection is due.
    """
    gc.set_threshold(YOUNG_OBJECTS, 1, 2**30)
    blocks = sys.getallocatedblocks()
    while True:
        for _ in range(100):
            await asyncio.sleep(YOUNG_S)
            gc.collect(1)
        if sys.getallocatedblocks() > blocks + FULL_COLLECTION_BLOCKS:
            gc.collect()
            blocks = sys.getallocatedblocks()


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def raise_open_file_limit() -> int:
    """Take as many open files as the system allows this process, and return how many that is."""
    if sys.platform == "win32":
        return OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return OPEN_FILES
    # macOS reports no hard limit, and yet refuses more than about 10,000.
    for wanted in (OPEN_FILES if hard == resource.RLIM_INFINITY else hard, 10_240):
        with suppress(ValueError, OSError):
            if wanted > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
    return soft
