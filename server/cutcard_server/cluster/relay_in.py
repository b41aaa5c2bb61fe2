"""The owner's end of a link: each relayed client is a session like any other, under its own address."""

import ssl
from collections.abc import Callable

from cutcard.codecs import BY_SUBPROTOCOL
from cutcard_server.cluster.peer_link import (
    Asked,
    Closed,
    CommandFrame,
    Declined,
    Delivered,
    Message,
    Opened,
    PeerLink,
    ReplyFrames,
)
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.delivery import Delivery
from cutcard_server.dealer.session import WINDOW_BYTES, Session

ACKNOWLEDGE_BYTES = 8_192
"""The relaying node is asked how far its client has read after each so many bytes."""

CROWD = 32
"""At a table with more connections than this, a watcher gets one write at a time, and its next events wait here.

A write costs this node little and the relaying node much. Without that, a crowd's events would fill the link, and every
other table's would queue behind them.
"""


class InboundClient:
    """The `Transport` back to a relayed client."""

    __slots__ = ("_answered", "_asked_at", "_delivery", "_sent", "delivered", "link", "route", "session")

    def __init__(self, link: PeerLink, route: int, delivery: Delivery) -> None:
        self.link, self.route, self._delivery = link, route, delivery
        self.session: Session | None = None
        self._answered = self._sent = self._asked_at = self.delivered = 0

    def send(self, frames: bytes) -> int:
        if (session := self.session) is None:  # This is `hello`, which the client has had from its own node.
            return 0
        if not self._delivery.holds_replies(session):
            self._answered = session.answered
        self._sent += len(frames)
        if ask := self._sent - self._asked_at >= ACKNOWLEDGE_BYTES or self._in_a_crowd():
            self._asked_at = self._sent
        self.link.send(ReplyFrames(self.route, frames, self._answered, session.loaded is not None, ask), len(frames))
        return self.buffered()

    def buffered(self) -> int:
        return max(0, self._asked_at - self.delivered)

    def writable(self) -> bool:
        window_bytes = 1 if self._in_a_crowd() else WINDOW_BYTES
        return self.buffered() < window_bytes and not self.link.congested

    def _in_a_crowd(self) -> bool:
        session = self.session
        return bool(session and session.loaded and len(session.loaded.sessions) > CROWD and session.watches)

    def resume_input(self) -> None:
        """The relaying node limits what it sends on, so input is never paused here."""

    def close(self, code: int, reason: str) -> None:
        self.link.send(Closed(self.route, code, reason))

    def decline(self) -> None:
        self.link.send(Declined(self.route))


class InboundClients:
    """The clients that one other node relays here. What that node asks for its operator goes to `answer`."""

    def __init__(
        self,
        dealer: Dealer,
        links: set[PeerLink],
        context: ssl.SSLContext,
        timeout_s: float,
        answer: Callable[[PeerLink, Asked], None],
    ) -> None:
        self._dealer, self._links, self._answer = dealer, links, answer
        self._sessions: dict[int, Session] = {}
        self.link = PeerLink(self, context, timeout_s)
        links.add(self.link)

    def message_received(self, message: Message) -> None:
        if isinstance(message, Opened):
            client = InboundClient(self.link, message.route, self._dealer.delivery)
            codec = BY_SUBPROTOCOL.get(message.subprotocol or "")
            client.session = self._sessions[message.route] = self._dealer.connect(client, message.address, codec)
            client.session.relayed = True
        elif isinstance(message, Asked):
            self._answer(self.link, message)
        elif session := self._sessions.get(message.route):
            if isinstance(message, CommandFrame):
                self._dealer.receive(session, message.frame, message.text)
            elif isinstance(message, Delivered) and isinstance(session.transport, InboundClient):
                session.transport.delivered = message.size
            else:
                self._dealer.disconnect(self._sessions.pop(message.route))

    def link_broken(self) -> None:
        self._links.discard(self.link)
        for session in self._sessions.values():
            self._dealer.disconnect(session)
        self._sessions.clear()
