"""What an operator asks of a running dealer, and its answer. No field here can hold a card, a token or chat."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

PATH = "/admin/"

USUAL_TABLES = 100
MOST_TABLES = 10_000
"""How many tables one answer lists."""

Action = Literal["status", "tables", "show", "close", "unlist", "blocks", "block", "unblock", "drain", "undrain"]

READS: tuple[Action, ...] = ("status", "tables", "show", "blocks")
ON_A_TABLE: tuple[Action, ...] = ("show", "close", "unlist")
ON_AN_ADDRESS: tuple[Action, ...] = ("block", "unblock")


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """`target` is a table's code, or an address or network."""

    action: Action
    target: Annotated[str, Meta(max_length=100)] = ""
    limit: Annotated[int, Meta(ge=1, le=MOST_TABLES)] = USUAL_TABLES


class MemberSummary(Struct, frozen=True):
    """`address` is where it is connected from, or last was since the table came into memory."""

    place: int
    name: str
    bot: bool
    connected: bool
    address: str | None


class TableSummary(Struct, kw_only=True):
    """A table that is not `in_memory` has no connections and no cost. Of a `damaged` one, only the code is known."""

    table: str
    game: str | None = None
    host: str | None = None
    seats: int = 0
    people: int = 0
    bots: int = 0
    watchers: int = 0
    connected: int = 0
    listed: bool = False
    listed_as: str | None = None
    """What the list says is played at a free table."""
    access: str | None = None
    hand: int | None = None
    in_a_hand: bool = False
    events: int = 0
    stored_bytes: int = 0
    age_s: int | None = None
    """A table from an earlier release has none."""
    idle_s: int | None = None
    """Since it left memory."""
    cost_ms: float = 0
    """The dealer's time that it has taken in about the last minute."""
    in_memory: bool = False
    damaged: bool = False
    node: str | None = None
    members: list[MemberSummary] | None = None
    """Only `show` gives these."""


class NodeStatus(Struct, frozen=True):
    """One process. `node` is the address at which other nodes reach it, if it is one of several."""

    node: str | None
    connections: int
    tables: int
    hands_in_play: int
    hands_halted: int
    """Those that cannot finish as things are, because the game is paused or nobody is connected."""
    draining: bool


class Block(Struct, frozen=True):
    """`since` is in milliseconds since 1970."""

    network: str
    since: int


class Answer(Struct, kw_only=True, omit_defaults=True):
    """Which fields it has depends on the action."""

    nodes: list[NodeStatus] | None = None
    tables: list[TableSummary] | None = None
    total: int | None = None
    """How many tables the store has."""
    table: TableSummary | None = None
    blocks: list[Block] | None = None
    target: str | None = None
    """The code or the network, as the dealer writes it."""
    changed: bool | None = None
    still_blocked_by: str | None = None
    """After `unblock`, a wider network that covers the target."""
    disconnected: int | None = None
    missing: list[str] = []
    """Why a node has not done its part, for each that has not."""
    error: str | None = None
    """Why the request failed."""
