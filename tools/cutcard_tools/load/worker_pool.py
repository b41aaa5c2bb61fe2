"""The generator processes, as the command sees them."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from typing import Self

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.load.worker_messages import Request, WorkerReport

REPORT_BYTES = 256 * 1024 * 1024

_decode = msgspec.json.Decoder(WorkerReport).decode


class WorkerPool:
    """Runs for the length of an `async with` block, and never longer than this process."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._processes: list[Process] = []

    async def __aenter__(self) -> Self:
        for _ in range(self._size):
            self._processes.append(
                await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "cutcard_tools.load.generator"),
                    stdin=PIPE,
                    stdout=PIPE,
                    limit=REPORT_BYTES,
                    start_new_session=True,  # Ctrl-C goes only to the command, which needs their last reports.
                )
            )
        return self

    async def __aexit__(self, *exception: object) -> None:
        for process in self._processes:
            with suppress(ProcessLookupError):
                process.kill()
        for process in self._processes:
            await process.communicate()

    async def ask(self, requests: list[Request]) -> list[WorkerReport]:
        """Send each process its request, and return their reports."""
        for process, request in zip(self._processes, requests, strict=True):
            assert process.stdin
            if not process.stdin.is_closing():
                process.stdin.write(msgspec.json.encode(request) + b"\n")
        reports = []
        for process in self._processes:
            assert process.stdout
            line = await process.stdout.readline()
            if not line.endswith(b"\n"):
                raise CutcardError(f"a generator process ended early, with status {await process.wait()}")
            reports.append(_decode(line))
        return reports
