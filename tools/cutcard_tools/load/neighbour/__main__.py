"""The neighbour's process. It reads its plan, writes an empty line once it is set up, and finally writes its report.

It stops when its time is over or its input ends.
"""

import asyncio
import os
import sys
import threading
from contextlib import suppress

import msgspec

from cutcard_tools import process
from cutcard_tools.load.generator.raw_websocket import on_loop_error
from cutcard_tools.load.neighbour.messages import NeighbourPlan
from cutcard_tools.load.neighbour.run import Neighbour


def _say(line: bytes = b"") -> None:
    with suppress(OSError):  # The parent has gone. On Windows that is no `BrokenPipeError`.
        os.write(sys.stdout.fileno(), line + b"\n")


async def _work(plan: NeighbourPlan) -> None:
    loop, neighbour = asyncio.get_running_loop(), Neighbour(plan)
    on_loop_error(loop.default_exception_handler)

    def stop_with_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(neighbour.stop.set)

    threading.Thread(target=stop_with_input, daemon=True).start()
    _say(msgspec.json.encode(await neighbour.run(_say)))


if __name__ == "__main__":
    process.raise_open_file_limit()
    process.run(_work(msgspec.json.decode(sys.stdin.buffer.readline(), type=NeighbourPlan)))
