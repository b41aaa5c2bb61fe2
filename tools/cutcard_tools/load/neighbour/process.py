"""The neighbour's process, and the address from which it connects."""

import asyncio
import pickle
import socket
import threading
from contextlib import suppress
from functools import partial
from typing import Self
from urllib.parse import urlsplit

from cutcard_tools import process
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import ChildProcess
from cutcard_tools.load.generator.raw_websocket import on_loop_error
from cutcard_tools.load.neighbour.messages import NeighbourPlan, NeighbourReport
from cutcard_tools.load.neighbour.run import Neighbour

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
        self._child = await ChildProcess.start("the neighbour's process", partial(_main, self._plan))
        self._set_up = asyncio.create_task(self._child.receive(pickle.loads))
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._set_up.cancel()
        await self._child.stop(0)

    @property
    def setting_up(self) -> bool:
        return not self._set_up.done()

    async def stop(self) -> NeighbourReport:
        """Raises `ProcessEnded`."""
        self._child.send(b"stop")
        report: NeighbourReport = await self._set_up or await self._child.receive(pickle.loads)
        return report


def _main(plan: NeighbourPlan, parent: Parent) -> None:
    """Sends None if it gets to the end of its set-up, and then its report."""

    def stop_when_told(loop: asyncio.AbstractEventLoop, neighbour: Neighbour) -> None:
        parent.receive()
        with suppress(RuntimeError):  # Its time was over already.
            loop.call_soon_threadsafe(neighbour.stop.set)

    async def work() -> NeighbourReport:
        loop, neighbour = asyncio.get_running_loop(), Neighbour(plan)
        on_loop_error(loop.default_exception_handler)
        threading.Thread(target=stop_when_told, args=(loop, neighbour), daemon=True).start()
        return await neighbour.run(lambda: parent.send(pickle.dumps(None)))

    process.raise_open_file_limit()
    parent.send(pickle.dumps(process.run(work())))
