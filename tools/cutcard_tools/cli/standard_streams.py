"""Makes redirected output behave on Windows as it does elsewhere."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class _Redirected(io.FileIO):
    """Windows reports a write to a closed pipe as an invalid argument. This raises `BrokenPipeError` instead."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def prepare() -> None:
    """Call this before anything is printed."""
    if sys.platform == "win32":
        sys.stdout, sys.stderr = _reopened(sys.stdout), _reopened(sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _reopened(stream: TextIO) -> TextIO:
    """Python would write a file or a pipe in the system's code page, which has no suit symbols."""
    if not isinstance(stream, io.TextIOWrapper) or stream.isatty():
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False)),
        encoding=stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
        errors="backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )
