"""Small functions that the boards share."""

from collections.abc import Mapping

from msgspec.structs import replace

from cutcard import display
from cutcard.terminal_layout import Codes
from cutcard.turns import Legal
from cutcard.view import View
from cutcard_tools.output.messages import sanitize

NAME_CHARS = 14


def short_name(view: View, seat: int, leaver: str | None = None) -> str:
    name = person.name if (person := view.person(seat)) else leaver or f"seat {seat}"
    return sanitize(name if len(name) <= NAME_CHARS else f"{name[: NAME_CHARS - 2]}..")


def with_names(text: str, view: View, leavers: Mapping[int, str]) -> str:
    """A game's text, sanitized, with a player's name for each `{2}`."""
    return display.with_names(sanitize(text), lambda seat: short_name(view, seat, leavers.get(seat)))


def as_typed(legal: list[Legal], view: View) -> list[Legal]:
    """The legal actions with the players' whole names in their choices."""

    def name(seat: int) -> str:
        return person.name if (person := view.person(seat)) else f"seat {seat}"

    return [
        replace(each, choices=[display.with_names(choice, name) for choice in each.choices]) if each.choices else each
        for each in legal
    ]


def face_up(view: View, seat: int) -> Codes:
    return view.piles.get(f"hand:{seat}", [])[: view.shown.get(f"hand:{seat}", 0)]
