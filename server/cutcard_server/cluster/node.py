"""One dealer among several on a shared store: its lease, its port for the other nodes, and its links to them."""

import time
from collections.abc import Collection, Iterable
from ipaddress import ip_address

from cutcard_server.cluster.peer_link import PeerLink, link_context
from cutcard_server.cluster.relay_in import InboundClients
from cutcard_server.cluster.relay_out import Peer
from cutcard_server.cluster.router import Router
from cutcard_server.dealer.dealer import Dealer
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

    def __init__(self, dealer: Dealer, store: SharedStore) -> None:
        self._dealer, self._store = dealer, store
        self._timeout_s = store.lease_s / 2
        try:
            self._dialing, self._accepting = (link_context(store.secret, dialing=each) for each in (True, False))
        except OSError as error:
            raise StoreError(f"cannot set up TLS for other nodes: {error}") from None
        self._peers: dict[str, Peer] = {}
        self._inbound_links: set[PeerLink] = set()
        self._listener: Listener | None = None
        dealer.processor = Router(dealer, self._peer_at)

    def _peer_at(self, address: str) -> Peer:
        return self._peers.get(address) or Peer(self._dealer, self._peers, address, self._dialing, self._timeout_s)

    async def register(self, host: str | None, port: int) -> str:
        """Listen for other nodes, and tell the database where. Returns that address."""
        host = host or self._store.own_host

        def accept() -> PeerLink:
            return InboundClients(self._dealer, self._inbound_links, self._accepting, self._timeout_s).link

        try:
            self._listener = await bind(accept, host, port)
        except (OSError, UnicodeError) as error:
            raise StoreError(
                f"cannot listen for other nodes on {host}: {listening_failure(error)}; see --peer-host and --peer-port"
            ) from None
        bound, port = self._listener.sockets[0].getsockname()[:2]
        if ip_address(bound).is_unspecified:
            raise StoreError(f"other nodes cannot reach this one at {host}; give --peer-host its private address")
        address = f"{host}:{port}"
        await self._listener.start_serving()
        await self._store.register(address)
        return address

    async def deregister(self) -> None:
        """Give up every table first, so that the clients which are then told to resume find them free."""
        await self._store.deregister()
        if self._listener:
            self._listener.close()
        for link in [*self._inbound_links, *(peer.link for peer in self._peers.values())]:
            link.abort()
