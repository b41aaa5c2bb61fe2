"""What a client may send."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

LARGEST = 2**53 - 1  # JavaScript holds no larger integer exactly.

Whole = Annotated[int, Meta(ge=0, le=LARGEST)]
Count = Annotated[int, Meta(ge=1, le=LARGEST)]
Number = Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
Token = Annotated[str, Meta(max_length=256)]
NewToken = Annotated[str, Meta(min_length=22, max_length=256)]
Hash = Annotated[str, Meta(min_length=64, max_length=64, pattern="^[0-9a-fA-F]{64}$")]
Cards = Annotated[list[str], Meta(min_length=1, max_length=1080)]
Face = Literal["up", "down"]
End = Literal["top", "bottom"]
Admission = Literal["open", "approve", "locked"]
Audit = Literal["seen", "full"]
NoteValue = str | bool | Number | Annotated[float, Meta(ge=-1e300, le=1e300)]
Data = Annotated[dict[str, NoteValue | Annotated[list[NoteValue], Meta(max_length=256)] | None], Meta(max_length=64)]


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag=str.lower):
    """Anything that a client asks of the dealer."""

    id: Whole | None = None

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Create(Command, frozen=True, kw_only=True):
    """Open a new table and host it."""

    name: str
    seats: Annotated[int, Meta(ge=1, le=12)] | None = None
    pack: str | int | Cards = "standard"
    decks: Annotated[int, Meta(ge=1, le=20)] = 1
    jokers: bool | Annotated[int, Meta(ge=0, le=2)] = 0
    listed: bool = False
    watch: bool = False
    new_token: NewToken | None = None
    practice: bool = False
    seed: Number | Token | None = None
    audit: Audit | None = None
    key: Token | None = None
    game: Token | None = None
    options: Annotated[dict[str, NoteValue | None], Meta(max_length=64)] | None = None
    referee: bool = False
    player: NewToken | None = None
    buy_in: Count | None = None
    pledge: Hash | None = None


class Join(Command, frozen=True, kw_only=True):
    """Take a new place at a table, or return to the one that a token holds."""

    table: str | None = None
    name: str | None = None
    seat: Whole | None = None
    watch: bool = False
    new_token: NewToken | None = None
    token: Token | None = None
    after: Whole | None = None
    player: NewToken | None = None
    buy_in: Count | None = None
    generation: Token | None = None
    """The `generation` of the reply from which `after` counts."""
    pledge: Hash | None = None


class Tables(Command, frozen=True, kw_only=True):
    """List the tables that were created with `listed`."""


class Games(Command, frozen=True, kw_only=True):
    """List the games that this dealer can referee."""


class Record(Command, frozen=True, kw_only=True):
    """Fetch a page of a table's history, as one viewer saw it."""

    table: str | None = None
    token: Token | None = None
    after: Whole | None = None
    until: Whole | None = None
    """The seq at which the record ends. By default that is the table's latest."""
    times: bool = False
    start: bool = False
    """Begin with a `start` entry that shows the table as it was at `after`."""
    player: NewToken | None = None
    """Who asks for the public record. That of a locked table is only for those who may come in."""
    format: Token | None = None
    """One of the game's `formats`, in which to write the page's finished hands instead of giving its entries."""
    proofs_only: bool = False
    """Leave the events out, for a client that has seen them."""


class Preview(Command, frozen=True, kw_only=True):
    """Ask for a table as it is now, without taking a place there."""

    table: str
    player: NewToken | None = None
    """Who asks. A player whom the table knows is also given its ledger."""
    csv: bool = False
    """As in `ledger`."""


class Qr(Command, frozen=True, kw_only=True):
    """Draw a link as a QR code, for a client that cannot."""

    link: Annotated[str, Meta(max_length=200, pattern="^[!-~]+$")]


class TableCommand(Command, frozen=True, kw_only=True):
    """A command for the table at which the sender has a place."""

    if_seq: Whole | None = None


class Look(TableCommand, frozen=True, kw_only=True):
    """Ask for the table as the sender sees it."""


class Leave(TableCommand, frozen=True, kw_only=True):
    """Give up the place, and its token."""


class Shuffle(TableCommand, frozen=True, kw_only=True):
    """Shuffle the deck."""

    gather: bool = False


class Gather(TableCommand, frozen=True, kw_only=True):
    """Put every card back into the deck, which ends the round."""


class Deal(TableCommand, frozen=True, kw_only=True):
    """Deal from the deck in rotation."""

    count: Count | None = None
    all: bool = False
    packet: Count = 1
    face: Face | None = None
    to: Annotated[list[str], Meta(min_length=1, max_length=1080)] | None = None


class Move(TableCommand, frozen=True, kw_only=True):
    """Move cards from one pile to another."""

    source: str = field(name="from")
    to: str
    cards: Cards | None = None
    count: Count | None = None
    keep: Whole | None = None
    face: Face | None = None
    at: End = "top"
    shuffle: bool = False


