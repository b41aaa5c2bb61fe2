"""Reads one connection no faster than its address's budget allows and the dealer carries its commands out."""

import asyncio
from time import perf_counter
from typing import Protocol

from cutcard_server.dealer import Session
from cutcard_server.network.tls import Tls
from cutcard_server.quota.input_budget import Input, InputBudget

SLICE_BYTES = 2_048
"""How much of one connection's input is parsed before the others get a turn."""

SMALL_BYTES = 256
LARGE_BYTES = 4_096
"""An ordinary command is small. A large message needs room in its address's `InputBudget`."""

INBOX_FRAMES = 64
"""A connection is not read while this many of its frames, or a large message's worth, wait for the dealer."""

FLOOD_PAUSE_S = 0.02
"""The wait between slices for a connection that is past its rate, so that refusing it stays cheap."""

DISCARD_S = 0.00005
"""What a read counts as once the connection is ending, and its input is thrown away."""

NOTICEABLE_WAIT_S = 0.5
"""A newcomer that waits longer than this to be read may be a player who is being kept from coming back."""


class Parser(Protocol):
    """What the reader feeds."""

    def parse(self, data: bytes) -> None: ...
    def newcomer_waited(self) -> None: ...


class PacedReader:
    """The parser calls `end_of_message` after each message, and sets `session` while there is one."""

    __slots__ = (
        "_backlog",
        "_deferred_at",
        "_inbox_bytes",
        "_parser",
        "_tls",
        "_transport",
        "_waits_for_dealer",
        "budget",
        "opened_at",
        "partial_bytes",
        "session",
    )

    def __init__(self, transport: asyncio.Transport, tls: Tls | None, parser: Parser, budget: InputBudget) -> None:
        self._transport, self._tls = transport, tls
        self._parser: Parser | None = parser
        self.budget, self.opened_at = budget, perf_counter()
        self.session: Session | None = None
        self.partial_bytes = 0
        """How much has been parsed of a message or request that is not yet whole."""
        self._inbox_bytes = 0
        self._backlog: bytearray | None = None
        self._deferred_at = 0.0
        self._waits_for_dealer = False

    @property
    def paused(self) -> bool:
        return self._backlog is not None

    def feed(self, data: bytes) -> None:
        """Parse what the socket gave now if that is allowed. Otherwise keep it, and stop reading until it is parsed."""
        if self._backlog is not None:
            self._backlog += data
            return
        session, now = self.session, perf_counter()
        if (
            len(data) <= SLICE_BYTES
            and self.partial_bytes + self._inbox_bytes < LARGE_BYTES
            and (session is None or (session.command_rate.left >= 1 and len(session.inbox) < INBOX_FRAMES))
            and self.budget.allows(now, small=len(data) <= SMALL_BYTES)
        ):
            self._parse(data, now)
            if not (self._tls and self._tls.has_more):
                return
            data = b""
        self._backlog, self._deferred_at = bytearray(data), now
        self._transport.pause_reading()
        self.budget.wait(self)

    def waiting_input(self) -> Input:
        if self.session is None:
            return Input.HANDSHAKE if self._parser else Input.OTHER
        small = self.partial_bytes + len(self._backlog or b"") <= SMALL_BYTES and not (self._tls and self._tls.has_more)
        return Input.SMALL if small else Input.OTHER

    def read_next(self) -> None:
        """Parse one slice of the input that waits, unless the dealer has enough of this connection's already."""
        backlog, session, parser = self._backlog, self.session, self._parser
        if backlog is None or self._transport.is_closing():
            return
        if session and session.inbox and (len(session.inbox) >= INBOX_FRAMES or self._inbox_bytes >= LARGE_BYTES):
            self._waits_for_dealer = session.input_paused = True
            return
        if parser and self.partial_bytes >= LARGE_BYTES and not self.budget.hold_large(self):
            return
        if parser and not (session and session.loaded) and perf_counter() - self._deferred_at > NOTICEABLE_WAIT_S:
            parser.newcomer_waited()
        data = b"" if self._tls and self._tls.has_more else bytes(backlog[:SLICE_BYTES])
        del backlog[: len(data)]
        self._parse(data, perf_counter())
        if session and session.command_rate.left < 1:
            asyncio.get_running_loop().call_later(FLOOD_PAUSE_S, self._go_on)
        else:
            self._go_on()

    def end_of_message(self, size: int) -> None:
        """A message of this size went to the dealer. The room for a large one is kept until that has dealt with it."""
        self._inbox_bytes += size
        if self.partial_bytes >= LARGE_BYTES or self._inbox_bytes >= LARGE_BYTES:
            if self.session and self.session.inbox:
                self.session.input_paused = True
            else:
                self.budget.release_large(self)
        self.partial_bytes = 0

    def inbox_emptied(self) -> None:
        waited, self._waits_for_dealer, self._inbox_bytes = self._waits_for_dealer, False, 0
        if self.partial_bytes < LARGE_BYTES:
            self.budget.release_large(self)
        if waited:
            self.budget.wait(self)

    def charge_to(self, budget: InputBudget) -> None:
        self.budget.release_large(self)
        self.budget = budget

    def discard_the_rest(self) -> None:
        self._parser = self._tls = self.session = None
        if self._backlog:
            self._backlog.clear()

    def _parse(self, data: bytes, began: float) -> None:
        if self._parser is None:
            self.budget.charge(DISCARD_S)
            return
        if self._tls:
            data = self._tls.decrypt(data, SLICE_BYTES)
        if data:
            self.partial_bytes += len(data)
            if self.session and not self.session.inbox:
                self._inbox_bytes = 0
            self._parser.parse(data)
        self.budget.charge(perf_counter() - began)

    def _go_on(self) -> None:
        if self._backlog or (self._tls and self._tls.has_more):
            self.budget.wait(self)
        else:
            self._backlog = None
            if not self._transport.is_closing():
                self._transport.resume_reading()
