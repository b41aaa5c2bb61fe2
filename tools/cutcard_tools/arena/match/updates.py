"""The updates that a match reports: each deal once all its rotations are played, and each forfeit at once."""

from collections.abc import Callable
from time import monotonic
from typing import Any

from msgspec import Struct

from cutcard.turns import Action
from cutcard.view import View

SEND_EVERY_S = 0.1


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


class PlayedHand(Struct):
    """One line of the log. Lists are indexed by seat."""

    deal: int
    rotation: int
    bots: list[str | None]
    button: int
    cards: list[list[str | None]]
    """What each seat held at the hand's first turn."""
    actions: list[LoggedAction]
    piles: dict[str, list[str | None]]
    public: dict[str, Any]
    winnings: list[int]


class PlayedDeal(Struct, tag=True):
    won: list[int]
    """By bot, over all the rotations."""
    turns: list[int]
    hands: list[PlayedHand] = []
    """Empty unless they were asked for."""

    @classmethod
    def empty(cls, bots: int) -> "PlayedDeal":
        return cls([0] * bots, [0] * bots)


class PartOfDeal(Struct, tag=True):
    """A hand has been played of a deal that will be whole only much later, as the rotations play in turn."""


class Forfeit(Struct, tag=True):
    bot: int
    error: str
    rotation: int = 0
    deal: int = 0
    of_turn: bool = True
    """False for a fault that cost no turn by itself: one in loading, or in `hand_over`."""


Update = PlayedDeal | PartOfDeal | Forfeit
OnUpdate = Callable[[Update], object]


class Batch(Struct, omit_defaults=True):
    """What the process of a match sends to its parent."""

    updates: list[Update] = []
    loading: bool = False
    """Whether a bot is about to be loaded, so that the next batch may be long in coming."""
    failure: str | None = None
    done: bool = False


class UpdateBatcher:
    """Sends updates in batches. Each batch also shows the parent that this process is alive."""

    def __init__(self, send: Callable[[Batch], None]) -> None:
        self._send, self._due = send, 0.0
        self._updates: list[Update] = []

    def add(self, update: Update) -> None:
        self._updates.append(update)
        self.send_if_due()

    def send_if_due(self) -> None:
        if monotonic() >= self._due:
            self.send()

    def send(self, *, loading: bool = False, failure: str | None = None, done: bool = False) -> None:
        self._send(Batch(self._updates, loading, failure, done))
        self._updates, self._due = [], monotonic() + SEND_EVERY_S


def on_the_table(view: View) -> dict[str, list[str | None]]:
    """The piles that look the same from every seat and can hold a card face up."""
    named = {name: list(pile) for name, pile in sorted(view.piles.items()) if name not in ("deck", "muck")}
    return {name: pile for name, pile in named.items() if pile and not name.startswith("hand:")}
