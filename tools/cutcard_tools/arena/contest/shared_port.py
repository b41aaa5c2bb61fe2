"""One port for both TLS and plain HTTP, so that a contest has one address to give out, open or forward.

asyncio must know which of the two a connection speaks before reading from it. So each has a server on loopback, and
the first byte decides to which a connection is relayed.
"""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress

from cutcard_server.network.listener import Listener, bind

LOOPBACK = "127.0.0.1"
FIRST_BYTE_S = 5
UNREAD_S = 30
CHUNK_BYTES = 65_536

_TLS_HANDSHAKE = b"\x16"


@asynccontextmanager
async def shared_port(host: str, port: int, *, plain: int, tls: int) -> AsyncIterator[Listener]:
    """`plain` and `tls` are the ports of the two servers. Raises what `bind` does."""
    relays: set[asyncio.Task[None]] = set()

    def accept(reader: StreamReader, writer: StreamWriter) -> None:
        relays.add(task := asyncio.create_task(_relay(reader, writer, plain, tls)))
        task.add_done_callback(relays.discard)
        task.add_done_callback(lambda _: writer.transport.abort())

    listener = await bind(lambda: asyncio.StreamReaderProtocol(StreamReader(), accept), host, port)
    try:
        await listener.start_serving()
        yield listener
    finally:
        listener.close()
        for task in relays:
            task.cancel()
        await asyncio.gather(*relays, listener.wait_closed(), return_exceptions=True)


async def _relay(reader: StreamReader, writer: StreamWriter, plain: int, tls: int) -> None:
    with suppress(OSError, EOFError), ExitStack() as stack:
        first = await asyncio.wait_for(reader.readexactly(1), FIRST_BYTE_S)
        answers, requests = await asyncio.open_connection(LOOPBACK, tls if first == _TLS_HANDSHAKE else plain)
        stack.callback(requests.transport.abort)
        requests.write(first)
        stack.callback(asyncio.create_task(_copy(reader, requests)).cancel)
        await _copy(answers, writer)


async def _copy(source: StreamReader, target: StreamWriter) -> None:
    target.transport.set_write_buffer_limits(0)  # So all has been sent when `drain` returns.
    with suppress(OSError):
        while data := await source.read(CHUNK_BYTES):
            if target.is_closing():
                break
            target.write(data)
            await asyncio.wait_for(target.drain(), UNREAD_S)
    target.transport.abort()