class Stack(TableCommand, frozen=True, kw_only=True):
    """At a practice table, bring cards to the top of the deck."""

    cards: Cards


class Note(TableCommand, frozen=True, kw_only=True):
    """Write a public note. A null value removes the note."""

    key: str
    value: NoteValue | None


class Say(TableCommand, frozen=True, kw_only=True):
    """Chat, to everyone or to some places."""

    text: str
    to: Annotated[list[Whole], Meta(min_length=1, max_length=64)] | None = None


class Button(TableCommand, frozen=True, kw_only=True):
    """Move the button to a seat, by default the next occupied one."""

    seat: Whole | None = None


class Kick(TableCommand, frozen=True, kw_only=True):
    """Free somebody else's place, or turn away a player of the ledger who has gone."""

    seat: Whole | None = None
    watcher: Whole | None = None
    keep_hand: bool = False
    ban: bool = False
    player: Whole | None = None


class Undo(TableCommand, frozen=True, kw_only=True):
    """Ask to undo the latest deal or move, or answer another seat's request to undo."""

    agree: bool = True


class Pledge(TableCommand, frozen=True, kw_only=True):
    """Bind this connection to a cut, which it reveals when the dealer calls for it. Without one, withdraw that."""

    pledge: Hash | None = None


class Cut(TableCommand, frozen=True, kw_only=True):
    """Add this seat's own randomness to the next shuffle, and pledge the cut after it."""

    root: Annotated[str, Meta(min_length=64, max_length=64)]
    cut: Annotated[str, Meta(min_length=32, max_length=32)]
    pledge: Hash | None = None


class Act(TableCommand, frozen=True, kw_only=True):
    """Take a turn in a game, or tell a table's referee what this seat does."""

    action: Token
    amount: Number | None = None
    cards: Cards | None = None
    choice: Token | None = None
    turn: Whole | None = None
    data: Data | None = None


class Sit(TableCommand, frozen=True, kw_only=True):
    """Sit out of a game from the next hand on, or come back."""

    out: bool = False


class Rebuy(TableCommand, frozen=True, kw_only=True):
    """Bring this seat's chips back up to the starting amount."""

    amount: Count | None = None
    decline: bool = False
    """Say instead that this seat will not rebuy, so that nobody waits for it."""


class Hold(TableCommand, frozen=True, kw_only=True):
    """Keep a hand's result on the table until this seat sends `skip`."""


class Skip(TableCommand, frozen=True, kw_only=True):
    """Say that this seat has read a hand's result. The next hand begins once all have."""


class Reseat(TableCommand, frozen=True, kw_only=True):
    """Have two seats change places, or draw for all of them."""

    swap: Annotated[list[Whole], Meta(min_length=2, max_length=2)] | None = None
    draw: bool = False


class Rename(TableCommand, frozen=True, kw_only=True):
    """Change the sender's name."""

    name: str


class Bot(TableCommand, frozen=True, kw_only=True):
    """Seat a house bot in an empty seat, or have it stand in at an abandoned one or the sender's own."""

    seat: Whole | None = None


class Ledger(TableCommand, frozen=True, kw_only=True):
    """Ask what each player has bought in for and holds, and who should pay whom."""

    csv: bool = False
    """Also give both as files for a spreadsheet."""


class Hint(TableCommand, frozen=True, kw_only=True):
    """Ask what this seat's cards amount to, and what it may do out of turn."""


class Start(TableCommand, frozen=True, kw_only=True):
    """Let a game that waits for its host begin, or go on after a pause."""


class Pause(TableCommand, frozen=True, kw_only=True):
    """Stop a game's clocks, and begin no hand until `start`."""


class Finish(TableCommand, frozen=True, kw_only=True):
    """End a game for good, once the hand in play is over."""


class Configure(TableCommand, frozen=True, kw_only=True):
    """Change some of a game's options, from the next hand on."""

    options: Annotated[dict[str, NoteValue | None], Meta(min_length=1, max_length=64)]


class Host(TableCommand, frozen=True, kw_only=True):
    """Hand the host's role to another place."""

    place: Whole


class Access(TableCommand, frozen=True, kw_only=True):
    """Say whether newcomers may sit down freely, only once the host admits them, or not come in at all."""

    access: Admission


class Admit(TableCommand, frozen=True, kw_only=True):
    """Let a watcher take a seat, or lift the ban on a player of the ledger."""

    place: Whole | None = None
    player: Whole | None = None


READS = (Look, Ledger, Hint, Pledge)
"""The table commands that change no table. Their ids are not remembered, so they can always be sent again."""

_KINDS = [kind for base in (Command, TableCommand) for kind in base.__subclasses__() if kind is not TableCommand]
AnyCommand: Any = reduce(or_, _KINDS)
