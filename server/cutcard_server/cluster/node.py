"""One dealer among several on a shared store: its lease, its port for the other nodes, and its links to them."""

import asyncio
import time
from collections.abc import Collection, Coroutine, Iterable
from ipaddress import ip_address
from typing import Any

from cutcard.admin import Answer, Request
from cutcard.errors import CutcardError
from cutcard_server.admin.requests import Admin
from cutcard_server.cluster.peer_link import Answered, Asked, PeerLink, link_context
from cutcard_server.cluster.relay_in import InboundClients
from cutcard_server.cluster.relay_out import Peer
from cutcard_server.cluster.router import Router
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.session import Job
from cutcard_server.dealer.table_cache import Ownership
from cutcard_server.network.listener import Listener, bind, listening_failure
from cutcard_server.store import SharedStore, StoreError


class Lease(Ownership):
    """A node's tables are its own for as long as its lease runs. The store renews the lease."""

    def __init__(self, store: SharedStore) -> None:
        self._store = store
        self._lapsed_at: float | None = None

    @property
    def certain(self) -> bool:
        return self._store.usable

    async def claim(self, code: str) -> None:
        await self._store.claim(code)

    def lost(self, loaded: Iterable[str]) -> Collection[str]:
        if self._store.usable:
            self._lapsed_at = None
            return self._store.lost()
        if self._lapsed_at is None:
            self._lapsed_at = time.monotonic()
        # Perhaps only this node is cut off. Then its tables play on elsewhere, and their clients must follow.
        return list(loaded) if time.monotonic() - self._lapsed_at > self._store.lease_s else ()


class Node:
    """Gives a `Router` to a dealer that has a `Lease`. Call `register` first, and `deregister` last."""

    def __init__(self, dealer: Dealer, store: SharedStore, admin: Admin) -> None:
        self._dealer, self._store, self._admin = dealer, store, admin
        self._tasks: set[asyncio.Task[None]] = set()
        self._timeout_s = store.lease_s / 2
        try:
            self._dialing, self._accepting = (link_context(store.secret, dialing=each) for each in (True, False))
        except OSError as error:
            raise StoreError(f"cannot set up TLS for other nodes: {error}") from None
        self._peers: dict[str, Peer] = {}
        self._inbound_links: set[PeerLink] = set()
        self._listener: Listener | None = None
        dealer.processor = Router(dealer, self._peer_at)
        admin.ask_the_others = self._ask_the_others

    def _peer_at(self, address: str) -> Peer:
        return self._peers.get(address) or Peer(self._dealer, self._peers, address, self._dialing, self._timeout_s)

    async def _ask_the_others(self, request: Request) -> list[Answer]:
        addresses: list[str] = []

        async def find_them() -> Job:
            addresses.extend(await self._store.nodes())
            yield False

        try:
            await self._dealer.carry_out(find_them())
        except CutcardError as error:
            return [Answer(missing=[f"the other nodes cannot be found: {error}"])]
        return await asyncio.gather(*(self._peer_at(address).ask(request) for address in sorted(addresses)))

    async def _answer(self, link: PeerLink, asked: Asked) -> None:
        try:
            part = await self._admin.part_for_another_node(asked.request)
        except CutcardError as error:
            part = Answer(missing=[f"the node at {self._admin.steps.node} says: {error}"])
        link.send(Answered(asked.route, part))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def register(self, host: str | None, port: int) -> str:
        """Listen for other nodes, and tell the database where. Returns that address."""
        host = host or self._store.own_host

        def answer(link: PeerLink, asked: Asked) -> None:
            self._start(self._answer(link, asked))

        def accept() -> PeerLink:
            return InboundClients(self._dealer, self._inbound_links, self._accepting, self._timeout_s, answer).link

        try:
            self._listener = await bind(accept, host, port)
        except (OSError, UnicodeError) as error:
            raise StoreError(
                f"cannot listen for other nodes on {host}: {listening_failure(error)}; see --peer-host and --peer-port"
            ) from None
        bound, port = self._listener.sockets[0].getsockname()[:2]
        if ip_address(bound).is_unspecified:
            raise StoreError(f"other nodes cannot reach this one at {host}; give --peer-host its private address")
        address = self._admin.steps.node = f"{host}:{port}"
        await self._listener.start_serving()
        await self._store.register(address)
        self._start(self._admin.follow_the_blocks())
        return address

    async def deregister(self) -> None:
        """Give up every table first, so that the clients which are then told to resume find them free."""
        for task in self._tasks:
            task.cancel()
        await self._store.deregister()
        if self._listener:
            self._listener.close()
        for link in [*self._inbound_links, *(peer.link for peer in self._peers.values())]:
            link.abort()
