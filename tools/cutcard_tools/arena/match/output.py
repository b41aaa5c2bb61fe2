"""A file that takes what a bot prints, up to a limit."""

import io
import os
from contextlib import suppress

OUTPUT_BYTES = 2**20
"""How much of one bot's output is kept from one match."""
_FULL = f"\n[The rest is left out: only {OUTPUT_BYTES:,} bytes are kept from one match.]\n".encode()


class OutputFile(io.TextIOWrapper):
    """Stands in for standard output. Copies of a bot share the file, so each line begins with its copy's `label`."""

    def __init__(self, path: str, label: str) -> None:
        super().__init__(_Appender(path, label), "utf-8", "backslashreplace", write_through=True)


class _Appender(io.RawIOBase):
    def __init__(self, path: str, label: str) -> None:
        self.name, self._label, self._full = os.path.abspath(path), label.encode(), False
        self._end = 0
        """The file's size after this copy's last write."""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For a library that wants a real descriptor. What it writes there goes to the terminal."""
        return 2

    def write(self, data: bytes) -> int:  # type: ignore[override]
        if data and not self._full:
            with suppress(OSError), open(self.name, "a+b") as file:
                size = file.tell()
                file.seek(max(0, size - 1))
                lines = bytes(data[:OUTPUT_BYTES])
                lines = lines[:-1].replace(b"\n", b"\n" + self._label) + lines[-1:]
                if file.read(1) in (b"", b"\n"):
                    lines = self._label + lines
                elif size != self._end:  # Another copy has left its line unfinished.
                    lines = b"\n" + self._label + lines
                room = OUTPUT_BYTES - size
                self._full, self._end = len(lines) > room, size + len(lines)
                if room >= 0:
                    file.write(lines[:room] + _FULL if self._full else lines)
        return len(data)
