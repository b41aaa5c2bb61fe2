"""Notices when a connection has died without being closed."""

import asyncio
from typing import cast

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

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        asyncio.get_running_loop().call_later(PING_S, self._check_silence, cast(asyncio.Transport, transport))

    def data_received(self, data: bytes) -> None:
        self._silent_pings = 0
        super().data_received(data)

    def _check_silence(self, transport: asyncio.Transport) -> None:
        self._silent_pings += 1
        if self._silent_pings > SILENT_PINGS:
            transport.abort()
        elif not transport.is_closing():
            asyncio.get_running_loop().call_later(PING_S, self._check_silence, transport)
