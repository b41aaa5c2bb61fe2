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

from cutcard.codecs import UNREADABLE
from cutcard.errors import CutcardError
from cutcard_tools.child_main import LENGTH_BYTES, framed

MESSAGE_BYTES = 256 * 2**20
EXIT_S = 1
"""The time that a process has to end by itself, which lets a bot's files be flushed."""
SAME_SETS = {"PYTHONHASHSEED": "0"}
"""With this, a set of strings keeps its order from run to run."""
PRINTING = {"PYTHONIOENCODING": "utf-8:backslashreplace"}

T = TypeVar("T")
OnOutput = Callable[[bytes], object]


class ProcessEnded(CutcardError):
    """The exception's message names the process, and says how it ended."""


def how_it_ended(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


class ChildProcess(asyncio.SubprocessProtocol):
    """A protocol and not a pair of streams, which would cost a match more than a quick bot's own work does."""

    def __init__(self, name: str, output: OnOutput | None) -> None:
        self._name, self._output, self._loop = name, output, asyncio.get_running_loop()
        self.most_bytes = MESSAGE_BYTES
        """Of one message from the child."""
        self._unread = bytearray()
        self._at_end = False
        self._waiter: asyncio.Future[None] | None = None
        self._exited: asyncio.Future[None] = self._loop.create_future()
        self._output_ended: asyncio.Future[None] = self._loop.create_future()
        self._transport: asyncio.SubprocessTransport
        self._input: asyncio.WriteTransport

    @classmethod
    async def start(cls, name: str, main: partial[None], output: OnOutput | None = None) -> Self:
        """The child calls `main` with its `Parent`. `name` stands for the process in errors.

        What it prints goes to `output`, or else to standard error.
        """
        transport, child = await asyncio.get_running_loop().subprocess_exec(
            lambda: cls(name, output),
            *(sys.executable, "-P", "-u", "-m", "cutcard_tools.child_main", main.func.__module__),  # For `ps` to show.
            stderr=asyncio.subprocess.PIPE if output else None,
            env=os.environ | SAME_SETS | (PRINTING if output else {}),
            start_new_session=True,  # Keeps Ctrl-C away, and lets `stop` kill whatever a bot has started.
        )
        child._transport, child._input = transport, cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
        child.send(pickle.dumps(main))
        return child

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2 and self._output:
            self._output(data)
            return
        if len(self._unread) > 2 * self.most_bytes:
            self._at_end = True
        else:
            self._unread += data
        self._wake()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._at_end = True
            self._wake()
        elif fd == 2:
            self._output_ended.set_result(None)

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
            if self._at_end or end > self.most_bytes:
                raise ProcessEnded(f"{self._name} {await self.stop()}")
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
        except UNREADABLE:
            raise ProcessEnded(f"{self._name} {await self.stop()}") from None

    def pause(self, paused: bool) -> None:
        """Keep the process from running, or let it run again. Only a forked one heeds this."""

    async def stop(self, seconds: float = EXIT_S) -> str:
        """End the process and all that it started. Returns how it ended."""
        self._input.close()
        try:
            await asyncio.wait([self._exited], timeout=seconds)
        finally:
            self._kill()
        await asyncio.wait([self._exited])
        if self._output:
            await asyncio.wait([self._output_ended], timeout=EXIT_S)
        return self._close()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._transport.kill()
            else:
                os.killpg(self._transport.get_pid(), signal.SIGKILL)

    def _close(self) -> str:
        self._transport.close()
        return how_it_ended(self._transport.get_returncode() or 0)
