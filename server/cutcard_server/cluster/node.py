"""A dealer that shares its store: it plays the tables that it owns, and relays clients to the owners of the rest."""

import asyncio
import os
import time
from contextlib import aclosing
from ipaddress import ip_address
from typing import Any

from cutcard import commands
from cutcard.codecs import Unreadable
from cutcard.errors import NoSuchTable, Refusal, Unavailable
from cutcard.limits import Limits
from cutcard.replies import Ok
from cutcard_server.cluster.peer_link import CommandFrame, PeerLink
from cutcard_server.cluster.relay_in import InboundClient, InboundClients
from cutcard_server.cluster.relay_out import OutboundClient, Peer, Route
from cutcard_server.dealer import Dealer, Session
from cutcard_server.dealer.lobby import require_free
from cutcard_server.dealer.session import Job
from cutcard_server.store import Elsewhere, SharedStore, StoreError

UNANSWERED_BYTES = 4_096
FRAME_OVERHEAD_BYTES = 32
"""A client's commands are relayed until so many bytes of them are unanswered. The rest wait at its own node."""


class Node(Dealer):
    """Call `register` before `run`, and `deregister` after it."""

    def __init__(self, store: SharedStore, limits: Limits, **options: Any) -> None:
        super().__init__(store, limits, **options)
        self.floor.claim = store.claim
        self._store = store
        self._patience_s = store.lease_s / 2
        self._clients: dict[Session, OutboundClient] = {}
        self._peers: dict[str, Peer] = {}
        self._links: set[PeerLink] = set()
        self._outgoing: list[tuple[Route, CommandFrame]] = []
        self._away_since: float | None = None
        self._listener: asyncio.Server | None = None

    async def register(self, host: str | None, port: int) -> str:
        """Listen for other nodes, and tell the database where. Returns that address."""
        host = host or self._store.own_host

        def guests() -> PeerLink:
            return InboundClients(self, self._links, self._store.secret, address, self._patience_s).link

        try:
            self._listener = await asyncio.get_running_loop().create_server(guests, host, port, start_serving=False)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such host"
            raise StoreError(
                f"cannot listen for other nodes on {host}: {cause}; see --peer-host and --peer-port"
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
        for link in [*self._links, *(peer.link for peer in self._peers.values())]:
            link.abort()

    @property
    def ready(self) -> bool:
        return super().ready and self._store.usable

    def _in_charge(self) -> bool:
        """Whether the tables in memory are certainly still this node's, and can be written."""
        if not self._store.usable:
            if self._away_since is None:
                self._away_since = time.monotonic()
            elif time.monotonic() - self._away_since > self._store.lease_s:
                # Perhaps only this node is cut off. Then its tables play on elsewhere, and their people must follow.
                self.floor.drop_lost_tables(list(self.floor.loaded_tables))
            return False
        self.floor.drop_lost_tables(self._store.lost())
        if self._away_since is not None:
            self._away_since = None
            self._turn_timers.restart()
        return True

    async def _turn(self) -> None:
        await super()._turn()
        # Only now, so that no relayed reply can overtake one that waited here for the commit.
        for route, asked in self._outgoing:
            route.peer.link.send(asked)
        self._outgoing.clear()

    def _gone(self, session: Session) -> None:
        if client := self._clients.pop(session, None):
            for route, asked in self._outgoing:
                if route.client is client:
                    route.peer.link.send(asked)
            for route in list(client.routes.values()):
                client.drop(route)
        super()._gone(session)

    async def _answer(self, session: Session, frame: bytes, text: bool) -> None:
        """Answer the frame here or relay it, unless it has to wait."""
        if (client := self._clients.get(session)) is None:
            return await super()._answer(session, frame, text)
        home = client.home
        try:
            command: commands.Command | None = self._read(session, frame, text)
        except Unreadable:
            command = None
        for_its_table = command is None or isinstance(command, commands.TableCommand)
        if not for_its_table and client.waiting:
            session.inbox.insert(0, (frame, text))
            session.blocked = True
            return None
        if frame is not client.last[0]:
            session.tried, client.last = (), (b"", False)
        if home and (for_its_table or (home.seated and _concerns_its_place(command))):
            # The owner does the refusing. This slows the reading of a flood.
            session.command_rate.spend(self._context.now)
            return self._relay(home, frame, text, finds_a_table=not for_its_table)
        if home and isinstance(command, commands.Create | commands.Join):
            client.drop(home)
        return await super()._answer(session, frame, text)

    def _play(self, session: Session, command: commands.TableCommand) -> Ok:
        if session.loaded and not self._in_charge():
            raise Unavailable("the database is away; nothing happened, so try again soon")
        return super()._play(session, command)

    async def _find_table(self, session: Session, command: commands.Command) -> Job:
        try:
            async with aclosing(super()._find_table(session, command)) as job:
                async for waiting in job:
                    yield waiting
        except Elsewhere:
            if not isinstance(command, commands.Record):
                require_free(session)
            raise

    def _refuse(self, session: Session, command: commands.Command, refusal: Refusal) -> None:
        if isinstance(session.transport, InboundClient) and _may_be_at_another_node(command, refusal):
            return session.transport.decline()  # A relay is one hop, so the client's own node looks further.
        if not isinstance(refusal, Elsewhere) or refusal.node in session.tried:
            return super()._refuse(session, command, refusal)
        client = self._clients.get(session) or self._clients.setdefault(session, OutboundClient(session))
        route = client.routes.get(refusal.node)
        if route is None:
            peer = self._peers.get(refusal.node) or Peer(
                self._peers,
                refusal.node,
                self._store.secret,
                self._patience_s,
                self.floor.delivery,
                self._go_on,
                self._unreached,
            )
            route = peer.open(client)
        assert session.job, "only a job looks for a table"
        return self._relay(route, *session.job[2], finds_a_table=True)

    def _relay(self, route: Route, frame: bytes, text: bool, *, finds_a_table: bool) -> None:
        client = route.client
        route.asked += 1
        if finds_a_table:
            client.last = frame, text
        client.unanswered_bytes += len(frame) + FRAME_OVERHEAD_BYTES
        client.session.blocked = finds_a_table or client.unanswered_bytes >= UNANSWERED_BYTES
        self._outgoing.append((route, CommandFrame(route.number, frame, text)))

    def _go_on(self, session: Session) -> None:
        if session.blocked:
            session.blocked = False
            self._schedule(session)

    def _unreached(self, address: str) -> None:
        self._complain(StoreError(f"cannot reach the node at {address}; if it is running, check its --peer-host"))


def _may_be_at_another_node(command: commands.Command, refusal: Refusal) -> bool:
    for_any_table = isinstance(command, commands.Join) and command.table is None
    return isinstance(refusal, Elsewhere) or (for_any_table and isinstance(refusal, NoSuchTable))


def _concerns_its_place(command: commands.Command | None) -> bool:
    if isinstance(command, commands.Record):
        return command.table is None and command.token is None
    return isinstance(command, commands.Create | commands.Join)
