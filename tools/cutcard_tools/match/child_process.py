"""A process that runs one bot or a whole match, as its parent sees it."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

import msgspec

from cutcard_tools.bots.faults import how_it_ended
from cutcard_tools.match.pipes import LENGTH_BYTES, framed

MESSAGE_BYTES = 64 * 2**20
EXIT_S = 1
"""The time that a process has to end by itself, which lets a bot's files be flushed."""

T = TypeVar("T")


class ProcessEnded(Exception):
    """The process has ended. The exception's message says how."""


class ChildProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    @classmethod
    async def start(cls, module: str, *arguments: str) -> Self:
        """Run a module of this package."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-m", f"{__package__}.{module}", *arguments),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # So that a set of strings keeps its order from run to run.
            start_new_session=True,  # Keeps Ctrl-C away, and lets `stop` kill whatever a bot has started.
        )
        return cls(process)

    def send(self, body: bytes) -> None:
        assert self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(framed(body))

    async def receive(self, decode: Callable[[bytes], T], seconds: float | None) -> T:
        """Raises `TimeoutError` or `ProcessEnded`."""
        assert self._process.stdout
        try:
            async with asyncio.timeout(seconds):
                length = int.from_bytes(await self._process.stdout.readexactly(LENGTH_BYTES))
                if length <= MESSAGE_BYTES:
                    return decode(await self._process.stdout.readexactly(length))
        except (asyncio.IncompleteReadError, msgspec.DecodeError):
            pass
        raise ProcessEnded(how_it_ended(await self.stop()))

    async def stop(self, seconds: float = EXIT_S) -> int:
        """End the process and all that it started."""
        process = self._process
        assert process.stdin
        process.stdin.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
        return await process.wait()
