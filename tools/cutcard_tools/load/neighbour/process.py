"""The neighbour's process, as its parent sees it."""

import asyncio
import socket
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.load.neighbour.messages import NeighbourPlan, NeighbourReport

SECOND_ADDRESS = "127.0.0.2"


def second_address(url: str) -> str | None:
    """Return a second loopback address, so that a local dealer sees the neighbour as another client, or None."""
    if urlsplit(url).hostname not in ("localhost", "127.0.0.1"):
        return None
    try:
        with socket.socket() as probe:
            probe.bind((SECOND_ADDRESS, 0))
    except OSError:
        return None
    return SECOND_ADDRESS


class NeighbourProcess:
    """Runs for at most the length of an `async with` block."""

    def __init__(self, plan: NeighbourPlan) -> None:
        self._plan = plan

    async def __aenter__(self) -> Self:
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "cutcard_tools.load.neighbour"),
            stdin=PIPE,
            stdout=PIPE,
            start_new_session=True,  # Ctrl-C is for the parent, which still wants the report.
        )
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._input.write(msgspec.json.encode(self._plan) + b"\n")
        self._first_line = asyncio.create_task(self._output.readline())
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._first_line.cancel()
        self._input.close()
        await self._process.wait()

    @property
    def setting_up(self) -> bool:
        return not self._first_line.done()

    async def stop(self) -> NeighbourReport:
        self._input.close()
        output = await self._first_line + await self._output.read()
        if status := await self._process.wait():
            raise CutcardError(f"the neighbour's process ended early, with status {status}")
        return msgspec.json.decode(output, type=NeighbourReport)
