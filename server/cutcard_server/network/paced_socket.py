"""A socket that is read no faster than its address's budget and the dealer allow, and written no faster than it drains.

Output goes in small pieces. So the transport reports a slow reader's progress often, and the buffers of TLS, which
never shrink, stay small.
"""

import asyncio
import ssl
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass, field
from time import perf_counter
from typing import cast

from cutcard.limits import RETRY_WINDOW
from cutcard_server.dealer.session import WINDOW_BYTES, Session
from cutcard_server.network.tls import Tls
from cutcard_server.quota.input_budget import Input, InputBudget

SLICE_BYTES = 2_048
"""How much of one connection's input is parsed before the others get a turn."""

SMALL_BYTES = 256
LARGE_BYTES = 4_096
"""An ordinary command is small. A large message needs room in its address's `InputBudget`."""

INBOX_FRAMES = RETRY_WINDOW + 2
"""A connection is not read while this many of its frames, or a large message's worth, wait for the dealer.

That leaves room for a cut behind all the commands that a client may have unanswered.
"""

FLOOD_PAUSE_S = 0.02
"""The wait between slices for a connection that is past its rate, so that refusing it stays cheap."""

DISCARD_S = 0.00005
"""What a read counts as once the connection is ending, and its input is thrown away."""

NOTICEABLE_WAIT_S = 0.5
"""A newcomer that waits longer than this to be read may be a player who is being kept from coming back."""

PIECE_BYTES = 16_384


