"""The rule for any text that other people will be shown."""

import re

from cutcard.errors import BadMessage, LimitReached
from cutcard.limits import Limits

# Controls, line and paragraph separators, and the marks that reorder the text that follows them.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def check_text(text: str, what: str, limit: str, limits: Limits, *, blank: bool = False) -> str:
    """Refuse text that is too long, empty, or more than one plain line."""
    if len(text) > (longest := getattr(limits, limit)):
        raise LimitReached(f"{what} has {len(text)} characters; the limit {limit} is {longest}")
    if not text.isprintable() and (found := _NOT_TEXT.search(text)):
        raise BadMessage(f"{what} holds the control character U+{ord(found[0]):04X}; write one line of plain text")
    if not blank and not text.strip():
        raise BadMessage(f"{what} is empty; write something")
    return text
