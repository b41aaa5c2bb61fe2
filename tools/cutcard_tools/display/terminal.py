"""Text for a terminal: other people's words made harmless, and failure in one line."""

import sys
import unicodedata
from typing import NoReturn

_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def sanitize(text: object) -> str:
    r"""One line that can move no cursor and forge no other line, whatever a dealer or a file put into it.

    >>> print(harmless("ada\x1b[2J\nbo"))
    ada\x1b[2J\nbo
    """
    return "".join(
        char.encode("unicode_escape").decode()
        if char in _REORDERING or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        else char
        for char in str(text)
    )


def fail(cause: object, status: int = 1) -> NoReturn:
    """End the command with one line on standard error. Status 2 is for a wrong command line."""
    print(f"cutcard: {sanitize(cause)}", file=sys.stderr, flush=True)
    raise SystemExit(status)
