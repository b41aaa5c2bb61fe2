"""One dealer among several on a shared store: its port for the other nodes, and its links to them."""

from ipaddress import ip_address

from cutcard_server.cluster.peer_link import PeerLink, link_context
from cutcard_server.cluster.relay_in import InboundClients
from cutcard_server.cluster.relay_out import Peer
from cutcard_server.cluster.router import Router
from cutcard_server.dealer import Dealer
from cutcard_server.network.listener import Listener, bind, listening_failure
from cutcard_server.store import SharedStore, StoreError


class Node:
    """Puts a `Router` in front of a dealer that has a `Lease`. Call `register` first, and `deregister` last."""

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
        dealer.handler = Router(dealer.processor, self._peer_at, lambda: dealer.now)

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
