"""The blinds of each level of a tournament."""

import re
from decimal import Decimal

from cutcard.errors import quoted
from cutcard_server.engine.plugin.interface import MOST_CHIPS

MOST_LEVELS = 60

_SCHEDULES = {
    "turbo": (5, [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500]),
    "standard": (12, [1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500]),
    "slow": (20, [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500]),
}
"""The minutes of a level, and each level's blinds and antes as multiples of the first level's."""

_AMOUNT = r"([0-9]{1,10}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}|[0-9]{1,7}(?:\.[0-9]{1,3})?k)"
_OWN_LEVEL = re.compile(f"{_AMOUNT}/{_AMOUNT}(?:/{_AMOUNT}(bba?)?)?")


def usual_minutes(tournament: str) -> int:
    return _SCHEDULES.get(tournament.strip().lower(), _SCHEDULES["standard"])[0]


def levels_of(tournament: str, first: dict[str, int]) -> list[dict[str, int]]:
    """A ready schedule that begins with the amounts `first`, or a list such as "5/10, 10/20, 25/50/5, 50/100/100bb".

    A level of a list that names no ante has that of `first`.
    """
    text = tournament.strip().lower()
    if text in _SCHEDULES:
        multiples = _SCHEDULES[text][1]
        return [{name: min(MOST_CHIPS, amount * times) for name, amount in first.items()} for times in multiples]
    words = re.sub(r"\s*/\s*", "/", re.sub(r"\s+(?=bba?\b)", "", text)).replace(";", " ").split()
    levels = [_level(item, first) for word in words for item in _items(word.strip(","))]
    if not 0 < len(levels) <= MOST_LEVELS:
        raise ValueError(f"tournament lists {len(levels)} levels, and needs from 1 to {MOST_LEVELS}")
    return levels


def _items(word: str) -> list[str]:
    """The commas in 5/10,10/20 part levels, and those in 1,000/2,000 do not."""
    parts = [part for part in word.split(",") if part]
    return parts if all("/" in part and not re.match("0[0-9]", part) for part in parts) else [word]


def _level(item: str, first: dict[str, int]) -> dict[str, int]:
    if not (found := _OWN_LEVEL.fullmatch(item)):
        raise ValueError(
            f"tournament is {', '.join(_SCHEDULES)} or a list of levels, and {quoted(item)} is no level; write "
            "small/big, small/big/ante or, for a big blind ante, such as 50/100/100bb, with a space after each level"
        )
    small, big, ante = (_amount(each or "0") for each in found.groups()[:3])
    if not (small <= big <= MOST_CHIPS and big and ante <= MOST_CHIPS):
        raise ValueError(f"in the level {item}, the big blind must be from 1 to {MOST_CHIPS}, and not below the small")
    level = first | {"small_blind": small, "big_blind": big}
    if found[3] is not None:
        level |= {"ante": 0, "big_blind_ante": ante} if found[4] else {"ante": ante, "big_blind_ante": 0}
    return level


def _amount(text: str) -> int:
    return int(Decimal(text[:-1]) * 1000) if text.endswith("k") else int(text.replace(",", ""))
