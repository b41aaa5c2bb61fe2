"""The updates that a match reports: each deal once all its rotations are played, and each forfeit at once."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec import Struct

from cutcard.turns import Action


class LoggedAction(Struct, omit_defaults=True, gc=False):
    seat: int
    action: str
    amount: int | None = None
    cards: list[str] | None = None
    choice: str | None = None
    forfeit: str | None = None

    @classmethod
    def of(cls, seat: int, action: Action, forfeit: str | None) -> "LoggedAction":
        return cls(seat, action.action, action.amount, action.cards, action.choice, forfeit)


class PlayedHand(Struct, kw_only=True):
    """One line of the log. Lists are indexed by seat."""

    deal: int
    rotation: int
    bots: list[str]
    button: int
    cards: list[list[str | None]]
    """What each seat held at the hand's first turn."""
    actions: list[LoggedAction]
    piles: dict[str, list[str | None]]
    public: dict[str, Any]
    winnings: list[int]


class PlayedDeal(Struct, tag=True):
    winnings: list[list[int]]
    """By rotation, then by seat."""
    hands: list[PlayedHand]
    """Empty unless they were asked for."""


class Forfeit(Struct, tag=True):
    bot: int
    error: str


OnUpdate = Callable[[PlayedDeal | Forfeit], object]


def on_the_table(piles: Mapping[str, Iterable[str | None]]) -> dict[str, list[str | None]]:
    """The piles that look the same from every seat and can hold a card face up."""
    named = {name: list(pile) for name, pile in sorted(piles.items()) if name not in ("deck", "muck")}
    return {name: pile for name, pile in named.items() if pile and not name.startswith("hand:")}
