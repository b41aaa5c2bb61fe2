"""The lines typed in earlier runs, in a private file. Chat, and whatever could be a token, stay out of it."""

import re
from collections.abc import Iterable
from contextlib import suppress

import platformdirs
from prompt_toolkit.history import History

from cutcard_tools.output.files import replacing

KEPT_LINES = 500
LINE_CHARS = 200

_SECRET = re.compile(r"(?i)^/?(say|whisper)\b|#|://|\S{22}")
"""A token has 22 characters or more."""


class TypedHistory(History):
    """A file that cannot be read or written costs only the history."""

    def __init__(self) -> None:
        super().__init__()
        self._file = platformdirs.user_state_path("cutcard") / "history"

    def load_history_strings(self) -> Iterable[str]:
        return reversed(self._read())

    def store_string(self, string: str) -> None:
        line = string.strip()
        if not line or len(line) > LINE_CHARS or not line.isprintable() or _SECRET.search(line):
            return
        lines = [*(each for each in self._read() if each != line), line][-KEPT_LINES:]
        with suppress(OSError), replacing(self._file, private=True, synced=False) as file:
            file.write("".join(f"{each}\n" for each in lines).encode())

    def _read(self) -> list[str]:
        with suppress(OSError), open(self._file, encoding="utf-8", errors="replace") as file:
            lines = file.read(KEPT_LINES * (LINE_CHARS + 1)).splitlines()
            return [line for line in lines if line and line.isprintable()]
        return []
