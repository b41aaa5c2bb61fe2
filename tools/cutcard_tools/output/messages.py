"""Makes untrusted text safe to print, and ends the command with a one-line error and its exit status."""

import sys
from typing import NoReturn

from cutcard.text import sanitize

INCOMPLETE = 3
"""The command ran to its end and its output stands, but some of what was asked for is missing from it."""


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
