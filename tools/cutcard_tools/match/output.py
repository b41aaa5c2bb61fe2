"""A file that takes what a bot prints, up to a limit."""

import io
import os
from contextlib import suppress

OUTPUT_BYTES = 2**20
"""How much of one bot's output is kept from one match."""
_FULL = f"\n[The rest is left out: only {OUTPUT_BYTES:,} bytes are kept from one match.]\n".encode()


class OutputFile(io.TextIOWrapper):
    """Stands in for standard output. Several processes may share the file, which is made at the first write."""

    def __init__(self, path: str) -> None:
        super().__init__(_Appender(path), "utf-8", "backslashreplace", write_through=True)


class _Appender(io.RawIOBase):
    def __init__(self, path: str) -> None:
        self.name, self._full = os.path.abspath(path), False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For a library that wants a real descriptor. What it writes there goes to the terminal."""
        return 2

    def write(self, data: bytes) -> int:  # type: ignore[override]
        if not self._full:
            with suppress(OSError), open(self.name, "ab") as file:
                room = OUTPUT_BYTES - file.tell()
                self._full = len(data) > room
                if room >= 0:
                    file.write(bytes(data[:room]) + _FULL if self._full else data)
        return len(data)
