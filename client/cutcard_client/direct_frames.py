"""The client's fast path: ordinary websocket frames are read and written here, and all others by the library.

The library takes a frame through a parser made of generators, a queue and a task, which together cost several times
what decoding and folding it does. See benchmarks/served_hands.py.
"""

import os
from collections.abc import Callable
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import apply_mask  # type: ignore[attr-defined]
from websockets.protocol import State

_WHOLE_TEXT, _WHOLE_BINARY = 0x81, 0x82
_CLOSE, _PING, _PONG = 0x88, 0x89, 0x8A
_MASKED, _TWO_BYTE_LENGTH, _EIGHT_BYTE_LENGTH = 0x80, 126, 127
_END_OF_HEAD = b"\r\n\r\n"


class DirectConnection(ClientConnection):
    """While `on_message` is set, it is called with each message that `recv` would otherwise return next.

    If it raises an exception, the connection is dropped, and `recv` raises that exception.
    """

    on_message: Callable[[bytes], None] | None = None
    more_follows = False
    """Set this if `send` will be called again at once. The messages then leave together, and share one commit."""
    _held = b""
    _library_reads_all = False
    """Set for good by anything unusual, such as a message in fragments."""
    _head_tail = b""
    _partial: bytearray | None = None
    """The start of a frame whose end has not arrived. `_partial_bytes` is the least size at which it may be whole."""
    _partial_bytes = 0
    _in_library = 0
    """How many messages wait for `recv`. None may be overtaken."""
    _failure: Exception | None = None

    def data_received(self, data: bytes) -> None:
        if self._library_reads_all:
            super().data_received(data)
        elif self.response is None:
            self._read_head(data)
        elif self._partial is None:
            self._read_frames(data)
        else:
            self._partial += data
            if len(self._partial) >= self._partial_bytes:
                data, self._partial = bytes(self._partial), None
                self._read_frames(data)

    def _read_head(self, data: bytes) -> None:
        """Give the library the HTTP response's head alone, so that the frames after it are split here."""
        found = (self._head_tail + data).find(_END_OF_HEAD)
        end = len(data) if found < 0 else found + len(_END_OF_HEAD) - len(self._head_tail)
        self._head_tail = (self._head_tail + data)[-3:]
        super().data_received(data[:end])
        if found >= 0 or self.response is not None:
            self._library_reads_all = found < 0 or self.protocol.state is not State.OPEN
            if end < len(data):
                self.data_received(data[end:])

    def _read_frames(self, data: bytes) -> None:
        at, size = 0, len(data)
        while at < size and not self._failure:
            kind, start = data[at], at + 2
            length = data[at + 1] if start <= size else 0
            unusual = length & _MASKED or kind not in (_WHOLE_BINARY, _WHOLE_TEXT, _PING, _PONG, _CLOSE)
            if length in (_TWO_BYTE_LENGTH, _EIGHT_BYTE_LENGTH):
                start += 2 if length == _TWO_BYTE_LENGTH else 8
                length = int.from_bytes(data[at + 2 : start]) if start <= size else 0
                unusual = unusual or length > (self.protocol.max_message_size or length)
            if unusual:
                self._library_reads_all = True
                super().data_received(data[at:])
                return
            if (end := start + length) > size:
                self._partial, self._partial_bytes = bytearray(data[at:]), end - at
                return
            if kind < _CLOSE and self.on_message and not self._in_library and self.protocol.state is State.OPEN:
                try:
                    self.on_message(data[start:end])
                except Exception as error:
                    self._failure = error
                    self.transport.abort()
            else:
                self._in_library += kind < _CLOSE
                super().data_received(data[at:end])
            at = end

    async def recv(self, decode: bool | None = None) -> Any:
        try:
            message = await super().recv(decode)
        except ConnectionClosed:
            if self._failure:
                raise self._failure from None
            raise
        self._in_library -= 1
        return message

    async def send(self, message: Any, *, text: bool | None = None) -> None:
        held, self._held = self._held, b""
        is_open = self.protocol.state is State.OPEN and not self.transport.is_closing()
        if type(message) is not bytes or (length := len(message)) >= 2**16 or self.paused or not is_open:
            if held and is_open:
                self.transport.write(held)
            await super().send(message, text=text)
            return
        kind, mask = _WHOLE_TEXT if text else _WHOLE_BINARY, os.urandom(4)
        if length < _TWO_BYTE_LENGTH:
            head = bytes((kind, _MASKED | length))
        else:
            head = bytes((kind, _MASKED | _TWO_BYTE_LENGTH)) + length.to_bytes(2)
        frames = held + head + mask + apply_mask(message, mask)
        if self.more_follows and len(frames) < 2**16:
            self._held = frames
        else:
            self.transport.write(frames)
