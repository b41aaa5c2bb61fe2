"""An event loop in a thread of its own, on which `sync` runs the asynchronous client."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar

from cutcard_client.errors import Disconnected

R = TypeVar("R")

FINISH_S = 1
"""How long the calls of a closed client get to finish, before they are cancelled."""


class _Stopped(Exception):
    """The thread refused the work because it is stopping, or stopped before the work was done."""


class LoopThread:
    """Runs the client's event loop. Any thread may call any method, and `stop` wakes every waiting caller."""

    def __init__(self, close: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._close = close
        self._loop = asyncio.new_event_loop()
        self._lock = threading.RLock()  # The lock is reentrant, because a signal handler may close the client.
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, name="cutcard-client", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, R]) -> R:
        try:
            return self._wait_for(work)
        except _Stopped:
            raise Disconnected("the client is closed") from None

    def read(self, value: Callable[[], R]) -> R:
        """Call `value` on the loop's thread, so that it never sees an event that is half folded."""

        async def between_events() -> R:
            return value()

        if threading.current_thread() is not self._thread:
            try:
                return self._wait_for(between_events())
            except _Stopped:
                self._thread.join()
        return value()

    def each(self, items: AsyncIterator[R], timeout: float | None) -> Iterator[R]:
        """Iterate from another thread. Raises `TimeoutError` if an item takes more than `timeout` seconds."""

        async def next_item() -> R | None:
            async with asyncio.timeout(timeout):
                return await anext(items, None)

        with suppress(_Stopped):
            while item := self._wait_for(next_item()):
                yield item

    def stop(self) -> None:
        """Close the client. Outside a callback, this returns once the thread has ended."""
        with self._lock:
            if not self._stopping:
                self._stopping = True
                self._loop.call_soon_threadsafe(self._loop.stop)
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _wait_for(self, work: Coroutine[Any, Any, R]) -> R:
        # The lock ensures that accepted work reaches the loop before the stop does, so `_finish` sees it.
        with self._lock:
            if self._stopping or threading.current_thread() is self._thread:
                work.close()
                raise _Stopped if self._stopping else RuntimeError("a callback cannot wait")
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        except CancelledError:
            raise _Stopped from None
        finally:
            future.cancel()  # If Ctrl-C interrupted the wait, the work must not go on.

    def _serve(self) -> None:
        try:
            self._loop.run_forever()
        finally:
            with self._lock:
                self._stopping = True
            # If a callback's `SystemExit` ended the loop, a stop may still be queued. So run the loop again until
            # `_finish` is done.
            finishing = self._loop.create_task(self._finish())
            finishing.add_done_callback(lambda _: self._loop.stop())
            while not finishing.done():
                self._loop.run_forever()
            self._loop.close()

    async def _finish(self) -> None:
        try:
            await self._close()
        finally:
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                _, unfinished = await asyncio.wait(others, timeout=FINISH_S)
                for task in unfinished:
                    task.cancel()
                await asyncio.wait(others)
