"""Notices when a connection has died without being closed."""

import asyncio

from websockets.asyncio.client import ClientConnection

PING_S = 10
SILENT_PINGS = 4
"""A connection is dead once nothing at all has arrived during this many pings."""


class KeepaliveConnection(ClientConnection):
    """A connection that aborts itself after a long silence.

    Any received bytes count as a sign of life. Pongs alone would not do, because a ping can be stuck behind commands
    that a busy dealer has not read yet.
    """

    _silent_pings = 0
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._timer = self.loop.call_later(PING_S, self._check_silence)

    def data_received(self, data: bytes) -> None:
        self._silent_pings = 0
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _check_silence(self) -> None:
        self._silent_pings += 1
        if self._silent_pings > SILENT_PINGS:
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(PING_S, self._check_silence)
