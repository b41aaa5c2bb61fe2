"""Options and choices in English, and the parts of a pile's name."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from cutcard import display
from cutcard.text import sanitize
from cutcard.turns import Legal
from cutcard.view import View
from cutcard.wording import listed


def changed_options(before: Mapping[str, Any], changes: Mapping[str, Any]) -> str:
    """Such as "blinds 10/20 and clock 30 s", or "" if nothing differs."""
    after = {**before, **changes}
    names = [name for name in changes if before.get(name) != after[name]]
    parts = []
    if {"small_blind", "big_blind"} & set(names):
        parts.append(f"blinds {after.get('small_blind')}/{after.get('big_blind')}")
    for name in names:
        value = f"{after[name]:.12g}" if isinstance(after[name], float) else after[name]
        if name == "clock_s":
            parts.append(f"clock {value} s" if after[name] else "no clock")
        elif name == "time_bank_s":
            parts.append(f"a time bank of {value} s" if after[name] else "no time bank")
        elif name == "strong_bots":
            parts.append("strong bots" if after[name] else "quick bots")
        elif name not in ("small_blind", "big_blind"):
            parts.append(f"{name} {str(value).lower() if isinstance(value, bool) else value}")
    return sanitize(listed(parts))


def as_typed(legal: list[Legal], view: View) -> list[Legal]:
    """The legal actions with the players' whole names in their choices."""

    def name(seat: int) -> str:
        return person.name if (person := view.person(seat)) else f"seat {seat}"

    return [
        replace(each, choices=[display.with_names(choice, name) for choice in each.choices]) if each.choices else each
        for each in legal
    ]


def is_open_ended(legal: Legal) -> bool:
    """Whether the action takes cards, a choice, or one of several amounts."""
    return bool(legal.cards or legal.sets or legal.choices) or legal.min != legal.max


def is_for_chips(view: View) -> bool:
    """In such a game no bot plays a person's seat: `bot` only calls the clock on it."""
    return bool(view.options.get("chips"))


def kind_and_seat(pile: str) -> tuple[str, int | None]:
    kind, _, seat = pile.partition(":")
    return kind, int(seat) if seat.isdecimal() and len(seat) <= 2 else None


def holder_of(pile: str) -> int | None:
    """The seat whose hand this pile is, if it is a hand."""
    kind, seat = kind_and_seat(pile)
    return seat if kind == "hand" else None
