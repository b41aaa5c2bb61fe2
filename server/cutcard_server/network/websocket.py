"""The server's side of one websocket, without I/O: bytes in, requests and messages out, and frames to send.

This is the only module that uses attributes of the websockets library which it does not document.
tests/server/test_websocket.py fails if they change.
"""

import logging
import struct
from collections.abc import Sequence

from websockets.exceptions import PayloadTooBig
from websockets.frames import Close, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from cutcard.codecs import BY_SUBPROTOCOL, Codec
from cutcard.replies import CloseCode

Message = tuple[bytes, bool]
"""A whole message, and whether it is text."""

Received = Request | Message | None
"""None stands for a frame that carries no part of a message, such as a ping."""

_WHOLE_TEXT, _WHOLE_BINARY, _MASKED = 0x81, 0x82, 0x80
_SHORT_HEADER_BYTES, _SHORT_PAYLOAD_BYTES = 6, 125
_SHORT = [[bytes((first, length)) for length in range(126)] for first in (_WHOLE_BINARY, _WHOLE_TEXT)]
_MEDIUM = struct.Struct("!BBH").pack
_LONG = struct.Struct("!BBQ").pack

# At lower levels websockets logs whole frames, and those hold cards and tokens.
_quiet = logging.getLogger("cutcard.websockets")
_quiet.setLevel(logging.WARNING)


class _Protocol(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        return next((offered for offered in subprotocols if offered in BY_SUBPROTOCOL), None)


class WebSocket:
    """After each call, send `take_output()` if there is any, and end the connection once it is `finished`."""

    __slots__ = ("_between_frames", "_fragments", "_most_bytes", "_protocol", "_text")

    def __init__(self, most_bytes: int) -> None:
        self._protocol = _Protocol(max_size=most_bytes, logger=_quiet)
        self._most_bytes = most_bytes
        self._fragments: bytearray | None = None
        self._text = self._between_frames = False

    def receive(self, data: bytes) -> list[Received]:
        """Nearly every command arrives alone, as one short frame. Reading that directly saves the general parser."""
        size = len(data) - _SHORT_HEADER_BYTES
        if (
            self._between_frames
            and 0 <= size <= _SHORT_PAYLOAD_BYTES
            and size <= self._most_bytes
            and data[1] == _MASKED + size
            and data[0] in (_WHOLE_TEXT, _WHOLE_BINARY)
        ):
            return self._checked(apply_mask(data[_SHORT_HEADER_BYTES:], data[2:6]), data[0] == _WHOLE_TEXT)
        # The last byte goes in by itself. If it completes something, the parser holds no part of the next frame.
        self._protocol.receive_data(data[:-1])
        events = self._protocol.events_received()
        self._protocol.receive_data(data[-1:])
        completed = self._protocol.events_received()
        received: list[Received] = []
        for event in events + completed:
            if isinstance(event, Request):
                received.append(event)
            elif isinstance(event, Frame):
                received += self._assemble(event)
                if self._protocol.close_sent and self._protocol.close_sent.code == CloseCode.NOT_UTF8:
                    break
        self._between_frames = bool(completed) and self._fragments is None and not self.finished
        return received

    def _assemble(self, frame: Frame) -> list[Received]:
        data, frame.data = bytes(frame.data), b""  # The parser holds on to its last frame.
        if frame.opcode is Opcode.BINARY or frame.opcode is Opcode.TEXT:
            self._text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            return [None]
        if not frame.fin or self._fragments is not None:
            self._fragments = self._fragments or bytearray()
            self._fragments += data
            if not frame.fin:
                return [] if data else [None]
            data, self._fragments = bytes(self._fragments), None
        return self._checked(data, self._text)

    def _checked(self, data: bytes, text: bool) -> list[Received]:
        if text and not data.isascii():
            try:
                data.decode()
            except UnicodeDecodeError:
                self.close(CloseCode.NOT_UTF8, "a text frame must be UTF-8")
                return []
        return [(data, text)]

    @property
    def in_a_message(self) -> bool:
        """Whether some fragments of a message have arrived, and the rest have not."""
        return self._fragments is not None

    @property
    def got_no_request(self) -> bool:
        """Whether the input is no HTTP request, and the library has no answer of its own for that."""
        return bool(self._protocol.handshake_exc) and self._protocol.writes == [b""]

    def accept(self, request: Request) -> Response | None:
        """Open the websocket, or return the response that refuses it."""
        response = self._protocol.accept(request)
        if response.status_code != 101 or self.finished:
            return response
        self._protocol.send_response(response)
        request.headers.clear()  # The parser holds on to the request for as long as the connection lasts.
        return None

    @property
    def subprotocol(self) -> str | None:
        return self._protocol.subprotocol

    def ping(self) -> None:
        self._protocol.send_ping(b"")

    def close(self, code: int, reason: str) -> None:
        self._between_frames = False
        if self._protocol.state is State.OPEN:
            self._protocol.fail(code, reason)

    @property
    def has_output(self) -> bool:
        return bool(self._protocol.writes)

    def take_output(self) -> bytes:
        """The handshake's response, pongs, pings and the close frame."""
        writes = self._protocol.data_to_send()
        if writes and isinstance(self._protocol.parser_exc, PayloadTooBig):
            close = Close(CloseCode.TOO_BIG, f"the limit frame_bytes is {self._most_bytes}")
            return Frame(Opcode.CLOSE, close.serialize()).serialize(mask=False)
        return b"".join(writes)

    @property
    def finished(self) -> bool:
        return self._protocol.eof_sent

    def release(self) -> None:
        """Break the cycles between the protocol and its parser, which would wait minutes for a full collection."""
        self._protocol.parser.close()
        self._protocol.parser_exc = self._protocol.handshake_exc = None


def framed(message: object, codec: Codec) -> bytes:
    """A message as a whole frame. It is neither masked nor compressed, so the same bytes serve every reader."""
    payload = codec.encode(message)
    length = len(payload)
    if length < 126:
        return _SHORT[codec.text][length] + payload
    if length < 65536:
        return _MEDIUM(_WHOLE_BINARY - codec.text, 126, length) + payload
    return _LONG(_WHOLE_BINARY - codec.text, 127, length) + payload
