"""One connection as the dealer knows it, and one table while it is in memory."""

from collections.abc import AsyncGenerator
from typing import Protocol

from cutcard.codecs import Codec
from cutcard.commands import Command
from cutcard.limits import Limits
from cutcard_server.dealer.accounts import Account, AddressAccount, TableAccount
from cutcard_server.dealer.throttle import Allowance
from cutcard_server.table.receipts import Receipts
from cutcard_server.table.state import Table

WINDOW_BYTES = 32_768
"""A line takes more frames only while it holds less than this."""

Job = AsyncGenerator[bool, None]
"""Work in steps, between which the dealer may do other work. It yields True if it cannot go on yet."""


class Line(Protocol):
    """The way back to a client."""

    def send(self, frames: bytes) -> None:
        """Write whole websocket frames."""

    def buffered(self) -> int:
        """The bytes that were sent and have not yet left."""

    def writable(self) -> bool:
        """Whether it should be sent more."""

    def resume_input(self) -> None:
        """The session's inbox is empty again, after the line set `input_paused`."""

    def close(self, code: int, reason: str) -> None:
        """End the connection."""


class Session:
    """A connection, and the place that it holds if it holds one."""

    __slots__ = (
        "account",
        "address",
        "address_account",
        "allowance",
        "answered",
        "any_codec",
        "blocked",
        "closed",
        "codec",
        "ended",
        "farewell",
        "gone",
        "inbox",
        "input_paused",
        "job",
        "line",
        "outbox",
        "place",
        "relayed",
        "room",
        "tried",
        "unread_reply_bytes",
    )

    def __init__(
        self,
        line: Line,
        address: str,
        codec: Codec,
        any_codec: bool,
        account: AddressAccount,
        limits: Limits,
        now: float,
    ) -> None:
        self.line = line
        self.address = address
        self.codec = codec
        self.any_codec = any_codec
        self.allowance = Allowance(limits.commands_per_s, limits.command_burst, now)
        self.account = Account(limits, now)
        self.address_account = account
        self.room: Room | None = None
        self.place = 0
        self.inbox: list[tuple[bytes, bool]] = []
        """The frames that wait for their turn, each with whether it is text."""
        self.input_paused = False
        self.job: tuple[Job, Command, tuple[bytes, bool]] | None = None
        """A command that has been begun, with its frame."""
        self.blocked = False
        """Whether its next frame waits for replies from another node."""
        self.outbox: list[bytes] = []
        self.unread_reply_bytes = 0
        self.relayed = False
        self.tried: tuple[str, ...] = ()
        """The other nodes that have had no table for its latest command."""
        self.answered = 0
        self.ended = False
        """Whether the connection is gone. What it had sent is still carried out."""
        self.closed = self.gone = False
        self.farewell: Receipts | None = None
        """After `leave`, its receipt, since the place that would have kept it is gone."""


class Room:
    """A table in memory, with the sessions at it and its position in the journal."""

    __slots__ = (
        "account",
        "codes",
        "departures",
        "due",
        "loaded",
        "part",
        "sessions",
        "snapshot_bytes",
        "table",
        "timer",
        "unmeasured_bytes",
        "unsnapped",
        "unsnapped_bytes",
        "vacated",
        "waiting_for",
    )

    def __init__(
        self, table: Table, part: int, unsnapped: int, unsnapped_bytes: int, limits: Limits, now: float
    ) -> None:
        self.table = table
        self.codes = table.codes
        self.part = part
        self.unsnapped = unsnapped
        self.unsnapped_bytes = unsnapped_bytes
        self.unmeasured_bytes = self.snapshot_bytes = 0
        self.account = TableAccount(limits, now)
        self.sessions: dict[int, Session] = {}
        self.departures: dict[int, tuple[float, AddressAccount]] = {}
        """For each place that lost its connection since the table was loaded: when, and from which address."""
        self.loaded = self.vacated = now
        self.timer: Timer | None = None
        self.due: float | None = None
        self.waiting_for: tuple[int, float] | None = None
        """In a game, the turn for which `due` was set and how long it was given."""


class Timer:
    """A game's next step that no command asks for, while it waits for its turn. An address at the table pays."""

    __slots__ = ("account", "address_account", "room")

    unread_reply_bytes = 0

    def __init__(self, room: Room, limits: Limits, now: float) -> None:
        host = room.table.host
        payer = room.sessions[host] if host in room.sessions else next(iter(room.sessions.values()))
        self.room = room
        self.account = Account(limits, now)
        self.address_account = payer.address_account
