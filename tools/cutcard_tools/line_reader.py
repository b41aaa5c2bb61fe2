"""Lines of text from a file or a pipe, however an editor or a shell saved them."""

import json
from io import BufferedReader, TextIOWrapper

from cutcard.errors import CutcardError


class LineReader:
    """Reads UTF-8, UTF-16 or UTF-32 with any line endings. It holds at most `line_chars` characters at a time."""

    def __init__(self, source: BufferedReader, line_chars: int) -> None:
        self._source, self._line_chars = source, line_chars
        self._text: TextIOWrapper | None = None
        self._in_long_line = False
        self.number = 0

    def next(self) -> str | None:
        """The next line, stripped, or None at the end. After a `ValueError` about one line, the next can be read."""
        text = self._text = self._text or self._decoded()
        while self._in_long_line:
            self._in_long_line = text.readline(self._line_chars)[-1:] not in ("", "\n")
        if not (line := text.readline(self._line_chars + 1)):
            return None
        self.number += 1
        if len(line.removesuffix("\n")) > self._line_chars:
            self._in_long_line = True
            raise ValueError(f"it is longer than the limit of {self._line_chars} characters")
        try:
            line.encode()
        except UnicodeEncodeError:
            raise ValueError("it is not UTF-8 text; save it as UTF-8") from None
        return line.lstrip("\N{BYTE ORDER MARK}").strip()

    def _decoded(self) -> TextIOWrapper:
        encoding = json.detect_encoding(self._source.peek(4))
        return TextIOWrapper(self._source, encoding, "surrogateescape" if "8" in encoding else "replace")


def standard_input() -> BufferedReader:
    """Open standard input afresh. `sys.stdin` has a lock that stops Python exiting while a thread waits for a line."""
    return open(0, "rb", closefd=False)


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def lines_of(path: str, most_chars: int) -> list[str]:
    """The stripped lines of a file, or for `-` of standard input. Raises `CutcardError`."""
    lines, size = [], 0
    try:
        with standard_input() if path == "-" else open(path, "rb") as source:
            reader = LineReader(source, most_chars)
            try:
                while (line := reader.next()) is not None:
                    lines.append(line)
                    if (size := size + len(line) + 1) > most_chars:
                        raise ValueError(f"the file is longer than the limit of {most_chars} characters")
            except ValueError as error:
                raise CutcardError(f"{name_of(path)}, line {reader.number}: {error}") from None
    except OSError as error:
        raise CutcardError(f"cannot read {name_of(path)}: {error.strerror}") from None
    return lines
