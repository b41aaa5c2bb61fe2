"""What the dealer sends besides events: its greeting, and one reply to each command."""

from enum import IntEnum
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from cutcard.about import About
from cutcard.errors import PlaceMoved, Refusal
from cutcard.limits import Limits
from cutcard.turns import Hint, Legal
from cutcard.view import View

PROTOCOL = 1


class CloseCode(IntEnum):
    """Why the dealer closes a connection."""

    PROTOCOL_ERROR = 1002
    NOT_UTF8 = 1007
    TOO_BIG = 1009
    RESUME = 1012
    TAKEN_OVER = 4000
    BLOCKED = 4003


class Hello(Struct, frozen=True, omit_defaults=True, tag="hello"):
    """The first frame of every connection."""

    protocol: int
    limits: Limits
    public_url: str | None = None


class Listing(Struct, frozen=True):
    """A listed table, as `tables` shows it."""

    table: str
    host: str | None
    seats: int
    free: int
    present: int
    pack: str
    practice: bool
    game: str | None
    referee: bool
    seeded: bool = False
    playing: str | None = None
    """What a free table's note `Game` says."""


class GameListing(Struct, frozen=True):
    """A game, as `games` shows it, with the default of each option."""

    game: str
    title: str
    min_seats: int
    max_seats: int
    options: dict[str, Any]
    about: About = About()


class LedgerRow(Struct, frozen=True):
    """One player of a game. During a hand, `chips` is what the player began it with."""

    player: int
    name: str
    bought_in: int
    chips: int
    net: int
    seat: int | None
    bot: bool
    banned: bool
    id: str = ""
    """The same at every unlisted table where the player has the same secret."""
    came_at: int | None = None
    left_at: int | None = None
    """When it first sat down, and when it last left or went away, in milliseconds since 1970."""


class Payment(Struct, frozen=True):
    """One payment towards squaring the ledger. A name of None is the house, in a game that is played against it."""

    payer: str | None
    payee: str | None
    amount: int
    payer_id: str | None = None
    payee_id: str | None = None


class Ok(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="ok"):
    """The command happened. Which fields it has depends on the command."""

    id: int | None = None
    table: str | None = None
    seat: int | UnsetType | None = UNSET
    place: int | None = None
    token: str | None = None
    seq: int | None = None
    last_id: int | None = None
    missed: int | None = None
    due_ms: int | None = None
    view: View | None = None
    cards: list[str | None] | None = None
    tables: list[Listing] | None = None
    games: list[GameListing] | None = None
    entries: list[Any] | None = None
    more: bool | None = None
    until: int | None = None
    level_ms: int | None = None
    players: list[LedgerRow] | None = None
    payments: list[Payment] | None = None
    generation: str | None = None
    text: str | None = None
    modules: list[str] | None = None
    name: str | None = None
    may_buy_in: bool = False
    hint: Hint | None = None
    legal: list[Legal] | None = None
    files: dict[str, str] | None = None


class Error(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="error"):
    """The command did not happen."""

    id: int | None = None
    code: str
    message: str
    retry_after_ms: int | None = None
    moved: bool = False
    """With `bad_token`: the place is still held, under a newer token."""

    @classmethod
    def of(cls, refusal: Refusal, id: int | None) -> "Error":
        moved = isinstance(refusal, PlaceMoved)
        return cls(
            id=id, code=refusal.code, message=refusal.message, retry_after_ms=refusal.retry_after_ms, moved=moved
        )

    def refusal(self) -> Refusal:
        """Convert this error to the exception class for its code."""
        kind = PlaceMoved if self.moved else Refusal.by_code.get(self.code, Refusal)
        refusal = kind(self.message, self.retry_after_ms)
        refusal.code = self.code
        return refusal
