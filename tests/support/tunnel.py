"""A TCP tunnel on loopback. Like `ssh -R`, it passes bytes on unchanged."""

import asyncio
from contextlib import suppress


class Tunnel:
    """Leads to `far_port`, and keeps all that it has `carried`. While `whole` is clear, nothing passes.

    With `tls`, it ends TLS at its own port, as a tunnel's provider does.
    """

    def __init__(self, far_port=None, tls=None):
        self._tls = tls
        self.far_port, self.carried, self.whole, self._carrying = far_port, bytearray(), asyncio.Event(), []
        self.whole.set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._connected, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *exception):
        self._listener.close()
        for task in self._carrying:
            task.cancel()

    async def _connected(self, reader, writer):
        if self.far_port is None:
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.far_port)
        self._carrying += map(asyncio.create_task, (self._carry(reader, far_writer), self._carry(far_reader, writer)))

    async def _carry(self, reader, writer):
        try:
            with suppress(OSError):
                while data := await reader.read(65536):
                    await self.whole.wait()
                    self.carried += data
                    writer.write(data)
        finally:
            writer.close()
