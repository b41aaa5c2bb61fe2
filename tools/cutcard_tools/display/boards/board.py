"""The `Board` that a game's layout fills in, and small functions that the layouts share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutcard.view import View
from cutcard_tools.display.style import Style
from cutcard_tools.display.terminal import sanitize

NAME_CHARS = 14

Codes = Sequence[str | None]


@dataclass
class Board:
    """A game's state, ready to draw. All its text is already sanitized and styled."""

    title: str
    stage: str = ""
    seats: dict[int, list[list[str]]] = field(default_factory=dict)
    """For each seat, rows of cells that follow its name. The cells line up in columns."""
    facts: list[str] = field(default_factory=list)
    spreads: list[tuple[str, Codes]] = field(default_factory=list)
    """Groups of cards to draw large beside the viewer's hand, each with its caption."""
    turn_summary: str = ""
    """What the seat to act most needs to know. It is printed in a pipe, where no table stays on screen."""


def short_name(view: View, seat: int, leaver: str | None = None) -> str:
    name = person.name if (person := view.person(seat)) else leaver or f"seat {seat}"
    return sanitize(name if len(name) <= NAME_CHARS else f"{name[: NAME_CHARS - 2]}..")


def gain(amount: int | None, style: Style) -> str:
    return style.paint(f"{amount:+}", "green" if amount > 0 else "red") if amount else ""


def face_up(view: View, seat: int) -> Codes:
    return view.piles.get(f"hand:{seat}", [])[: view.shown.get(f"hand:{seat}", 0)]
