"""One connection as the dealer knows it, and one table while it is in memory."""

from collections.abc import AsyncGenerator
from typing import Protocol

from cutcard.codecs import Codec
from cutcard.commands import Command
from cutcard.limits import FIRST_WATCHER, Limits
from cutcard_server.dealer.accounts import Account, AddressAccount, TableAccount
from cutcard_server.dealer.rate_limit import TokenBucket
from cutcard_server.table.receipts import Receipts
from cutcard_server.table.state import Table

WINDOW_BYTES = 32_768
"""A line takes more frames only while it holds less than this."""

Job = AsyncGenerator[bool, None]
"""Work in steps, between which the dealer may do other work. It yields True if it cannot go on yet."""


class Transport(Protocol):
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
        "answered",
        "any_codec",
        "blocked",
        "closed",
        "codec",
        "command_rate",
        "ended",
        "gone",
        "inbox",
        "input_paused",
        "job",
        "leave_receipt",
        "loaded",
        "outbox",
        "place",
        "relayed",
        "transport",
        "tried",
        "unread_reply_bytes",
    )

    def __init__(
        self,
        transport: Transport,
        address: str,
        codec: Codec,
        any_codec: bool,
        account: AddressAccount,
        limits: Limits,
        now: float,
    ) -> None:
        self.transport = transport
        self.address = address
        self.codec = codec
        self.any_codec = any_codec
        self.command_rate = TokenBucket(limits.commands_per_s, limits.command_burst, now)
        self.account = Account(limits, now)
        self.address_account = account
        self.loaded: LoadedTable | None = None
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
        self.leave_receipt: Receipts | None = None
        """After `leave`, its receipt, since the place that would have kept it is gone."""

    @property
    def watches(self) -> bool:
        return self.loaded is not None and self.place >= FIRST_WATCHER and self.place != self.loaded.table.host


class LoadedTable:
    """A table in memory, with the sessions at it and its position in the journal."""

    __slots__ = (
        "account",
        "bytes_since_snapshot",
        "codes",
        "departures",
        "due",
        "entries_since_snapshot",
        "loaded_at",
        "part",
        "sessions",
        "snapshot_bytes",
        "table",
        "timer",
        "unmeasured_bytes",
        "vacated_at",
        "waiting_for",
    )

    def __init__(
        self,
        table: Table,
        part: int,
        entries_since_snapshot: int,
        bytes_since_snapshot: int,
        limits: Limits,
        now: float,
    ) -> None:
        self.table = table
        self.codes = table.codes
        self.part = part
        self.entries_since_snapshot = entries_since_snapshot
        self.bytes_since_snapshot = bytes_since_snapshot
        self.unmeasured_bytes = self.snapshot_bytes = 0
        self.account = TableAccount(limits, now)
        self.sessions: dict[int, Session] = {}
        self.departures: dict[int, tuple[float, AddressAccount]] = {}
        """For each place that lost its connection since the table was loaded: when, and from which address."""
        self.loaded_at = self.vacated_at = now
        self.timer: Timer | None = None
        self.due: float | None = None
        self.waiting_for: tuple[int, float] | None = None
        """In a game, the turn for which `due` was set and how long it was given."""


class Timer:
    """A game's next step that no command asks for, while it waits for its turn. An address at the table pays."""

    __slots__ = ("account", "address_account", "loaded", "waits_for", "waits_until")

    unread_reply_bytes = 0
    watches = False

    def __init__(self, loaded: LoadedTable, limits: Limits, now: float) -> None:
        host = loaded.table.host
        payer = loaded.sessions[host] if host in loaded.sessions else next(iter(loaded.sessions.values()))
        self.loaded = loaded
        self.account = Account(limits, now)
        self.address_account = payer.address_account
        to_act = loaded.table.play.to_act if loaded.table.play else None
        seat = None if to_act is None else loaded.sessions.get(to_act)
        self.waits_for = (seat, seat.answered + len(seat.inbox) + bool(seat.job)) if seat else None
        self.waits_until = now + limits.grace_s

    def is_behind_the_seat(self, now: float) -> bool:
        """Whether the seat to act sent something in time that is still unanswered. That goes first, within reason."""
        if self.waits_for is None or now >= self.waits_until:
            return False
        seat, sent = self.waits_for
        return seat.answered < sent and not seat.closed
