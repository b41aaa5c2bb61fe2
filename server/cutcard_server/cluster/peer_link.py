"""A connection between two nodes, which carries the frames of any number of clients.

Each end proves that it knows the secret kept in the database. After that the traffic is not encrypted.
"""

import asyncio
import hmac
import os
from typing import Protocol, cast

import msgspec
from msgspec import Struct

BATCH_BYTES = 256 * 1024 * 1024
"""The most that may be in one batch, or waiting to be sent."""

CONGESTED_BYTES = 512 * 1024
"""While this much waits to be sent, large output waits at the owner, so that small output is not queued behind it."""

_NONCE = _PROOF = 32

_SILENT_BEATS = 4
_UNPROVED_BEATS = 2
"""Fewer, since clients that wait on a frozen node's greeting could by then have its tables from another."""


class _Message(Struct, frozen=True, array_like=True, gc=False):
    """`route` numbers one client on this link. Two releases can meet here, so fields are only added at the end."""

    route: int


class Opened(_Message, frozen=True, tag=1):
    address: str
    subprotocol: str | None
    acknowledges: bool = False
    """Whether the relaying node can send `Delivered`."""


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


Message = Opened | CommandFrame | ReplyFrames | Closed | Declined | Delivered

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Message]).decode


class LinkUser(Protocol):
    """Whatever uses a link."""

    def message_received(self, message: Message) -> None: ...
    def link_broken(self) -> None: ...


class PeerLink(asyncio.Protocol):
    """Both ends send a nonce, then a proof (the dialer first), then batches, each after its length.

    An empty batch is a heartbeat. It is answered with a length of 0, since the other end, with a longer lease, may
    beat too seldom for this one.
    """

    def __init__(self, user: LinkUser, secret: bytes, address: str, timeout_s: float, *, dialing: bool) -> None:
        """`address` is that of the node which was dialed, so that a proof is of no use at any other."""
        self._user, self._secret, self._address, self._dialing = user, secret, address.encode(), dialing
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._nonce, self._their_nonce = os.urandom(_NONCE), b""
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
        if self._broken:
            self._transport.abort()
        else:
            self._transport.write(self._nonce)

    def connection_lost(self, exc: Exception | None) -> None:
        self.abort()

    def data_received(self, data: bytes) -> None:
        self._input += data
        if not self.proved and not self._authenticate():
            return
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
            if length and not batch and self._transport:
                self._transport.write(bytes(4))
            for message in batch:
                self._user.message_received(message)

    def _authenticate(self) -> bool:
        assert self._transport
        if not self._their_nonce and len(self._input) >= _NONCE:
            self._their_nonce = bytes(self._input[:_NONCE])
            if self._dialing:
                self._transport.write(self._proof(True, self._their_nonce, self._nonce))
        if len(self._input) < _NONCE + _PROOF:
            return False
        expected = self._proof(not self._dialing, self._nonce, self._their_nonce)
        if not hmac.compare_digest(self._input[_NONCE : _NONCE + _PROOF], expected):
            self.abort()
            return False
        if not self._dialing:
            self._transport.write(self._proof(False, self._their_nonce, self._nonce))
        del self._input[: _NONCE + _PROOF]
        self.proved = True
        self._flush()
        return True

    def _proof(self, dialing: bool, challenge: bytes, nonce: bytes) -> bytes:
        said = b"cutcard.v1.link" + bytes([dialing]) + challenge + nonce + self._address
        return hmac.digest(self._secret, said, "sha256")

    def _flush(self) -> None:
        batch, self._output, self._flushing = _encode(self._output), [], False
        self._output_bytes = 0
        if self._transport and not self._broken and not self._transport.is_closing():
            if self._transport.get_write_buffer_size() > BATCH_BYTES:
                self.abort()
            else:
                self._transport.write(len(batch).to_bytes(4) + batch)

    def _beat(self) -> None:
        """Beats are counted, not timed, so that a node which was itself held up does not blame the other."""
        self._silent_beats += 1
        if self._silent_beats >= (_SILENT_BEATS + 1 if self.proved else _UNPROVED_BEATS):
            self.abort()
            return
        self._timer = self._loop.call_later(self._beat_s, self._beat)
        if self.proved:
            self._flush()
