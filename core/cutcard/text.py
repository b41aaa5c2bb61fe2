"""Makes other people's text safe to print, or to write into a file."""

import unicodedata

_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def sanitize(text: object) -> str:
    r"""Escape control characters, so that text from a dealer or a file cannot move the cursor or forge a line.

    >>> print(sanitize("ada\x1b[2J\nbo"))
    ada\x1b[2J\nbo
    """
    if (text := str(text)).isprintable():
        return text
    return "".join(
        char.encode("unicode_escape").decode()
        if char in _REORDERING or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        else char
        for char in text
    )
