"""One connection as the dealer knows it, and the table in memory at which it sits. Each refers to the other."""

from collections.abc import AsyncGenerator, Callable
from typing import Protocol

from cutcard.codecs import JSON, Codec
from cutcard.limits import FIRST_WATCHER, Limits
from cutcard_server.dealer.lifecycle import TRANSITIONS, Change, State
from cutcard_server.dealer.turn_clock import TurnClock
from cutcard_server.engine.narration import narrator_of
from cutcard_server.engine.receipts import Receipts
from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from cutcard_server.quota.accounts import Account, AddressAccount, TableAccount
from cutcard_server.quota.rate_limit import TokenBucket

WINDOW_BYTES = 32_768
"""A transport takes more frames only while it holds less than this."""

Framer = Callable[[object, Codec], bytes]
"""Encodes a message as a frame. The network supplies it. Frames can be joined, and one can go to many clients."""

Job = AsyncGenerator[bool, None]
"""Work in steps, between which the dealer may do other work. It yields True if it cannot go on yet."""


class Transport(Protocol):
    """The way back to a client."""

    def send(self, frames: bytes) -> int:
        """Write whole frames, and return `buffered()`."""

    def buffered(self) -> int:
        """The bytes that were sent and have not yet left."""

    def writable(self) -> bool:
        """Whether it should be sent more."""

    def resume_input(self) -> None:
        """Called when the inbox is empty, if the transport has set the session's `input_paused`."""

    def close(self, code: int, reason: str) -> None:
        """End the connection."""


class Session:
    """A connection, its place if it holds one, and its queues in both directions."""

    __slots__ = (
        "account",
        "address",
        "address_account",
        "answered",
        "any_codec",
        "codec",
        "command_rate",
        "inbox",
        "input_paused",
        "job",
        "leave_receipt",
        "loaded",
        "outbox",
        "place",
        "player_keys",
        "relayed",
        "state",
        "transport",
        "tried_nodes",
        "unread_reply_bytes",
        "waits_for_relay",
    )

    def __init__(
        self,
        transport: Transport,
        address: str,
        codec: Codec | None,
        account: AddressAccount,
        limits: Limits,
        now: float,
    ) -> None:
        self.state = State.OPEN
        self.transport = transport
        self.address = address
        self.codec = codec or JSON
        self.any_codec = codec is None
        """Whether it chose no codec, and is answered in the kind of frame that it last sent."""
        self.command_rate = TokenBucket(limits.commands_per_s, limits.command_burst, now)
        self.account = Account(limits, now)
        self.address_account = account

        self.loaded: LoadedTable | None = None
        self.place = 0
        """Its table, and its place there. Only `Seating` changes them."""
        self.player_keys: tuple[tuple[str, bytes], ...] = ()
        """Which player it has been at each of its latest tables, so that it is the same one on joining again."""
        self.leave_receipt: Receipts | None = None
        """After `leave`, that command's receipt, since the member that would have kept it is gone."""

        self.inbox: list[tuple[bytes, bool]] = []
        """The frames that wait for their turn, each with whether it is text."""
        self.input_paused = False
        self.job: Job | None = None
        """The rest of a command that has been begun."""
        self.outbox: list[bytes] = []
        self.unread_reply_bytes = self.answered = 0

        self.relayed = False
        """Whether another node relays it here."""
        self.waits_for_relay = False
        """Whether its next frame has to wait for replies from another node."""
        self.tried_nodes: tuple[str, ...] = ()
        """The other nodes that have had no table for its latest command."""

    def change(self, change: Change) -> None:
        self.state = TRANSITIONS[self.state, change]

    @property
    def has_work(self) -> bool:
        return bool(self.inbox or self.job)

    @property
    def watches(self) -> bool:
        """Whether it is at a table only to watch. A host without a seat does more than that."""
        return self.loaded is not None and self.place >= FIRST_WATCHER and self.place != self.loaded.table.host


class LoadedTable:
    """A table in memory, with the sessions at it and its position in the journal."""

    __slots__ = (
        "account",
        "clock",
        "codes",
        "departures",
        "due",
        "loaded_at",
        "narrator",
        "occupied_at",
        "position",
        "sessions",
        "table",
        "unmeasured_bytes",
        "vacated_at",
        "waiting_for",
    )

    def __init__(self, table: Table, position: entries.Position, limits: Limits, now: float) -> None:
        self.table = table
        self.codes = table.codes
        self.narrator = narrator_of(table)
        self.position = position
        self.account = TableAccount(limits, now)
        self.unmeasured_bytes = 0
        self.sessions: dict[int, Session] = {}
        self.departures: dict[int, tuple[float, AddressAccount]] = {}
        """For each place that lost its connection since the table was loaded: when, and from which address."""
        self.loaded_at = self.occupied_at = self.vacated_at = now
        """When it was loaded, when it last went from no connections to one, and when it last lost one."""
        self.due: float | None = None
        self.waiting_for: tuple[int, float] | None = None
        """In a game, when it next goes on by itself; and the turn and the wait for which that was set."""
        self.clock: TurnClock | None = None
