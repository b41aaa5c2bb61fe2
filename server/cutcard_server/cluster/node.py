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
from cutcard_server.cluster.guests import Guest, Guests
from cutcard_server.cluster.link import Asked, Link
from cutcard_server.cluster.relay import Peer, Route, Traveller
from cutcard_server.dealer import Dealer, Session
from cutcard_server.dealer.reception import require_free
from cutcard_server.dealer.session import Job
from cutcard_server.store import Elsewhere, SharedStore, StoreError

UNANSWERED_BYTES = 4_096
FRAME_OVERHEAD_BYTES = 32
"""A client's commands are relayed until so many bytes of them are unanswered. The rest wait at its own node."""


class Node(Dealer):
    """Call `enrol` before `run`, and `resign` after it."""

    def __init__(self, store: SharedStore, limits: Limits, **options: Any) -> None:
        super().__init__(store, limits, **options)
        self.floor.claim = store.claim
        self._store = store
        self._patience_s = store.lease_s / 2
        self._travellers: dict[Session, Traveller] = {}
        self._peers: dict[str, Peer] = {}
        self._links: set[Link] = set()
        self._outgoing: list[tuple[Route, Asked]] = []
        self._away_since: float | None = None
        self._listener: asyncio.Server | None = None

    async def enrol(self, host: str | None, port: int) -> str:
        """Listen for other nodes, and tell the database where. Returns that address."""
        host = host or self._store.own_host

        def guests() -> Link:
            return Guests(self, self._links, self._store.secret, address, self._patience_s).link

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
        await self._store.enrol(address)
        return address

    async def resign(self) -> None:
        """Give up every table first, so that the clients which are then told to resume find them free."""
        await self._store.resign()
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
                self.floor.give_up(list(self.floor.rooms))
            return False
        self.floor.give_up(self._store.lost())
        if self._away_since is not None:
            self._away_since = None
            self._clocks.restart()
        return True

    async def _turn(self) -> None:
        await super()._turn()
        # Only now, so that no relayed reply can overtake one that waited here for the commit.
        for route, asked in self._outgoing:
            route.peer.link.send(asked)
        self._outgoing.clear()

    def _gone(self, session: Session) -> None:
        if traveller := self._travellers.pop(session, None):
            for route, asked in self._outgoing:
                if route.traveller is traveller:
                    route.peer.link.send(asked)
            for route in list(traveller.routes.values()):
                traveller.drop(route)
        super()._gone(session)

    async def _answer(self, session: Session, frame: bytes, text: bool) -> None:
        """Answer the frame here or relay it, unless it has to wait."""
        if (traveller := self._travellers.get(session)) is None:
            return await super()._answer(session, frame, text)
        home = traveller.home
        try:
            command: commands.Command | None = self._read(session, frame, text)
        except Unreadable:
            command = None
        for_its_table = command is None or isinstance(command, commands.TableCommand)
        if not for_its_table and traveller.waiting:
            session.inbox.insert(0, (frame, text))
            session.blocked = True
            return None
        if frame is not traveller.last[0]:
            session.tried, traveller.last = (), (b"", False)
        if home and (for_its_table or (home.seated and _concerns_its_place(command))):
            # The owner does the refusing. This slows the reading of a flood.
            session.allowance.spend(self._context.now)
            return self._relay(home, frame, text, finds_a_table=not for_its_table)
        if home and isinstance(command, commands.Create | commands.Join):
            traveller.drop(home)
        return await super()._answer(session, frame, text)

    def _play(self, session: Session, command: commands.TableCommand) -> Ok:
        if session.room and not self._in_charge():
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
        if isinstance(session.line, Guest) and _may_be_at_another_node(command, refusal):
            return session.line.decline()  # A relay is one hop, so the client's own node looks further.
        if not isinstance(refusal, Elsewhere) or refusal.node in session.tried:
            return super()._refuse(session, command, refusal)
        traveller = self._travellers.get(session) or self._travellers.setdefault(session, Traveller(session))
        route = traveller.routes.get(refusal.node)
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
            route = peer.open(traveller)
        assert session.job, "only a job looks for a table"
        return self._relay(route, *session.job[2], finds_a_table=True)

    def _relay(self, route: Route, frame: bytes, text: bool, *, finds_a_table: bool) -> None:
        traveller = route.traveller
        route.asked += 1
        if finds_a_table:
            traveller.last = frame, text
        traveller.unanswered_bytes += len(frame) + FRAME_OVERHEAD_BYTES
        traveller.session.blocked = finds_a_table or traveller.unanswered_bytes >= UNANSWERED_BYTES
        self._outgoing.append((route, Asked(route.number, frame, text)))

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
