"""One connection as the dealer knows it, and the table in memory at which it sits."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol, Self

from cutcard.codecs import JSON, MSGPACK, Codec
from cutcard.commands import READS, Command, TableCommand
from cutcard.limits import FIRST_WATCHER
from cutcard.replies import Ok
from cutcard_server.dealer.clocks import TurnClock
from cutcard_server.dealer.strong_bots import Thinking
from cutcard_server.engine.narration import Narrator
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
        """Called if the transport has set `input_paused`, when the inbox is empty or waits for a cut."""

    def close(self, code: int, reason: str) -> None:
        """End the connection."""


@dataclass(slots=True, eq=False, repr=False)
class Session:
    """A connection, its place if it holds one, and its queues in both directions.

    It ends from two sides, in either order: the network says when its connection is gone, and the dealer may close it
    at any time. Once the connection is gone and no command is left, the dealer marks its member away.
    """

    transport: Transport
    address: str
    codec: Codec
    any_codec: bool
    """Whether it chose no codec, and is answered in the kind of frame that it last sent."""
    command_rate: TokenBucket
    account: Account
    address_account: AddressAccount

    connected: bool = True
    served: bool = True
    """Whether its commands are carried out. They are until the dealer closes it, even after its connection is gone."""
    finished: bool = False

    loaded: "LoadedTable | None" = None
    place: int = 0
    """Its table, and its place there. Only `Seating` changes them."""
    player_keys: tuple[tuple[str, bytes], ...] = ()
    """Which player it has been at each of its latest tables, so that it is the same one on joining again."""
    leave_receipt: Receipts | None = None
    """After `leave`, that command's receipt, since the member that would have kept it is gone."""
    pledge: str | None = None
    """The hash of the cut that it will reveal when called on. A seat without a connection is therefore never called."""

    inbox: list[tuple[bytes, bool, float]] = field(default_factory=list)
    """The frames that wait for their turn, each with whether it is text and when it arrived."""
    arrived_at: float = 0
    """When the frame that was last taken from the inbox arrived."""
    input_paused: bool = False
    job: Job | None = None
    """The rest of a command that has been begun."""
    held: "Held | None" = None
    outbox: list[bytes] = field(default_factory=list)
    unread_reply_bytes: int = 0
    answered: int = 0

    relayed: bool = False
    """Whether another node relays it here."""
    waits_for_relay: bool = False
    """Whether its next frame has to wait for replies from another node."""
    tried_nodes: tuple[str, ...] = ()
    """The other nodes that have had no table for its latest command."""

    def first_reply(self, command: Command) -> Ok | None:
        """The reply that a command got when it was applied before, or None if its id is new.

        Any other use of an old id is refused.
        """
        receipts = self.loaded.table.members[self.place].receipts if self.loaded else self.leave_receipt
        if command.id is None or receipts is None or command.id > receipts.last_id:
            return None
        if not isinstance(command, TableCommand) or isinstance(command, READS):
            return None
        return receipts.first_reply(command) if self.loaded or command.id == receipts.last_id else None

    def put_back(self, frame: bytes, text: bool) -> None:
        """The frame that was last taken from the inbox is to be taken again."""
        self.inbox.insert(0, (frame, text, self.arrived_at))

    def resume_input(self) -> None:
        if self.input_paused:
            self.input_paused = False
            self.transport.resume_input()

    def take_back_early_commands(self) -> None:
        """After a rollback, a cut that was applied early may be lost, so it is to be read again."""
        for at, (frame, text, arrived_at) in enumerate(self.inbox):
            if type(frame) is AppliedEarly:
                self.inbox[at] = (JSON if text else MSGPACK).encode_command(frame.command), text, arrived_at
        if self.held:
            self.held.searched = 1

    @property
    def has_work(self) -> bool:
        return bool(self.inbox or self.job)

    @property
    def watches(self) -> bool:
        """Whether it is at a table only to watch. A host without a seat does more than that."""
        return self.loaded is not None and self.place >= FIRST_WATCHER and self.place != self.loaded.table.host


class AppliedEarly(bytes):
    """It stands in an inbox for a cut or pledge that was applied ahead of its turn, and has yet to be answered."""

    command: Command

    def __new__(cls, command: Command) -> Self:
        frame = super().__new__(cls)
        frame.command = command
        return frame


@dataclass(slots=True)
class Held:
    """The first frame of a session's inbox would shuffle, and waits for the seats' cuts."""

    command: Command
    seq: int
    """The table's seq as the wait began."""
    searched: int = 1
    """How many frames of the inbox have been searched for the session's own cut."""


@dataclass(slots=True, eq=False, repr=False)
class LoadedTable:
    """A table in memory, with the sessions at it and its position in the journal."""

    table: Table
    codes: tuple[str, ...]
    narrator: Narrator | None
    position: entries.Position
    account: TableAccount
    loaded_at: float
    occupied_at: float
    vacated_at: float
    """When it was loaded, when it last went from no connections to one, and when it last lost one."""
    unmeasured_bytes: int = 0
    sessions: dict[int, Session] = field(default_factory=dict)
    departures: dict[int, tuple[float, AddressAccount]] = field(default_factory=dict)
    """For each place that lost its connection since the table was loaded: when, and from which address."""
    due: float | None = None
    waiting_for: tuple[Literal["turn", "cuts"], int, float] | None = None
    """When it next goes on by itself; and the turn or the call's seq, and the wait, for which that was set."""
    clock: TurnClock | None = None
    holds_commands: bool = False
    """Whether a session here may be `held`."""
    thinking: Thinking | None = None
    overdue_call: int = 0
    """The seq of the latest call whose time has run out."""
    drained_at: float | None = None
    """Since when its next hand has been held back, because the dealer is draining."""

    @property
    def awaits_cuts(self) -> bool:
        return bool(self.table.owed) and self.table.called_at != self.overdue_call
