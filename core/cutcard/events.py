"""What happens at a table, as one viewer is told of it."""

import re
from typing import Literal

from msgspec import Struct, field

from cutcard.commands import Data, NoteValue
from cutcard.turns import GameState

Cause = Literal["asked", "fresh", "move", "undo"]


class Step(Struct, frozen=True, omit_defaults=True, gc=False):
    """Cards leave the positions `take` of one pile and come to lie at the positions `put` of another.

    Positions count from the top of the pile as this viewer has it, and default to 0, 1, 2 and so on. `cards` are
    as this viewer sees them afterwards; `was` names them as they were before, where that tells more.
    """

    source: str = field(name="from")
    to: str
    cards: list[str | None]
    take: list[int] | None = None
    put: list[int] | None = None
    was: list[str | None] | None = None
    shuffled: bool = False


class SeatCut(Struct, frozen=True, gc=False):
    """The cut that one seat gave to a shuffle."""

    seat: int
    cut: str


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=_snake_case):
    """Any event. `steps`, `shown` and `removed` say all that it did to the cards, whatever its type."""

    seq: int
    steps: list[Step] = []
    shown: dict[str, int] = {}
    removed: list[str] = []

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Joined(Event, frozen=True, kw_only=True):
    """Somebody took a place."""

    place: int
    name: str
    bot: bool = False


class Left(Event, frozen=True, kw_only=True):
    """A place was given up, or with `kicked` taken away."""

    place: int
    name: str
    kicked: bool = False


class WentAway(Event, frozen=True, kw_only=True):
    """A place lost its connection."""

    place: int


class Returned(Event, frozen=True, kw_only=True):
    """A place has a connection again."""

    place: int


class HostChanged(Event, frozen=True, kw_only=True):
    """Another place hosts, or nobody does."""

    host: int | None


class ButtonMoved(Event, frozen=True, kw_only=True):
    """The button went to another seat."""

    by: int
    button: int


class Shuffled(Event, frozen=True, kw_only=True):
    """The deck got a new order. A practice table gives no roots."""

    by: int
    cause: Cause
    root: str | None = None
    cuts: list[SeatCut] = []
    next_root: str | None = None


class Gathered(Event, frozen=True, kw_only=True):
    """Every card is in the deck again, in pack order, and round number `round` begins."""

    by: int
    round: int


class Dealt(Event, frozen=True, kw_only=True):
    """Cards were dealt: a step for each packet, in the order in which they went out."""

    by: int


class Moved(Event, frozen=True, kw_only=True):
    """Cards were moved. With `random`, the dealer picked them from a hand."""

    by: int
    random: bool = False


class Stacked(Event, frozen=True, kw_only=True):
    """The top `count` cards of a practice table's deck were chosen."""

    by: int
    count: int


class Noted(Event, frozen=True, kw_only=True):
    """A note was written, or with a null value removed."""

    by: int
    key: str
    value: NoteValue | None


class Said(Event, frozen=True, kw_only=True):
    """A line of chat. One meant for others arrives empty."""

    by: int | None = None
    text: str | None = None
    to: list[int] | None = None


class UndoAsked(Event, frozen=True, kw_only=True):
    """`by` asked for an undo, or agreed to it; the seats in `waiting` have yet to."""

    by: int
    waiting: list[int]


class UndoDeclined(Event, frozen=True, kw_only=True):
    """Somebody said no to the undo."""

    by: int


class Undone(Event, frozen=True, kw_only=True):
    """The deal or move with the seq `of` was taken back."""

    by: int
    of: int


class Acted(Event, frozen=True, kw_only=True):
    """A seat took its turn, or with `auto` had it taken. At a referee's table the other seats get this empty."""

    by: int | None = None
    action: str | None = None
    amount: int | None = None
    cards: list[str] | None = None
    choice: str | None = None
    data: Data | None = None
    auto: bool = False


class Announced(Event, frozen=True, kw_only=True):
    """A line from the game. With a seat, it follows that player's name."""

    text: str
    seat: int | None = None
    you: str | None = None
    """The same line as a whole sentence for that seat to read, if the game gives one."""
    result: bool = False
    """Whether the line gives a result, such as who won."""


class StateChanged(Event, frozen=True, kw_only=True):
    """The game stands otherwise. This comes last, after the cards have moved."""

    state: GameState


class Unknown(Event, frozen=True, kw_only=True):
    """Never sent: how a client reads an event that is newer than itself."""

    kind: str


AnyEvent = (
    Joined
    | Left
    | WentAway
    | Returned
    | HostChanged
    | ButtonMoved
    | Shuffled
    | Gathered
    | Dealt
    | Moved
    | Stacked
    | Noted
    | Said
    | UndoAsked
    | UndoDeclined
    | Undone
    | Acted
    | Announced
    | StateChanged
)
