"""Writes to a transport in small pieces, and only while it takes them.

So the transport reports a slow reader's progress often, and the buffers of TLS, which never shrink, stay small.
"""

import asyncio
from collections import deque

from cutcard_server.network.tls import Tls

PIECE_BYTES = 16_384


class PacedWriter:
    """Call `pause` and `resume` from the protocol's `pause_writing` and `resume_writing`."""

    __slots__ = ("_paused", "_queue", "_queued_bytes", "_transport", "_write")

    def __init__(self, transport: asyncio.Transport, tls: Tls | None) -> None:
        transport.set_write_buffer_limits(PIECE_BYTES)
        self._transport = transport
        self._write = tls.write if tls else transport.write
        self._queue: deque[memoryview] | None = None
        self._queued_bytes = 0
        self._paused = False

    def write(self, data: bytes) -> int:
        """Returns `buffered()`."""
        if self._queue is None:
            if len(data) <= PIECE_BYTES and not self._paused:
                self._write(data)
                return self._transport.get_write_buffer_size()
            self._queue = deque()
        self._queue.append(memoryview(data))
        self._queued_bytes += len(data)
        self._write_queue()
        return self.buffered()

    def buffered(self) -> int:
        return self._queued_bytes + self._transport.get_write_buffer_size()

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        self._paused = False
        self._write_queue()

    def flush(self) -> None:
        """Hand everything to the transport, which is about to be closed."""
        queue, self._queue, self._queued_bytes = self._queue, None, 0
        if queue and not self._transport.is_closing():
            self._write(b"".join(queue))

    def discard(self) -> None:
        self._queue, self._queued_bytes = None, 0

    def _write_queue(self) -> None:
        while self._queue and not self._paused and not self._transport.is_closing():
            data = self._queue.popleft()
            if len(data) > PIECE_BYTES:
                self._queue.appendleft(data[PIECE_BYTES:])
            piece = bytes(data[:PIECE_BYTES])
            self._queued_bytes -= len(piece)
            self._write(piece)
        if not self._queue:
            self._queue = None
