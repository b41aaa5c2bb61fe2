"""Counts and lists in English."""

from collections.abc import Sequence


def counted(count: int, thing: str) -> str:
    """The count with its noun.

    >>> counted(1, "trick"), counted(3, "trick")
    ('1 trick', '3 tricks')
    """
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"


def listed(words: Sequence[str]) -> str:
    """The words in a row.

    >>> listed(["ada", "bo", "cy"]), listed(["ada"]), listed([])
    ('ada, bo and cy', 'ada', '')
    """
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
