"""A generator process. It answers each request line on standard input with a report, and exits when input ends."""

import asyncio
import gc
import os
import sys
import threading
import traceback

import msgspec

from cutcard_tools import process
from cutcard_tools.load.generator.raw_websocket import on_loop_error
from cutcard_tools.load.generator.worker import Worker
from cutcard_tools.load.worker_messages import AnyRequest, Measure, SeatTables


def _crash(error: object) -> None:
    """Exit at once, because a generator that continued after an error of its own would report meaningless figures."""
    if isinstance(error, BaseException):
        traceback.print_exception(error)
    os._exit(1)


def _listen(loop: asyncio.AbstractEventLoop, requests: asyncio.Queue[bytes]) -> None:
    for line in sys.stdin.buffer:
        loop.call_soon_threadsafe(requests.put_nowait, line)
    os._exit(0)


async def _work() -> None:
    loop, requests, worker = asyncio.get_running_loop(), asyncio.Queue[bytes](), None
    on_loop_error(lambda context: _crash(context.get("exception")))
    threading.Thread(target=_listen, args=(loop, requests), daemon=True).start()
    decode = msgspec.json.Decoder(AnyRequest).decode
    while True:
        request = decode(await requests.get())
        if isinstance(request, SeatTables):
            worker = Worker(request.plan, request.share, _crash)
        elif isinstance(request, Measure):
            gc.freeze()  # Otherwise a long garbage collection here would be measured as the dealer's latency.
        assert worker
        try:
            sys.stdout.buffer.write(msgspec.json.encode(worker.handle(request)) + b"\n")
            sys.stdout.buffer.flush()
        except OSError:  # The parent has gone. On Windows that is no `BrokenPipeError`.
            os._exit(0)


if __name__ == "__main__":
    process.raise_open_file_limit()
    process.shorten_gc_pauses()
    process.run(_work())
