"""A function that runs in a process of its own, as its parent sees it: a bot, a match, or a maker of load."""

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self, TypeVar, cast

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.child_main import LENGTH_BYTES, framed

MESSAGE_BYTES = 256 * 2**20
EXIT_S = 1
"""The time that a process has to end by itself, which lets a bot's files be flushed."""

T = TypeVar("T")


class ProcessEnded(CutcardError):
    """The exception's message names the process, and says how it ended."""


def how_it_ended(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


class ChildProcess(asyncio.SubprocessProtocol):
    """A protocol and not a pair of streams, which would cost a match more than a quick bot's own work does."""

    def __init__(self, name: str) -> None:
        self._name, self._loop = name, asyncio.get_running_loop()
        self._unread = bytearray()
        self._at_end = False
        self._waiter: asyncio.Future[None] | None = None
        self._exited: asyncio.Future[None] = self._loop.create_future()
        self._transport: asyncio.SubprocessTransport
        self._input: asyncio.WriteTransport

    @classmethod
    async def start(cls, name: str, main: partial[None]) -> Self:
        """The child calls `main` with its `Parent`. `name` stands for the process in errors."""
        transport, child = await asyncio.get_running_loop().subprocess_exec(
            lambda: cls(name),
            *(sys.executable, "-P", "-u", "-m", "cutcard_tools.child_main", main.func.__module__),  # For `ps` to show.
            stderr=None,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # So that a set of strings keeps its order from run to run.
            start_new_session=True,  # Keeps Ctrl-C away, and lets `stop` kill whatever a bot has started.
        )
        child._transport, child._input = transport, cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
        child.send(pickle.dumps(main))
        return child

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self._unread) > 2 * MESSAGE_BYTES:
            self._at_end = True
        else:
            self._unread += data
        self._wake()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._at_end = True
            self._wake()

    def process_exited(self) -> None:
        self._exited.set_result(None)

    def _wake(self, error: type[Exception] | None = None) -> None:
        if not self._waiter or self._waiter.done():
            return
        if error:
            self._waiter.set_exception(error)
        else:
            self._waiter.set_result(None)

    def send(self, body: bytes) -> None:
        if not self._input.is_closing():
            self._input.write(framed(body))

    async def receive(self, decode: Callable[[bytes], T], seconds: float | None = None) -> T:
        """Raises `TimeoutError` or `ProcessEnded`."""
        unread, deadline = self._unread, None if seconds is None else self._loop.time() + seconds
        while (end := LENGTH_BYTES + int.from_bytes(unread[:LENGTH_BYTES])) > len(unread):
            if self._at_end or end > MESSAGE_BYTES:
                raise ProcessEnded(f"{self._name} {how_it_ended(await self.stop())}")
            self._waiter = self._loop.create_future()
            timer = None if deadline is None else self._loop.call_at(deadline, self._wake, TimeoutError)
            try:
                await self._waiter
            finally:
                if timer:
                    timer.cancel()
        body = bytes(unread[LENGTH_BYTES:end])
        del unread[:end]
        try:
            return decode(body)
        except msgspec.DecodeError:
            raise ProcessEnded(f"{self._name} {how_it_ended(await self.stop())}") from None

    async def stop(self, seconds: float = EXIT_S) -> int:
        """End the process and all that it started."""
        self._input.close()
        try:
            await asyncio.wait([self._exited], timeout=seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    self._transport.kill()
                else:
                    os.killpg(self._transport.get_pid(), signal.SIGKILL)
        await asyncio.wait([self._exited])
        self._transport.close()
        return self._transport.get_returncode() or 0
