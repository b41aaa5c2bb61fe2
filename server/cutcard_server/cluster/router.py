"""Carries a frame out at this node, or relays it to the node that owns its table."""

from collections.abc import Callable

from cutcard import commands
from cutcard.codecs import Unreadable
from cutcard_server.cluster.peer_link import CommandFrame
from cutcard_server.cluster.relay_in import InboundClient
from cutcard_server.cluster.relay_out import OutboundClient, Peer, Route
from cutcard_server.dealer.commands import CommandProcessor
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.lobby import require_no_place
from cutcard_server.dealer.session import Job, Session
from cutcard_server.store import Elsewhere

UNANSWERED_BYTES = 4_096
FRAME_OVERHEAD_BYTES = 32
"""A client's commands are relayed until so many bytes of them are unanswered. The rest wait at its own node."""


class Router(CommandProcessor):
    """The processor of a node. It learns where a table is when a command's job says "elsewhere"."""

    def __init__(self, dealer: Dealer, peer_at: Callable[[str], Peer]) -> None:
        super().__init__(dealer.transaction, dealer.lobby, dealer.check_ownership)
        self._peer_at = peer_at
        self._clients: dict[Session, OutboundClient] = {}
        self._outgoing: list[tuple[Route, CommandFrame]] = []

    def handle(self, session: Session, frame: bytes, text: bool) -> Job | None:
        client = self._clients.get(session)
        if client and not self._is_for_this_node(client, frame, text):
            return None
        return super().handle(session, frame, text)

    def committed(self) -> None:
        """Relayed frames leave only now, so that no reply to one can overtake a reply that waited here."""
        for route, message in self._outgoing:
            route.peer.link.send(message)
        self._outgoing.clear()

    def end(self, session: Session) -> None:
        if client := self._clients.pop(session, None):
            for route, message in self._outgoing:
                if route.client is client:
                    route.peer.link.send(message)
            self._outgoing = [each for each in self._outgoing if each[0].client is not client]
            for route in list(client.routes.values()):
                client.drop(route)
        super().end(session)

    def _is_for_this_node(self, client: OutboundClient, frame: bytes, text: bool) -> bool:
        """If it is not, the frame has been relayed, or put back to wait."""
        session, home = client.session, client.home
        try:
            command: commands.Command | None = self.decode(session, frame, text)
        except Unreadable:
            command = None
        for_its_table = command is None or isinstance(command, commands.TableCommand)
        if not for_its_table and client.has_unanswered:
            session.put_back(frame, text)
            session.waits_for_relay = True
            return False
        if frame is not client.last_lookup[0]:
            session.tried_nodes, client.last_lookup = (), (b"", False)
        if home and (for_its_table or (home.seated and _concerns_its_place(command))):
            # The owner refuses what is past the rate. Counting it here too slows the reading of a flood.
            session.command_rate.spend(self._context.now)
            self._relay(home, frame, text, finds_a_table=not for_its_table)
            return False
        if home and isinstance(command, commands.Create | commands.Join):
            client.home = None  # The route stays, since its session there knows which player this client has been.
        return True

    def _pass_on(self, session: Session, command: commands.Command, to: Elsewhere, frame: bytes, text: bool) -> None:
        if not isinstance(command, commands.Record | commands.Preview):
            require_no_place(session)
        if isinstance(session.transport, InboundClient):
            session.transport.decline()  # A relay is one hop, so the client's own node looks further.
            return
        if to.node in session.tried_nodes:
            raise Elsewhere(to.node)
        client = self._clients.get(session) or self._clients.setdefault(session, OutboundClient(session))
        route = client.routes.get(to.node) or self._peer_at(to.node).open_route(client)
        self._relay(route, frame, text, finds_a_table=True)

    def _relay(self, route: Route, frame: bytes, text: bool, *, finds_a_table: bool) -> None:
        client = route.client
        route.sent += 1
        if finds_a_table:
            client.last_lookup = frame, text
        client.unanswered_bytes += len(frame) + FRAME_OVERHEAD_BYTES
        client.session.waits_for_relay = finds_a_table or client.unanswered_bytes >= UNANSWERED_BYTES
        self._outgoing.append((route, CommandFrame(route.number, frame, text)))


def _concerns_its_place(command: commands.Command | None) -> bool:
    """Whether the answer depends on the place that the client holds at another node."""
    if isinstance(command, commands.Record):
        return command.table is None and command.token is None
    return isinstance(command, commands.Create | commands.Join)
