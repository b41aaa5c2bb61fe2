"""People's names: one must show something, and two people's must not look alike."""

import re
import unicodedata
from functools import lru_cache
from itertools import count

from cutcard.errors import BadMessage
from cutcard.limits import Limits
from cutcard_server.engine.state import Table
from cutcard_server.text import check_text

# What shows nothing though Unicode counts it as a letter, a symbol or a mark, or has not assigned it: fillers,
# variation selectors, the empty Braille cell, the null notehead, and the ranges kept for invisible characters.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    "\U0001d159\U000e0000-\U000e0fff]"
)

# The Cyrillic and then the Greek letters that are drawn as Latin ones are.
_AS_LATIN = str.maketrans(
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u0501"
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0406\u0408\u0405"
    "\u03bf\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7",
    "aeopcyxijsdABEKMHOPCTXIJSoABEZHIKMNOPTYX",
)


def checked_name(name: str, limits: Limits) -> str:
    """The name without the spaces around it. Refuses one that is too long or shows nothing."""
    check_text(name, "the name", "name_chars", limits)
    if all(unicodedata.category(char) == "Mn" for char in _visible(name)):
        raise BadMessage("the name is empty; write something")
    return name.strip()


def distinct_name(table: Table, name: str, key: bytes, limits: Limits) -> str:
    """The name, with a number after it if it looks like that of somebody else at the table or in its ledger."""
    others = [member.name for member in table.members.values() if not table.same_player(member.identity, key)]
    others += [player.name for player in table.players.values() if player.has_sat and key not in player.keys]
    taken = frozenset().union(*map(_appearances, others))
    suffixes = (f" ({number})" for number in count(2))
    distinct = name
    while not taken.isdisjoint(_appearances(distinct)):
        suffix = next(suffixes)
        distinct = name[: max(1, limits.name_chars - len(suffix))] + suffix
    return distinct


def _visible(text: str) -> str:
    return "".join(char for char in _BLANK.sub("", text) if unicodedata.category(char) not in ("Zs", "Cf"))


@lru_cache(maxsize=4096)
def _appearances(name: str) -> frozenset[str]:
    """Two names look alike if they share one of these: the name in one case, and that with Latin letters."""
    shown = _visible(unicodedata.normalize("NFKC", name))
    return frozenset([shown.casefold(), shown.translate(_AS_LATIN).casefold()])
