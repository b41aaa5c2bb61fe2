"""Reads the file that `cutcard export` writes."""

from typing import Annotated

import msgspec
from typer import Argument

from cutcard import codecs
from cutcard.errors import CutcardError
from cutcard_tools.line_reader import LineReader, standard_input

LINE_CHARS = 4 * 1024 * 1024
"""Several times the largest proof that a dealer gives."""

RECORD_CHARS = 256 * 1024 * 1024
CAUSE_CHARS = 120

RecordFile = Annotated[str, Argument(metavar="FILE", help="A record from `cutcard export`; - is standard input.")]


def read_record(path: str) -> list[codecs.Entry]:
    """Every entry, and at least one. Raises `CutcardError`, with the line at fault if there is one."""
    name = "standard input" if path == "-" else path
    if path.lower().startswith(("http://", "https://", "ws://", "wss://")):
        raise CutcardError("that is a link, not a file; `cutcard export LINK > FILE` writes its record")
    try:
        with standard_input() if path == "-" else open(path, "rb") as source:
            entries = _entries(LineReader(source, LINE_CHARS), name)
    except OSError as error:
        raise CutcardError(f"cannot read {name}: {error.strerror}") from None
    if not entries:
        raise CutcardError(f"{name} is empty; `cutcard export LINK > FILE` writes a record")
    return entries


def _entries(lines: LineReader, name: str) -> list[codecs.Entry]:
    entries, size = [], 0
    try:
        while (line := lines.next()) is not None:
            size += len(line) + 1
            if size > RECORD_CHARS:
                raise ValueError(f"the record is longer than the limit of {RECORD_CHARS} characters")
            if line:
                entries.append(codecs.entry(msgspec.json.decode(line)))
    except codecs.UNREADABLE as error:
        raise CutcardError(f"{name}, line {lines.number}: {_cause(error)}") from None
    return entries


def _cause(error: Exception) -> str:
    said = str(error)[:CAUSE_CHARS]
    if isinstance(error, RecursionError):
        return "it nests too deeply to be an entry of a record"
    if isinstance(error, msgspec.ValidationError):
        return f"it is no entry of a record ({said})"
    if isinstance(error, msgspec.DecodeError):
        return f"it is damaged, or not one JSON object a line ({said})"
    return said
