"""The generator's processes. Each holds a `Worker`, on which the command makes calls."""

import asyncio
import gc
import os
import pickle
import traceback
from collections.abc import Callable
from functools import partial
from typing import Self

from cutcard_tools import process
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import ChildProcess
from cutcard_tools.load.generator.raw_websocket import on_loop_error
from cutcard_tools.load.generator.stats import WorkerReport
from cutcard_tools.load.generator.worker import Worker
from cutcard_tools.load.plan import LoadPlan


class WorkerPool:
    """Runs for the length of an `async with` block, and never longer than this process."""

    def __init__(self, plan: LoadPlan) -> None:
        self._mains = [partial(_main, plan, share) for share in range(plan.processes)]

    async def __aenter__(self) -> Self:
        self._children = [await ChildProcess.start("a generator process", main) for main in self._mains]
        return self

    async def __aexit__(self, *exception: object) -> None:
        await asyncio.gather(*(child.stop(0) for child in self._children))

    async def ask(self, call: Callable[[Worker], None] | None) -> list[WorkerReport]:
        """Make the call on every worker, and return their reports. Raises `ProcessEnded`."""
        for child in self._children:
            child.send(pickle.dumps(call))
        return [await child.receive(pickle.loads) for child in self._children]


def _main(plan: LoadPlan, share: int, parent: Parent) -> None:
    async def work() -> None:
        on_loop_error(lambda context: _crash(context.get("exception")))
        worker = Worker(plan, share, _crash)
        while request := await asyncio.to_thread(parent.receive):
            if getattr(call := pickle.loads(request), "func", None) is Worker.measure:
                gc.freeze()  # Otherwise a long garbage collection here would be measured as the dealer's latency.
            parent.send(pickle.dumps(worker.report_after(call)))

    process.raise_open_file_limit()
    process.shorten_gc_pauses()
    process.run(work())


def _crash(error: object) -> None:
    """Exit at once, because a generator that continued after an error of its own would report meaningless figures."""
    if isinstance(error, BaseException):
        traceback.print_exception(error)
    os._exit(1)
