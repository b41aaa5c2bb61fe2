"""Setting a process up for many connections: the event loop and the open-file limit."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypeVar

T = TypeVar("T")

OPEN_FILES = 1_048_576


def run(work: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, on uvloop where that exists."""
    if not find_spec("uvloop"):
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)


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