@dataclass(slots=True, eq=False, repr=False)
class PacedSocket(asyncio.BufferedProtocol, ABC):
    """A subclass parses the input. It calls `_end_of_message` after each, and sets `_session` while there is one."""

    _read_buffer: memoryview
    budget: InputBudget
    _tls_context: ssl.SSLContext | None
    _transport: asyncio.Transport = field(init=False)
    _tls: Tls | None = None
    _session: Session | None = None
    opened_at: float = field(default_factory=perf_counter)
    _heard_at: float = field(default_factory=perf_counter)
    _partial_bytes: int = 0
    _inbox_bytes: int = 0
    """How much has been parsed of a message or request that is not yet whole, and how much waits for the dealer."""
    _backlog: bytearray | None = None
    """The input that has yet to be parsed. The socket is read only while this is None."""
    _deferred_at: float = 0
    _unsent: deque[memoryview] | None = None
    _unsent_bytes: int = 0
    _waits_for_dealer: bool = False
    _writing_paused: bool = False
    _ending: bool = False

    @abstractmethod
    def parse(self, data: bytes) -> None: ...

    @abstractmethod
    def newcomer_waited(self) -> None: ...

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(PIECE_BYTES)
        self._tls = Tls(self._tls_context, self._transport) if self._tls_context else None

    # Input.

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        """Parse what the socket gave now if that is allowed. Otherwise keep it, and stop reading until it is parsed."""
        data = self._read_buffer[:nbytes].tobytes()
        if self._backlog is not None:
            self._backlog += data
            return
        session, now = self._session, perf_counter()
        if (
            nbytes <= SLICE_BYTES
            and self._partial_bytes + self._inbox_bytes < LARGE_BYTES
            and (session is None or (session.command_rate.left >= 1 and len(session.inbox) < INBOX_FRAMES))
            and self.budget.allows(now, nbytes <= SMALL_BYTES)
        ):
            self._parse_slice(data, now)
            if not (self._tls and self._tls.has_more):
                return
            data = b""
        self._backlog, self._deferred_at = bytearray(data), now
        self._transport.pause_reading()
        self.budget.wait(self)

    def waiting_input(self) -> Input:
        if self._session is None:
            return Input.OTHER if self._ending else Input.HANDSHAKE
        small = self._partial_bytes + len(self._backlog or b"") <= SMALL_BYTES
        return Input.SMALL if small and not (self._tls and self._tls.has_more) else Input.OTHER

    def read_next(self) -> None:
        """Parse one slice of the input that waits, unless the dealer has enough of this connection's already."""
        backlog, session, now = self._backlog, self._session, perf_counter()
        if backlog is None or self._transport.is_closing():
            return
        if session and session.inbox and (len(session.inbox) >= INBOX_FRAMES or self._inbox_bytes >= LARGE_BYTES):
            self._waits_for_dealer = session.input_paused = True
            return
        if not self._ending:
            if self._partial_bytes >= LARGE_BYTES and not self.budget.hold_large(self):
                return
            if not (session and session.loaded) and now - self._deferred_at > NOTICEABLE_WAIT_S:
                self.newcomer_waited()
        data = b"" if self._tls and self._tls.has_more else bytes(backlog[:SLICE_BYTES])
        del backlog[: len(data)]
        self._parse_slice(data, now)
        if session and session.command_rate.left < 1:
            asyncio.get_running_loop().call_later(FLOOD_PAUSE_S, self._read_on)
        else:
            self._read_on()

    def resume_input(self) -> None:
        waited, self._waits_for_dealer = self._waits_for_dealer, False
        self._inbox_bytes = sum(len(frame) for frame, _, _ in self._session.inbox) if self._session else 0
        if self._session and self._inbox_bytes >= LARGE_BYTES:
            self._session.input_paused = True
        elif self._partial_bytes < LARGE_BYTES:
            self.budget.release_large(self)
        if waited:
            self.budget.wait(self)

    def _parse_slice(self, data: bytes, began: float) -> None:
        if self._ending:
            self.budget.charge(DISCARD_S)
            return
        if self._tls:
            data = self._tls.decrypt(data, SLICE_BYTES)
        if data:
            self._heard_at = began
            self._partial_bytes += len(data)
            if self._session and not self._session.inbox:
                self._inbox_bytes = 0
            self.parse(data)
        self.budget.charge(perf_counter() - began)

    def _read_on(self) -> None:
        if self._backlog or (self._tls and self._tls.has_more):
            self.budget.wait(self)
        else:
            self._backlog = None
            if not self._transport.is_closing():
                self._transport.resume_reading()

    def _end_of_message(self, size: int) -> None:
        """A message of this size went to the dealer. The room for a large one is kept until that has dealt with it."""
        self._inbox_bytes += size
        if self._partial_bytes >= LARGE_BYTES or self._inbox_bytes >= LARGE_BYTES:
            if self._session and self._session.inbox:
                self._session.input_paused = True
            else:
                self.budget.release_large(self)
        self._partial_bytes = 0

    def _discard_input(self) -> None:
        """From now on nothing is parsed, and nothing more is taken to be sent."""
        self._ending, self._session = True, None
        if self._backlog:
            self._backlog.clear()
        if self._tls:
            self._tls.has_more = False

    # Output.

    def send(self, frames: bytes) -> int:
        transport = self._transport
        if self._ending or transport.is_closing():
            return self.buffered()
        if self._unsent is None:
            if len(frames) <= PIECE_BYTES and not self._writing_paused:
                (self._tls or transport).write(frames)
                return transport.get_write_buffer_size()
            self._unsent = deque()
        self._unsent.append(memoryview(frames))
        self._unsent_bytes += len(frames)
        self._write_pieces()
        return self.buffered()

    def buffered(self) -> int:
        return self._unsent_bytes + self._transport.get_write_buffer_size()

    def writable(self) -> bool:
        return self.buffered() < WINDOW_BYTES

    def pause_writing(self) -> None:
        self._writing_paused = True

    def resume_writing(self) -> None:
        self._writing_paused = False
        self._write_pieces()
        self._heard_at = perf_counter()  # It is reading, though a ping may still be behind what it has to read.

    def _write_pieces(self) -> None:
        while self._unsent and not self._writing_paused and not self._transport.is_closing():
            data = self._unsent.popleft()
            if len(data) > PIECE_BYTES:
                self._unsent.appendleft(data[PIECE_BYTES:])
            piece = bytes(data[:PIECE_BYTES])
            self._unsent_bytes -= len(piece)
            (self._tls or self._transport).write(piece)
        if not self._unsent:
            self._unsent = None

    def _finish_output(self) -> None:
        """Hand all that is left to the transport, and tell the peer that nothing follows."""
        unsent, self._unsent, self._unsent_bytes = self._unsent, None, 0
        if self._transport.is_closing():
            return
        if unsent:
            (self._tls or self._transport).write(b"".join(unsent))
        if self._tls:
            self._tls.finish()
        try:
            if not self._transport.is_closing():
                self._transport.write_eof()
        except OSError:
            self._transport.abort()
