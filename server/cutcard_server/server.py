"""A dealer listening on a port."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from cutcard.limits import Limits
from cutcard.replies import CloseCode
from cutcard_server.cluster import Lease, Node
from cutcard_server.dealer import Dealer
from cutcard_server.network.addresses import origins_for_friends
from cutcard_server.network.admission import Admission
from cutcard_server.network.connection import Connection
from cutcard_server.network.framing import framed
from cutcard_server.network.http_routes import HttpRoutes
from cutcard_server.network.open_connections import OpenConnections
from cutcard_server.store import MemoryStore, SharedStore, Store

BACKLOG = 4096
"""Connections that may wait to be accepted, as they all do at once after a restart."""

CLOSE_S = 0.5
"""How long clients have to read the close frame when the dealer stops."""


class Server:
    """A running dealer. `origins` are where a browser on another machine reaches it."""

    def __init__(self, url: str, origins: list[str], dealer: Dealer, running: asyncio.Task[None]) -> None:
        self.url = url
        self.origins = origins
        self._dealer = dealer
        self._running = running

    def stop(self) -> None:
        """Make `wait` return."""
        self._dealer.stop()

    async def wait(self) -> None:
        """Serve until `stop`. If the dealer fails, this raises its error."""
        await asyncio.shield(self._running)


@asynccontextmanager
async def serve(
    host: str = "127.0.0.1",
    port: int = 8765,
    *,
    store: Store | None = None,
    limits: Limits | None = None,
    tls: ssl.SSLContext | None = None,
    origins: Iterable[str] = (),
    proxies: Iterable[str] = (),
    create_key: str | None = None,
    peer_host: str | None = None,
    peer_port: int = 0,
) -> AsyncIterator[Server]:
    """Run a dealer for the length of the block. Without a store its tables are in memory; a given one stays open.

    With a store that nodes share, the others reach this one at `peer_host` and `peer_port`.
    """
    limits = limits or Limits()
    shared = store if isinstance(store, SharedStore) else None
    lease = Lease(shared) if shared else None
    dealer = Dealer(store or MemoryStore(), limits, framed, ownership=lease, create_key=create_key)
    node = Node(dealer, shared) if shared else None
    admission = Admission(limits, origins, proxies)
    connections = OpenConnections()
    routes = HttpRoutes(dealer, admission, connections)
    listener = await asyncio.get_running_loop().create_server(
        lambda: Connection(dealer, admission, routes, connections),
        host,
        port,
        backlog=BACKLOG,
        ssl=tls,
        ssl_handshake_timeout=limits.handshake_s if tls else None,
    )
    routes.origins = origins_for_friends([each.getsockname()[:2] for each in listener.sockets], tls=bool(tls))
    running = asyncio.create_task(dealer.run())
    pinging = asyncio.create_task(connections.keep_alive(limits.ping_s / 3))
    shown = f"[{host}]" if ":" in host else host
    url = f"{'wss' if tls else 'ws'}://{shown}:{listener.sockets[0].getsockname()[1]}"
    try:
        if node:
            await node.register(peer_host, peer_port)
        yield Server(url, routes.origins, dealer, running)
    finally:
        listener.close()
        pinging.cancel()
        dealer.stop()
        try:
            await running
        finally:
            if node:
                await node.deregister()
            await _close_all(connections)


async def _close_all(connections: OpenConnections) -> None:
    for connection in connections:
        connection.close(CloseCode.RESUME, "the dealer is stopping; resume when it is back")
    loop = asyncio.get_running_loop()
    deadline = loop.time() + CLOSE_S
    while connections and loop.time() < deadline:
        await asyncio.sleep(0.005)
    for connection in connections:
        connection.abort()
    await asyncio.sleep(0)
