"""The relaying node's end of a link. It resends nothing: when a link breaks, its clients are told to resume."""

import asyncio
import ssl
from dataclasses import dataclass, field
from itertools import count

from cutcard.admin import Answer, Request
from cutcard.replies import CloseCode
from cutcard_server.cluster.peer_link import (
    Answered,
    Asked,
    Closed,
    Declined,
    Delivered,
    Message,
    Opened,
    PeerLink,
    ReplyFrames,
)
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.delivery import POLL_S
from cutcard_server.dealer.session import Session


@dataclass(slots=True, eq=False)
class Route:
    """One client's way to one other node."""

    client: "OutboundClient"
    peer: "Peer"
    number: int
    sent: int = 0
    answered: int = 0
    seated: bool = False
    # Bytes of frames for the client: all so far, those that the owner asked about, and those reported.
    received: int = 0
    acknowledge_to: int = 0
    acknowledged: int = 0


@dataclass(slots=True, eq=False)
class OutboundClient:
    """A client of this node whose commands are relayed to other nodes.

    Replies must keep the order of their commands. So a command that may go another way than the one before it waits
    in the inbox, with all that follow, until those before it are answered.
    """

    session: Session
    routes: dict[str, Route] = field(default_factory=dict)
    home: Route | None = None
    """Where its table commands go."""
    last_lookup: tuple[bytes, bool] = b"", False
    """The last relayed command that finds a table: its frame, and whether that is text."""
    unanswered_bytes: int = 0

    @property
    def has_unanswered(self) -> bool:
        return any(route.sent > route.answered for route in self.routes.values())

    def drop(self, route: Route) -> None:
        del self.routes[route.peer.address]
        self.home = None if self.home is route else self.home
        if route.peer.routes.pop(route.number, None):
            route.peer.link.send(Closed(route.number))


class Peer:
    """Another node, and the routes that lead to it. It is in `peers` for as long as its link is up."""

    def __init__(
        self, dealer: Dealer, peers: dict[str, "Peer"], address: str, context: ssl.SSLContext, timeout_s: float
    ) -> None:
        self._dealer, self._delivery, self._peers, self.address = dealer, dealer.delivery, peers, address
        self._to_acknowledge: set[Route] = set()
        self._acknowledging: asyncio.TimerHandle | None = None
        self._numbers = count()
        self.routes: dict[int, Route] = {}
        self._asked: dict[int, asyncio.Future[Answer]] = {}
        self.link = PeerLink(self, context, timeout_s)
        self._dialing = asyncio.create_task(self._dial())
        peers[address] = self

    async def _dial(self) -> None:
        host, _, port = self.address.rpartition(":")
        try:
            await asyncio.get_running_loop().create_connection(lambda: self.link, host, int(port))
        except OSError:
            self.link.abort()

    def open_route(self, client: OutboundClient) -> Route:
        session, number = client.session, next(self._numbers)
        route = self.routes[number] = client.routes[self.address] = Route(client, self, number)
        subprotocol = None if session.any_codec else session.codec.subprotocol
        self.link.send(Opened(number, session.address, subprotocol))
        return route

    async def ask(self, request: Request) -> Answer:
        """That node's part in an operator's request."""
        number = next(self._numbers)
        self._asked[number] = asyncio.get_running_loop().create_future()
        self.link.send(Asked(number, request))
        return await asyncio.shield(self._asked[number])

    def message_received(self, message: Message) -> None:
        if isinstance(message, Answered):
            self._asked.pop(message.route).set_result(message.part)
        if (route := self.routes.get(message.route)) is None:
            return
        client = route.client
        if isinstance(message, ReplyFrames):
            route.answered, route.seated = message.answered, message.seated
            client.home = route if route.seated else client.home
            self._delivery.send(client.session, [message.frames])
            route.received += len(message.frames)
            if message.acknowledge:
                route.acknowledge_to = route.received
                self._acknowledge(route)
            if not client.has_unanswered:
                client.unanswered_bytes = 0
                self._resume(client.session)
        elif isinstance(message, Declined):
            route.sent -= 1
            client.session.tried_nodes += (self.address,)
            client.session.put_back(*client.last_lookup)
            self._resume(client.session)
        elif isinstance(message, Closed):
            self._close(client.session, message.code, message.reason)

    def _acknowledge(self, route: Route) -> None:
        """Tell the owner how far the client has read, now and until it has read all that was asked about."""
        delivered = route.received - self._delivery.unread(route.client.session)
        if delivered > route.acknowledged:
            route.acknowledged = delivered
            self.link.send(Delivered(route.number, delivered))
        if delivered < route.acknowledge_to:
            self._to_acknowledge.add(route)
            if self._acknowledging is None:
                self._acknowledging = asyncio.get_running_loop().call_later(POLL_S, self._acknowledge_all)

    def _acknowledge_all(self) -> None:
        routes, self._to_acknowledge, self._acknowledging = self._to_acknowledge, set(), None
        for route in routes:
            if route.number in self.routes:
                self._acknowledge(route)

    def _resume(self, session: Session) -> None:
        if session.waits_for_relay:
            session.waits_for_relay = False
            self._dealer.schedule(session)

    def _close(self, session: Session, code: int, reason: str) -> None:
        self._delivery.close(session, code, reason)
        self._resume(session)

    def link_broken(self) -> None:
        del self._peers[self.address]
        self._dialing.cancel()
        for answer in self._asked.values():
            answer.set_result(Answer(missing=[f"the node at {self.address} does not answer"]))
        if not self.link.proved:
            advice = "if it is running, check its --peer-host"
            self._dealer.transaction.log_error(f"cannot reach the node at {self.address}; {advice}")
        for route in list(self.routes.values()):
            route.client.drop(route)
            if route.seated or route.sent > route.answered:
                self._close(route.client.session, CloseCode.RESUME, "the table's node does not answer; resume")
