"""Counts, lists and verbs in English."""

import re
from collections.abc import Sequence

_IRREGULAR = {"are": "is", "have": "has"}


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


def third_person(verb: str) -> str:
    """The form of a verb that follows a name, from the one that follows "you".

    >>> [third_person(verb) for verb in ("win", "pass", "try", "play", "are")]
    ['wins', 'passes', 'tries', 'plays', 'is']
    """
    if verb.endswith("y") and verb[-2:-1] not in "aeou":
        return f"{verb[:-1]}ies"
    return _IRREGULAR.get(verb) or (f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "o")) else f"{verb}s")


def second_person(verb: str) -> str:
    """The reverse of `third_person`.

    >>> [second_person(verb) for verb in ("raises", "passes", "tries", "ties", "has")]
    ['raise', 'pass', 'try', 'tie', 'have']
    """
    plain = re.sub("(?<=ss|sh|ch|.x|.o)es$|s$", "", re.sub("(?<=..)ies$", "y", verb))
    return next((own for own, third in _IRREGULAR.items() if third == verb), plain)
