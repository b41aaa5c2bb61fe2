"""The events of a table, as one viewer receives them."""

import re
from typing import Any, Literal

from msgspec import Struct, field

from cutcard.commands import Admission, Data, NoteValue
from cutcard.scores import HandScore
from cutcard.turns import GameState

Cause = Literal["asked", "fresh", "move", "undo"]


class Step(Struct, frozen=True, omit_defaults=True, gc=False):
    """Cards are removed from the positions `take` of one pile, and inserted at the positions `put` of another.

    Positions count from the top of the pile as this viewer has it, and default to 0, 1, 2 and so on. `cards` lists the
    cards as this viewer sees them afterwards. `was` lists them as they were seen before, if some are now hidden.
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


class SeatPledge(Struct, frozen=True, gc=False):
    """The hash by which one seat has bound itself to a cut."""

    seat: int
    pledge: str


class PlannedDeal(Struct, frozen=True, gc=False):
    """So many `cards` in all go round the piles `to`, `packet` at a time."""

    to: list[str]
    packet: int
    cards: int


class CutCall(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that will go into the next shuffle, told before any pledged cut is revealed."""

    pledges: list[SeatPledge]
    cuts: list[SeatCut] = []
    """The cuts that came without a pledge."""
    fresh: bool = False
    """Whether the deck will be fresh. Otherwise it is the deck as it lies, after `steps`."""
    steps: list[Step] = []
    skipped: list[int] = []
    """The positions of the sealed order that stand for no card, because the deck is short."""
    deals: list[PlannedDeal] = []
    """Those that the same command makes after the shuffle. In a game, they end with the last that goes to a hand."""


class Words(Struct, frozen=True, omit_defaults=True, gc=False):
    """An event's line in a log. The viewers in `seats` read `you`, and all others `text`.

    In both, `{2}` stands for the name of whoever has seat 2, and `{cards}` for the event's cards.
    """

    text: str
    you: str = ""
    seats: list[int] = []


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=_snake_case):
    """Any event. `steps`, `shown` and `removed` say all that it did to the cards, whatever its type."""

    seq: int
    steps: list[Step] = []
    shown: dict[str, int] = {}
    removed: list[str] = []
    at: int | None = None
    """In a record that was asked for with `times`: when it happened, in milliseconds since 1970."""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Joined(Event, frozen=True, kw_only=True):
    """Somebody took a place."""

    place: int
    name: str
    bot: bool = False
    asking: bool = False
    """Whether this watcher wanted a seat, and waits for the host to admit it."""


class Left(Event, frozen=True, kw_only=True):
    """Somebody left their place, or was removed from it if `kicked` is set."""

    place: int
    name: str
    kicked: bool = False


class Reseated(Event, frozen=True, kw_only=True):
    """Whoever had seat N now has `seats[N]`, with the same token. If `drawn`, the dealer chose at random."""

    by: int
    seats: list[int]
    drawn: bool = False

    def place_after(self, place: int) -> int:
        return self.seats[place] if 0 <= place < len(self.seats) else place


class Renamed(Event, frozen=True, kw_only=True):
    """The person at this place has another name."""

    place: int
    name: str


class WentAway(Event, frozen=True, kw_only=True):
    """A place lost its connection."""

    place: int


class Returned(Event, frozen=True, kw_only=True):
    """A place has a connection again."""

    place: int


class HostChanged(Event, frozen=True, kw_only=True):
    """The table has a new host. `host` is null if it has none."""

    host: int | None


class ButtonMoved(Event, frozen=True, kw_only=True):
    """The button went to another seat."""

    by: int
    button: int


class CutsCalled(Event, frozen=True, kw_only=True):
    """A shuffle waits for the seats that have pledged a cut to reveal it."""

    call: CutCall


class Shuffled(Event, frozen=True, kw_only=True):
    """The deck was shuffled. At a practice table, the event has no roots."""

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
    words: Words | None = None


class Moved(Event, frozen=True, kw_only=True):
    """Cards were moved. With `random`, the dealer picked them from a hand."""

    by: int
    random: bool = False
    words: Words | None = None


class Stacked(Event, frozen=True, kw_only=True):
    """The top `count` cards of a practice table's deck were chosen."""

    by: int
    count: int


class Noted(Event, frozen=True, kw_only=True):
    """A note was written. A null value means that it was removed."""

    by: int
    key: str
    value: NoteValue | None


class Said(Event, frozen=True, kw_only=True):
    """A line of chat. A message that was meant for others arrives with no sender or text."""

    by: int | None = None
    text: str | None = None
    to: list[int] | None = None


class UndoAsked(Event, frozen=True, kw_only=True):
    """`by` asked for an undo, or agreed to one. The seats in `waiting` have not agreed yet."""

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
    """A seat took its turn. `auto` means that the default action was played for it.

    At a table with a referee, the other seats receive this event with its fields left out.
    """

    by: int | None = None
    action: str | None = None
    amount: int | None = None
    cards: list[str] | None = None
    choice: str | None = None
    data: Data | None = None
    auto: bool = False
    words: Words | None = None


class Announced(Event, frozen=True, kw_only=True):
    """A line of text from the game. If `seat` is set, show the text after that player's name."""

    text: str
    seat: int | None = None
    you: str | None = None
    """The same line as a whole sentence for that seat to read, if the game gives one."""
    result: bool = False
    """Whether the line gives a result, such as who won."""
    pause_ms: int = 0
    """How long a client for people leaves the table as it is, before it shows the next event."""
    status: str | None = None
    """What such a client shows meanwhile instead of the display's `status`."""


class Scored(Event, frozen=True, kw_only=True):
    """A line was added to the score sheet. Without one, a new game has begun with an empty sheet."""

    line: HandScore | None = None


class StateChanged(Event, frozen=True, kw_only=True):
    """The game's state changed. This event comes after the cards have moved."""

    state: GameState


class OptionsChanged(Event, frozen=True, kw_only=True):
    """The game has other options from now on. `options` holds all of them."""

    options: dict[str, Any]


class Unlisted(Event, frozen=True, kw_only=True):
    """The dealer's operator took the table off the list."""


class AccessChanged(Event, frozen=True, kw_only=True):
    """The host changed who may come in."""

    access: Admission


class Admitted(Event, frozen=True, kw_only=True):
    """The host let the watcher at this place take a seat."""

    place: int


class Restored(Event, frozen=True, kw_only=True):
    """The dealer's store may have gone back in time. Hidden piles have a new order, and the next shuffle a new root."""

    root: str | None = None


class Unknown(Event, frozen=True, kw_only=True):
    """The dealer never sends this. A client decodes an event of a type that it does not know into it."""

    kind: str


_AboutPlaces = Joined | Left | Reseated | Renamed | WentAway | Returned | HostChanged | ButtonMoved
_AboutCards = CutsCalled | Shuffled | Gathered | Dealt | Moved | Stacked
_Undoing = UndoAsked | UndoDeclined | Undone
_AboutTheGame = Acted | Announced | Scored | StateChanged | OptionsChanged
_AboutAccess = AccessChanged | Admitted | Unlisted

AnyEvent = _AboutPlaces | _AboutCards | Noted | Said | _Undoing | _AboutTheGame | _AboutAccess | Restored
