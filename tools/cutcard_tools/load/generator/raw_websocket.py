"""A websocket client built for speed. The websockets library does the handshake, and this module parses frames."""

import asyncio
import re
import socket
import ssl
from collections.abc import Callable
from errno import ETIMEDOUT
from functools import cache
from random import randbytes
from time import perf_counter
from typing import Any, cast

from websockets.client import ClientProtocol
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol
from websockets.uri import WebSocketURI, parse_uri

from cutcard.system.errors import socket_error_text
from cutcard_tools.load.plan import Encoding

HEAD_BYTES = 65_536
MESSAGE_BYTES = 128 * 1024 * 1024

FINAL, TEXT, BINARY, CLOSE, PING, PONG = 0x80, 1, 2, 8, 9, 10

tls = cache(ssl.create_default_context)


class ConnectFailed(Exception):
    """A connection could not be opened. `status` is the HTTP status, if the server answered with one."""

    def __init__(self, cause: str, status: int | None = None, *, errno: int | None = None) -> None:
        super().__init__(cause)
        self.status, self.errno, self.timed_out = status, errno, errno == ETIMEDOUT


def frame(first: int, payload: bytes) -> bytes:
    """A masked frame. `first` is its first byte: the opcode, and whether it ends a message."""
    size, mask = len(payload), randbytes(4)
    masked = int.from_bytes(payload) ^ int.from_bytes((mask * (size // 4 + 1))[:size])
    if size < 126:
        length = bytes((0x80 | size,))
    else:
        length = b"\xfe" + size.to_bytes(2) if size < 65_536 else b"\xff" + size.to_bytes(8)
    return bytes((first,)) + length + mask + masked.to_bytes(size)


class RawWebSocket(asyncio.Protocol):
    """Calls `on_message` with each message and its time of arrival, and `ended` if the other side closes."""

    __slots__ = (
        "_ended",
        "_first",
        "_handshake",
        "_on_message",
        "_parts",
        "_rest",
        "_transport",
        "_wanted",
        "heard_at",
        "opened",
    )

    def __init__(
        self, uri: WebSocketURI, codec: Encoding, on_message: Callable[[bytes, float], None], ended: Callable[[], None]
    ) -> None:
        self._handshake: ClientProtocol | None = ClientProtocol(uri, subprotocols=[Subprotocol(f"cutcard.v1.{codec}")])
        self._first = FINAL | (TEXT if codec is Encoding.JSON else BINARY)
        self._on_message = on_message
        self._ended = ended
        self._transport: asyncio.Transport | None = None
        self._rest, self._parts = bytearray(), b""
        self._wanted = 0
        self.heard_at = 0.0
        self.opened: asyncio.Future[ConnectFailed | None] = asyncio.get_running_loop().create_future()

    @property
    def alive(self) -> bool:
        return self._transport is not None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert self._handshake
        self._transport = cast(asyncio.Transport, transport)
        self._handshake.send_request(self._handshake.connect())
        self._transport.write(b"".join(self._handshake.data_to_send()))

    def connection_lost(self, error: Exception | None) -> None:
        if self._handshake:
            hint = "" if self._handshake.uri.secure else "; if it uses TLS, begin its address with wss://"
            self._settle(ConnectFailed(f"it hung up during the handshake{hint}"))
        elif self._transport:
            self.drop()
            self._ended()

    def data_received(self, data: bytes) -> None:
        self.heard_at = now = perf_counter()
        if self._rest:
            self._rest += data
            if len(self._rest) < self._wanted:  # Copying a long message for each of its pieces would be quadratic.
                return None
            data, self._rest, self._wanted = bytes(self._rest), bytearray(), 0
        if self._handshake:
            data = self._read_handshake(self._handshake, data)
        at, size = 0, len(data)
        while size - at >= 2 and self._transport:
            first, length, start = data[at], data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
                if length > MESSAGE_BYTES:
                    return self.connection_lost(None)
            if start + length > size:
                self._wanted = start + length - at
                break
            at = start + length
            if first == self._first:
                self._on_message(data[start:at], now)
            else:
                self._on_other_frame(first, data[start:at], now)
        if at < size:
            self._rest += data[at:]
        return None

    def send(self, payload: bytes, first: int = 0) -> None:
        self.write(frame(first or self._first, payload))

    def write(self, frames: bytes) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(frames)

    def stop_reading(self) -> None:
        """Stop reading and shrink the receive buffer, so that further output piles up at the dealer."""
        if self._transport and not self._transport.is_closing():
            self._transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            self._transport.pause_reading()

    def close(self) -> None:
        self.send((1000).to_bytes(2), FINAL | CLOSE)
        if transport := self._transport:
            self._transport = None
            transport.close()

    def drop(self) -> None:
        """Abort the connection without a close frame, as a network failure would."""
        if transport := self._transport:
            self._transport = None
            transport.abort()

    def _read_handshake(self, handshake: ClientProtocol, data: bytes) -> bytes:
        """Read the HTTP answer, and return what follows it."""
        head, ended, frames = data.partition(b"\r\n\r\n")
        status = re.match(rb"HTTP/1\.[01] (\d{3})", head)
        if not ended and len(data) < HEAD_BYTES:
            self._rest += data
        elif not (ended and status):
            self._settle(ConnectFailed("its answer is not HTTP"))
        elif status[1] != b"101":
            self._settle(ConnectFailed(f"it answered HTTP {int(status[1])}", int(status[1])))
        else:
            handshake.receive_data(head + ended)
            if handshake.handshake_exc or not handshake.subprotocol:
                self._settle(ConnectFailed(str(handshake.handshake_exc or "it does not speak cutcard's protocol")))
            else:
                self._handshake = None
                self._settle(None)
                return frames
        return b""

    def _settle(self, failure: ConnectFailed | None) -> None:
        if failure:
            self.drop()
        if not self.opened.done():
            self.opened.set_result(failure)

    def _on_other_frame(self, first: int, payload: bytes, now: float) -> None:
        """Handle a control frame, or a fragment of a message that a proxy has split."""
        opcode = first & 0x0F
        if opcode == PING:
            self.send(payload[:125], FINAL | PONG)
        elif opcode == CLOSE or len(self._parts) > MESSAGE_BYTES:
            self.close()
            self._ended()
        elif opcode != PONG:
            self._parts += payload
            if first & FINAL:
                whole, self._parts = self._parts, b""
                self._on_message(whole, now)


def on_loop_error(handle: Callable[[dict[str, Any]], object]) -> None:
    """Handle the running loop's errors, except the one that uvloop leaves behind when a TLS dial is cancelled."""

    def handler(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        is_plain_future = type(context.get("future")) is asyncio.Future
        if not (is_plain_future and isinstance(context.get("exception"), ConnectionError)):
            handle(context)

    asyncio.get_running_loop().set_exception_handler(handler)


async def dial(
    url: str,
    codec: Encoding,
    on_message: Callable[[bytes, float], None],
    ended: Callable[[], None],
    timeout_s: float,
    source: str | None = None,
) -> RawWebSocket:
    """Open a websocket from the address `source`. Raises `ConnectFailed`."""
    websocket = None
    try:
        uri = parse_uri(url)
        made = websocket = RawWebSocket(uri, codec, on_message, ended)
        async with asyncio.timeout(timeout_s):
            loop = asyncio.get_running_loop()
            await loop.create_connection(
                lambda: made,
                uri.host,
                uri.port,
                ssl=tls() if uri.secure else None,
                local_addr=(source, 0) if source else None,
            )
            if failure := await made.opened:
                raise failure
        if not made.alive:
            raise ConnectFailed("it hung up after the handshake")
        websocket = None
        return made
    except TimeoutError:
        raise ConnectFailed(f"no answer in {timeout_s:g} s", errno=ETIMEDOUT) from None
    except OSError as error:
        raise ConnectFailed(socket_error_text(error), errno=error.errno) from None
    except (WebSocketException, ValueError) as error:
        raise ConnectFailed(str(error)) from None
    finally:
        if websocket:
            websocket.drop()
