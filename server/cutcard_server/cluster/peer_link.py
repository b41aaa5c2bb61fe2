"""A connection between two nodes, which carries the frames of any number of clients.

It is TLS, in which both ends present the one certificate that follows from the secret kept in the database.
"""

import asyncio
import ssl
from typing import Protocol, cast

import msgspec
from msgspec import Struct

from cutcard import admin
from cutcard_server.network.self_signed import self_signed
from cutcard_server.network.tls import Tls

BATCH_BYTES = 256 * 1024 * 1024
"""The most that may be in one batch, or waiting to be sent."""

CONGESTED_BYTES = 512 * 1024
"""While this much waits to be sent, large output waits at the owner, so that small output is not queued behind it."""

_READ_BYTES = 65_536

_SILENT_BEATS = 4
_UNPROVED_BEATS = 2
"""Fewer, since clients that wait on a frozen node's greeting could by then have its tables from another."""


class _Message(Struct, frozen=True, array_like=True, gc=False):
    """`route` numbers one client on this link. Two releases can meet here, so fields are only added at the end."""

    route: int


class Opened(_Message, frozen=True, tag=1):
    address: str
    subprotocol: str | None


class CommandFrame(_Message, frozen=True, tag=2):
    frame: bytes
    text: bool


class ReplyFrames(_Message, frozen=True, tag=3):
    """Frames for the client, after which this many of its commands are answered and it has a place or has none."""

    frames: bytes
    answered: int
    seated: bool
    acknowledge: bool = False
    """Whether the owner wants `Delivered` until the client has had these frames."""


class Closed(_Message, frozen=True, tag=4):
    code: int = 0
    reason: str = ""


class Declined(_Message, frozen=True, tag=5):
    """The table that the last frame wanted is not here. Nothing was done, and the client has had no reply."""


class Delivered(_Message, frozen=True, tag=6):
    """The client has had this many bytes of its frames, in all. Only an owner that asks for this is sent it."""

    size: int


class Asked(_Message, frozen=True, tag=7):
    """The operator has asked the other node for something, in which this one has its part."""

    request: admin.Request


class Answered(_Message, frozen=True, tag=8):
    part: admin.Answer


Message = Opened | CommandFrame | ReplyFrames | Closed | Declined | Delivered | Asked | Answered

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Message]).decode


class LinkUser(Protocol):
    """Whatever uses a link."""

    def message_received(self, message: Message) -> None: ...
    def link_broken(self) -> None: ...


def link_context(secret: bytes, *, dialing: bool) -> ssl.SSLContext:
    """For one end of a link. It accepts only another end that knows the secret."""
    context, certificate = self_signed(secret, server_side=not dialing)
    context.check_hostname, context.verify_mode = False, ssl.CERT_REQUIRED
    context.load_verify_locations(cadata=certificate)
    return context


class PeerLink(asyncio.Protocol):
    """After the handshake, both ends send batches, each after its length.

    An empty batch is a heartbeat. It is answered with a length of 0, since the other end, with a longer lease, may
    beat too seldom for this one.
    """

    def __init__(self, user: LinkUser, context: ssl.SSLContext, timeout_s: float) -> None:
        self._user, self._context = user, context
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self.proved = self._broken = self._flushing = False
        self._input = bytearray()
        self._output: list[Message] = []
        self._output_bytes = 0
        self._beat_s, self._silent_beats = timeout_s / _SILENT_BEATS, 0
        self._timer = self._loop.call_later(self._beat_s, self._beat)

    @property
    def congested(self) -> bool:
        buffered = self._transport.get_write_buffer_size() if self._transport and not self._broken else 0
        return self._output_bytes + buffered > CONGESTED_BYTES

    def send(self, message: Message, size: int = 0) -> None:
        """Messages of one loop turn share one write."""
        if not self._broken:
            self._output.append(message)
            self._output_bytes += size
            if self.proved and not self._flushing:
                self._flushing = True
                self._loop.call_soon(self._flush)

    def abort(self) -> None:
        if not self._broken:
            self._broken = True
            self._timer.cancel()
            if self._transport:
                self._transport.abort()
            self._user.link_broken()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._tls = Tls(self._context, self._transport, server_side=self._context.protocol == ssl.PROTOCOL_TLS_SERVER)
        if self._broken:
            self._transport.abort()
        else:
            self.data_received(b"")  # This begins the handshake.

    def connection_lost(self, exc: Exception | None) -> None:
        self.abort()

    def data_received(self, data: bytes) -> None:
        self._input += self._tls.decrypt(data, _READ_BYTES)
        while self._tls.has_more:
            self._input += self._tls.decrypt(b"", _READ_BYTES)
        if not self.proved:
            if not self._tls.established:
                return
            self.proved = True
            self._flush()
        self._silent_beats = 0
        while len(self._input) >= 4 and not self._broken:
            length = int.from_bytes(self._input[:4])
            if length > BATCH_BYTES:
                self.abort()
            if self._broken or len(self._input) < 4 + length:
                return
            try:
                batch = _decode(self._input[4 : 4 + length]) if length else []
            except msgspec.DecodeError:
                self.abort()
                return
            del self._input[: 4 + length]
            if length and not batch:
                self._tls.write(bytes(4))
            for message in batch:
                self._user.message_received(message)

    def _flush(self) -> None:
        batch, self._output, self._flushing = _encode(self._output), [], False
        self._output_bytes = 0
        if self._transport and not self._broken and not self._transport.is_closing():
            if self._transport.get_write_buffer_size() > BATCH_BYTES:
                self.abort()
            else:
                self._tls.write(len(batch).to_bytes(4) + batch)

    def _beat(self) -> None:
        """Beats are counted, not timed, so that a node which was itself held up does not blame the other."""
        self._silent_beats += 1
        if self._silent_beats >= (_SILENT_BEATS + 1 if self.proved else _UNPROVED_BEATS):
            self.abort()
            return
        self._timer = self._loop.call_later(self._beat_s, self._beat)
        if self.proved:
            self._flush()
