"""Makes untrusted text safe to print, and ends the command with a one-line error and its exit status."""

import sys
import unicodedata
from typing import NoReturn

INCOMPLETE = 3
"""The command ran to its end and its output stands, but some of what was asked for is missing from it."""

_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def sanitize(text: object) -> str:
    r"""Escape control characters, so that text from a dealer or a file cannot move the cursor or forge a line.

    >>> print(sanitize("ada\x1b[2J\nbo"))
    ada\x1b[2J\nbo
    """
    return "".join(
        char.encode("unicode_escape").decode()
        if char in _REORDERING or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        else char
        for char in str(text)
    )


def say(line: object) -> None:
    """Print one line on standard error."""
    print(sanitize(line), file=sys.stderr, flush=True)


def fail(cause: object, status: int = 1) -> NoReturn:
    """End the command with one line on standard error. Status 2 is for a wrong command line."""
    say(f"cutcard: {cause}")
    raise SystemExit(status)


def check_range(flag: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        fail(f"--{flag} takes {least:,} to {most:,}, not {value}", 2)
