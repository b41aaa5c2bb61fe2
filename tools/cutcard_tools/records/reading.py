"""Reads the file that `cutcard export` writes, also after a tool has saved it as one array or indented it."""

import json
import re

import msgspec

from cutcard import codecs
from cutcard.errors import CutcardError, quoted
from cutcard_tools.line_reader import lines_of, name_of
from cutcard_tools.records.formats import READ, refuse_other_formats

LINE_CHARS = 4 * 1024 * 1024
"""Several times the largest proof that a dealer gives."""

RECORD_CHARS = 256 * 1024 * 1024
CAUSE_CHARS = 120

_NOT_BLANK = re.compile(r"\S")
_PAGE = re.compile(r'\{[^\[]{0,200}"entries"\s*:\s*\[')
_HAND_HISTORY = re.compile(r"^variant\s*=", re.MULTILINE)


class IsAHandHistory(CutcardError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is a poker hand history, which holds no proofs and cannot be verified; `cutcard replay FILE.phhs` "
            "plays one, and `cutcard export LINK` without --format writes a record"
        )


def read_record(path: str) -> list[codecs.Entry]:
    """Every entry, and at least one. Raises `CutcardError`, with the line at fault if there is one."""
    name = name_of(path)
    if path.lower().startswith(("http://", "https://", "ws://", "wss://")):
        raise CutcardError("that is a link, not a file; `cutcard export LINK > FILE` writes its record")
    if path.lower().endswith((".phh", ".phhs")):
        raise IsAHandHistory(name)
    if not (entries := _entries(lines_of(path, RECORD_CHARS), name)):
        raise CutcardError(f"{name} is empty; `cutcard export LINK > FILE` writes a record")
    return entries


def _entries(lines: list[str], name: str) -> list[codecs.Entry]:
    """Read one entry a line. If the first line is no whole entry, the file was saved as JSON of another layout."""
    refuse_other_formats(name, lines)
    if not (first := next(filter(None, lines), "{")).lstrip().startswith(("{", "[")):
        if any(map(_HAND_HISTORY.match, lines)):
            raise IsAHandHistory(name)
        raise CutcardError(f"{name} begins with {quoted(first)}; {READ}")
    entries: list[codecs.Entry] = []
    for number, line in enumerate(lines, 1):
        if not entries and (line.startswith("[") or line == "{" or _PAGE.match(line)):
            return _from_document("\n".join(lines), name)
        try:
            if len(line) > LINE_CHARS:
                raise ValueError(f"it is longer than the limit of {LINE_CHARS} characters")
            if line:
                entries.append(codecs.entry(msgspec.json.decode(line)))
        except codecs.UNREADABLE as error:
            raise CutcardError(f"{name}, line {number}: {_cause(error)}") from None
    return entries


def _from_document(text: str, name: str) -> list[codecs.Entry]:
    """Read JSON values on any number of lines. Each is an entry, an array of entries, or a reply to `record`."""
    if _HAND_HISTORY.search(text):
        raise IsAHandHistory(name)
    entries: list[codecs.Entry] = []
    start, decoder = 0, json.JSONDecoder()
    while found := _NOT_BLANK.search(text, start):
        try:
            # Only the standard library says where a value ends, but it accepts more than JSON.
            start = decoder.raw_decode(text, found.start())[1]
            value = msgspec.json.decode(text[found.start() : start])
            if isinstance(value, dict):
                value = value.get("entries", [value])
            for entry in value if isinstance(value, list) else [value]:
                entries.append(codecs.entry(entry))
        except json.JSONDecodeError as error:
            raise CutcardError(f"{name}, line {error.lineno}: it is damaged JSON ({error.msg})") from None
        except codecs.UNREADABLE as error:
            raise CutcardError(f"{name}, entry {len(entries) + 1}: {_cause(error)}") from None
    return entries


def _cause(error: Exception) -> str:
    said = str(error)[:CAUSE_CHARS]
    if isinstance(error, RecursionError):
        return "it nests too deeply to be an entry of a record"
    if isinstance(error, msgspec.ValidationError):
        return f"it is no entry of a record ({said})"
    if isinstance(error, msgspec.DecodeError):
        return f"it is damaged JSON ({said})"
    return said
