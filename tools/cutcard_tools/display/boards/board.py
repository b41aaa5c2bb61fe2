"""Small functions that the boards share."""

import re
from collections.abc import Mapping

from cutcard.terminal_layout import Codes
from cutcard.view import View
from cutcard_tools.display.terminal import sanitize

NAME_CHARS = 14


def short_name(view: View, seat: int, leaver: str | None = None) -> str:
    name = person.name if (person := view.person(seat)) else leaver or f"seat {seat}"
    return sanitize(name if len(name) <= NAME_CHARS else f"{name[: NAME_CHARS - 2]}..")


def with_names(text: str, view: View, leavers: Mapping[int, str]) -> str:
    """A game's text, sanitized, with a player's name for each `{2}`."""
    return re.sub(
        r"\{([0-9]{1,2})\}", lambda seat: short_name(view, int(seat[1]), leavers.get(int(seat[1]))), sanitize(text)
    )


def face_up(view: View, seat: int) -> Codes:
    return view.piles.get(f"hand:{seat}", [])[: view.shown.get(f"hand:{seat}", 0)]
