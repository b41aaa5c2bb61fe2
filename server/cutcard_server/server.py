"""A dealer listening on a port."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import partial

import msgspec

from cutcard.limits import Limits
from cutcard.replies import CloseCode
from cutcard_server.admin.requests import Admin
from cutcard_server.cluster.node import Lease, Node
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.engine.rules.creating import load_bundled_games
from cutcard_server.network.addresses import origins_for_friends, public_origin
from cutcard_server.network.admin_route import AdminRoute
from cutcard_server.network.admission import Admission
from cutcard_server.network.connection import Connection, OpenConnections
from cutcard_server.network.http_routes import HttpRoutes
from cutcard_server.network.listener import bind
from cutcard_server.network.proxies import Proxies
from cutcard_server.network.websocket import framed
from cutcard_server.store import SharedStore, Store
from cutcard_server.store.memory import MemoryStore

CLOSE_S = 0.5
"""How long clients have to read the close frame when the dealer stops."""

MEMORY_LIMITS = {"history_events": 5_000, "history_bytes": 16 * 2**20, "stored_bytes_per_address": 256 * 2**20}
"""The defaults where history is held in memory, so that less of it is kept."""


class Server:
    """A running dealer. `origins` are where a browser on another machine reaches it.

    Set `tls` to give new connections a renewed certificate.
    """

    def __init__(
        self, url: str, origins: list[str], tls: ssl.SSLContext | None, dealer: Dealer, running: asyncio.Task[None]
    ) -> None:
        self.url = url
        self.origins = origins
        self.tls = tls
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
    limits: Limits | Mapping[str, float] | None = None,
    tls: ssl.SSLContext | None = None,
    origins: Iterable[str] = (),
    proxies: Iterable[str] = (),
    create_key: str | None = None,
    peer_host: str | None = None,
    peer_port: int = 0,
    public_url: str | None = None,
    metrics_key: str | None = None,
    admin_key: str | None = None,
) -> AsyncIterator[Server]:
    """Run a dealer for the length of the block. Without a store its tables are in memory; a given one stays open.

    `limits` sets the fields that differ from `Limits()`, or as a mapping all that it names. The rest suit the store.

    With a store that nodes share, the others reach this one at `peer_host` and `peer_port`. `public_url` is
    where people reach the dealer, if that is a tunnel or a proxy, or only one of this machine's addresses.
    `/metrics` answers only those who give `metrics_key`, and without one nobody. The same goes for `/admin/`
    and `admin_key`.
    """
    public = None if public_url is None else public_origin(public_url)
    store = store or MemoryStore()
    limits = _limits_for(store, limits or {})
    load_bundled_games()
    shared = store if isinstance(store, SharedStore) else None
    lease = Lease(shared) if shared else None
    dealer = Dealer(store, limits, framed, ownership=lease, create_key=create_key, public_url=public)
    connections = OpenConnections()
    trusted = Proxies(proxies, public, connections.close_those_with_doubted_addresses)
    admission = Admission(limits, [*origins, public] if public else origins, trusted)
    routes = HttpRoutes(dealer, trusted, connections, public, metrics_key)
    admission.blocks.update(await store.blocks())
    admin = Admin(dealer, connections, admission.blocks)
    node = Node(dealer, shared, admin) if shared else None
    admin_route = AdminRoute(admin_key, admin.answer)
    accept = partial(
        Connection, dealer=dealer, admission=admission, routes=routes, admin_route=admin_route, connections=connections
    )
    listener = await bind(lambda: accept(connections.read_buffer, admission.from_proxies, server.tls), host, port)
    bound = [each.getsockname()[:2] for each in listener.sockets]
    routes.origins = [public] if public else origins_for_friends(bound, tls=bool(tls))
    running = asyncio.create_task(dealer.run())
    pinging = asyncio.create_task(connections.keep_alive(limits.ping_s / 3))
    shown = f"[{host}]" if ":" in host else host
    server = Server(f"{'wss' if tls else 'ws'}://{shown}:{bound[0][1]}", routes.origins, tls, dealer, running)
    try:
        await listener.start_serving()
        if node:
            await node.register(peer_host, peer_port)
        yield server
    finally:
        listener.close()
        for task in (pinging, *connections.answering):
            task.cancel()
        dealer.stop()
        try:
            await running
        finally:
            if node:
                await node.deregister()
            await _close_all(connections)
            trusted.close()


def _limits_for(store: Store, chosen: Limits | Mapping[str, float]) -> Limits:
    if isinstance(chosen, Limits):
        chosen = dict(msgspec.structs.asdict(chosen).items() - msgspec.structs.asdict(Limits()).items())
    defaults = MEMORY_LIMITS if isinstance(store, MemoryStore) else {}
    return msgspec.structs.replace(Limits(), **{**defaults, **chosen})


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
