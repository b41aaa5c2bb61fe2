"""Commands from a pipe, a file, or a terminal that cannot be redrawn."""

import asyncio
import threading
from concurrent.futures import Future

from cutcard_tools.line_reader import LineReader, standard_input
from cutcard_tools.terminal.play.arguments import InputError
from cutcard_tools.terminal.play.session import NextLine

LINE_CHARS = 32_768


def piped_lines() -> NextLine:
    """Return a function that reads the next line. It reads in a thread, so that events are still printed meanwhile."""
    lines = LineReader(standard_input(), LINE_CHARS)

    def read(line: Future[str | None]) -> None:
        try:
            line.set_result(lines.next())
        except ValueError as error:
            line.set_exception(InputError(f"Line {lines.number} is skipped: {error}."))
        except OSError:
            line.set_result(None)

    async def next_line() -> str | None:
        line: Future[str | None] = Future()
        line.set_running_or_notify_cancel()
        # Use a daemon thread, because at exit Python would wait for an executor's thread until the pipe closed.
        threading.Thread(target=read, args=(line,), daemon=True).start()
        return await asyncio.wrap_future(line)

    return next_line
