"""Runs work until it ends, or until Ctrl-C or SIGTERM cancels it."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any


async def until_stopped(work: Coroutine[Any, Any, None]) -> int | None:
    """Return the signal that cut the work short."""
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
