"""Lines of text from a file or a pipe, however an editor or a shell saved them."""

import codecs
from io import BufferedReader, TextIOWrapper

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # This must come first, because it begins with UTF-16's mark.
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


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
        start = self._source.peek(4)[:4]
        encoding = next((name for mark, name in _MARKS if start.startswith(mark)), None)
        if not encoding and start[:2].count(0) == 1:
            encoding = "utf-16-le" if start[0] else "utf-16-be"
        return TextIOWrapper(self._source, encoding or "utf-8", "replace" if encoding else "surrogateescape")


def standard_input() -> BufferedReader:
    """Open standard input afresh. `sys.stdin` has a lock that stops Python exiting while a thread waits for a line."""
    return open(0, "rb", closefd=False)
