"""The blinds of each level of a tournament."""

import re
from typing import Any

from cutcard_server.games.interface import MOST_CHIPS

MOST_LEVELS = 60

_SCHEDULES = {
    "turbo": (5, [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500]),
    "standard": (12, [1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500]),
    "slow": (20, [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500]),
}
"""The minutes of a level, and each level's blinds and antes as multiples of the first level's."""

_OWN_LEVEL = re.compile(r"([0-9]{1,10})/([0-9]{1,10})(?:/([0-9]{1,10}))?")


def usual_minutes(tournament: str) -> int:
    return _SCHEDULES.get(tournament, _SCHEDULES["standard"])[0]


def levels_of(tournament: str, first: dict[str, int]) -> list[dict[str, Any]]:
    """A ready schedule that begins with the amounts `first`, or a list such as "5/10, 10/20, 25/50/5"."""
    if tournament in _SCHEDULES:
        multiples = _SCHEDULES[tournament][1]
        return [{name: min(MOST_CHIPS, amount * times) for name, amount in first.items()} for times in multiples]
    found = [_OWN_LEVEL.fullmatch(part) for part in re.sub(r"\s*/\s*", "/", tournament).replace(",", " ").split()]
    levels = [[int(number or 0) for number in each.groups()] for each in found if each]
    if not 0 < len(levels) == len(found) <= MOST_LEVELS:
        raise ValueError(
            f"tournament is {', '.join(_SCHEDULES)}, or up to {MOST_LEVELS} levels such as 5/10, 10/20, 25/50/5 "
            "(small blind, big blind, ante)"
        )
    for small, big, ante in levels:
        if not (small <= big <= MOST_CHIPS and big and ante <= MOST_CHIPS):
            raise ValueError(
                f"in the level {small}/{big}, the big blind must be from 1 to {MOST_CHIPS}, and not below the small"
            )
    return [{"small_blind": small, "big_blind": big, "ante": ante, "big_blind_ante": 0} for small, big, ante in levels]
