"""One socket from its start to its end: admission, an HTTP answer or a websocket handshake, pings and closing."""

import asyncio
import socket
import ssl
from contextlib import suppress
from http import HTTPStatus
from typing import cast

from websockets.http11 import Request, Response

from cutcard.codecs import BY_SUBPROTOCOL
from cutcard.replies import CloseCode
from cutcard_server.dealer import WINDOW_BYTES, Dealer
from cutcard_server.network.admission import Admission, ConnectionRejected, client_of
from cutcard_server.network.http_routes import HttpRoutes, text
from cutcard_server.network.open_connections import OpenConnections
from cutcard_server.network.paced_reader import PacedReader
from cutcard_server.network.paced_writer import PacedWriter
from cutcard_server.network.tls import Tls
from cutcard_server.network.websocket import WebSocket

KERNEL_UNSENT_BYTES = 32_768
"""Unsent output that the kernel may hold. With its default of megabytes, a slow reader would look like a dead one."""

CONTROL_BYTES = 4_096
"""Pongs that may wait for a peer that is not reading. Further pings get none."""

LINGERING_REFUSALS = 128
"""Past this many, a refused connection is closed at once, so that refusals cannot use up `connections`."""

LINGER_S = 2
"""How long a peer has to read the last response or the close frame."""


class Connection(asyncio.BufferedProtocol):
    """Gives the dealer whole messages, and is the session's `Transport` back to the client."""

    __slots__ = (
        "_admission",
        "_client",
        "_connections",
        "_control_bytes",
        "_dealer",
        "_ending",
        "_heard_at",
        "_hops",
        "_left_work",
        "_loop",
        "_lost",
        "_peer",
        "_pinged_at",
        "_reader",
        "_refusal",
        "_routes",
        "_timer",
        "_tls",
        "_tls_context",
        "_transport",
        "_websocket",
        "_writer",
    )

    def __init__(
        self,
        dealer: Dealer,
        admission: Admission,
        routes: HttpRoutes,
        connections: OpenConnections,
        tls: ssl.SSLContext | None,
    ) -> None:
        self._tls_context = tls
        self._dealer = dealer
        self._admission = admission
        self._routes = routes
        self._connections = connections
        self._loop = asyncio.get_running_loop()
        self._websocket = WebSocket(dealer.limits.frame_bytes)
        self._client: str | None = None
        """The address that it counts against, once that is known and has been admitted."""
        self._hops = 0
        """How far from the end of `X-Forwarded-For` that address stood."""
        self._refusal: Response | None = None
        """The answer to a connection that was not admitted, while it waits for the TLS handshake."""
        self._ending = self._lost = False
        self._left_work = False
        """Whether it has ended with commands that the dealer has yet to carry out."""
        self._control_bytes = 0
        self._heard_at = self._pinged_at = self._loop.time()
        self._timer: asyncio.TimerHandle | None = None

    # What asyncio calls.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._tls = Tls(self._tls_context, self._transport) if self._tls_context else None
        self._reader = PacedReader(self._transport, self._tls, self, self._admission.from_proxies)
        self._writer = PacedWriter(self._transport, self._tls)
        self._peer: str = (transport.get_extra_info("peername") or ("",))[0]
        self._time_the_handshake()
        self._connections.add(self)
        try:
            self._admission.check_room(len(self._connections))
        except ConnectionRejected as rejected:
            self._reject(rejected, None)
        else:
            if self._peer not in self._admission.proxies:
                self._admit(self._peer)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.remove(self)
        self._set_timer(None)
        self._end_session()
        self._websocket.release()
        self._writer.discard()  # Its session keeps this object alive while commands wait, and no limit counts it now.
        self._lost = True
        if not self._left_work:
            self._stop_counting()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._connections.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._reader.feed(bytes(self._connections.read_buffer[:nbytes]))

    def pause_writing(self) -> None:
        self._writer.pause()

    def resume_writing(self) -> None:
        self._writer.resume()
        self._heard_at = self._loop.time()  # It is reading, though a ping may still be behind what it has to read.

    # What the dealer calls.

    def send(self, frames: bytes) -> int:
        if self._ending or self._transport.is_closing():
            return self.buffered()
        return self._writer.write(frames)

    def buffered(self) -> int:
        return 0 if self._lost else self._writer.buffered()

    def writable(self) -> bool:
        return self.buffered() < WINDOW_BYTES

    def resume_input(self) -> None:
        self._reader.inbox_emptied()
        left_work, self._left_work = self._left_work, False
        if left_work and self._lost:
            self._stop_counting()

    def close(self, code: int, reason: str) -> None:
        if not self._ending:
            self._websocket.close(code, reason)
            self._send_control_frames()
            self._end()

    # Admission.

    def _admit(self, address: str) -> None:
        client = client_of(address)
        try:
            self._reader.charge_to(self._admission.enter(client))
        except ConnectionRejected as rejected:
            self._reject(rejected, client)
        else:
            self._client = client

    def _reject(self, rejected: ConnectionRejected, client: str | None) -> None:
        self._dealer.kept_out(client)
        self._reader.charge_to(refused := self._admission.refused)
        refused.connections += 1
        if self._tls and not self._tls.established:
            self._refusal = text(rejected.status, rejected.text)
        else:
            self._respond(text(rejected.status, rejected.text))
        if refused.connections > LINGERING_REFUSALS:
            self._transport.close()

    def _stop_counting(self) -> None:
        """A lost connection counts against its address until the dealer has carried out what it sent."""
        budget = self._reader.budget
        budget.release_large(self._reader)
        if self._client is not None:
            self._admission.leave(self._client)
        elif budget is self._admission.refused:
            budget.connections -= 1

    def close_if_address_is_doubted(self) -> None:
        if self._hops > self._admission.proxies.hops_believed(self._peer):
            self.close(CloseCode.RESUME, "the forwarded address is no longer believed; resume")

    def newcomer_waited(self) -> None:
        if self._client:
            self._dealer.kept_out(self._client)

    # Input.

    def parse(self, data: bytes) -> None:
        if self._refusal:
            self._respond(self._refusal)
            return
        websocket, reader = self._websocket, self._reader
        self._heard_at = self._loop.time()
        for received in websocket.receive(data):
            session = reader.session
            if isinstance(received, tuple):
                if session:
                    self._dealer.receive(session, *received)
                    reader.end_of_message(len(received[0]))
            elif received is not None:
                self._answer_request(received)
            elif session:
                session.command_rate.spend(self._dealer.now)
                if not websocket.in_a_message:
                    reader.end_of_message(0)
        if reader.session is None and not self._ending:
            self._check_unfinished_request()
        if websocket.has_output:
            self._send_control_frames()

    def _check_unfinished_request(self) -> None:
        """Answer what is turning out to be no HTTP request, or far too long a one."""
        if self._websocket.got_no_request:
            self._respond(text(HTTPStatus.BAD_REQUEST, "expected an HTTP request without a body"))
        elif self._reader.partial_bytes > (most := self._dealer.limits.frame_bytes):
            self._respond(text(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, f"the limit frame_bytes is {most}"))

    def _answer_request(self, request: Request) -> None:
        proxies = self._admission.proxies
        if self._client is None:
            proxies.look_for_the_probe(self._peer, request.headers)
        upgrades = ",".join(request.headers.get_all("Upgrade")).lower().split(",")
        if "websocket" not in map(str.strip, upgrades) or request.path.partition("?")[0] != "/":
            self._respond(self._routes.answer(request, self._peer))
            return
        try:
            self._admission.check_origin(request.headers)
        except ConnectionRejected as rejected:
            self._respond(text(rejected.status, rejected.text))
            return
        if self._client is None:
            own_address = (self._transport.get_extra_info("sockname") or ("",))[0]
            address, self._hops = proxies.visitor(self._peer, own_address, request.headers)
            self._admit(address)
        if self._client is not None:
            self._open_websocket(request, self._client)

    def _open_websocket(self, request: Request, client: str) -> None:
        if refusal := self._websocket.accept(request):
            self._respond(refusal)
            return
        self._send_control_frames()
        self._set_timer(None)
        self._reader.end_of_message(0)
        self._reader.session = self._dealer.connect(self, client, BY_SUBPROTOCOL.get(self._websocket.subprotocol or ""))
        if hasattr(socket, "TCP_NOTSENT_LOWAT") and (raw := self._transport.get_extra_info("socket")):
            with suppress(OSError):
                raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES)

    # Timers.

    def _set_timer(self, timer: asyncio.TimerHandle | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = timer

    def _time_the_handshake(self) -> None:
        self._set_timer(self._loop.call_later(self._dealer.limits.handshake_s, self._handshake_timed_out))

    def _handshake_timed_out(self) -> None:
        if self._reader.paused:  # The peer has sent more, and it is the dealer that is late.
            self._time_the_handshake()
            return
        self._respond(text(HTTPStatus.REQUEST_TIMEOUT, f"the limit handshake_s is {self._dealer.limits.handshake_s:g}"))

    def ping_if_quiet(self, now: float) -> None:
        """Ping a quiet peer, and drop one that does not answer. Browsers answer even from a sleeping tab."""
        ping_s = self._dealer.limits.ping_s
        if self._reader.session is None or now - self._heard_at < ping_s:
            return
        unanswered, overdue = self._pinged_at > self._heard_at, now - self._pinged_at >= ping_s
        # While its input waits, its answer is not read. It is still pinged, to show that the dealer is there.
        if not unanswered or (overdue and self._reader.paused):
            self._pinged_at = now
            self._websocket.ping()
            self._send_control_frames()
        elif overdue:
            self.abort()

    # Output and the end.

    def _send_control_frames(self) -> None:
        data, finished = self._websocket.take_output(), self._websocket.finished
        self._control_bytes = self._control_bytes + len(data) if self.buffered() else 0
        if data and (self._control_bytes <= CONTROL_BYTES or finished):
            self.send(data)
        if finished:
            self._end()

    def _respond(self, response: Response) -> None:
        self.send(response.serialize())
        self._end()

    def _end(self) -> None:
        """Stop writing, but read on for a moment. Closing on unread input would reset the last output away."""
        if self._ending:
            return
        if self._reader.session and not self.writable():  # It is far behind, so its output would only hold memory.
            self.abort()
            return
        self._end_session()
        self._writer.flush()
        self._set_timer(self._loop.call_later(LINGER_S, self._transport.abort))
        if self._tls:
            self._tls.finish()
        if not self._transport.is_closing():
            try:
                self._transport.write_eof()
            except OSError:
                self._transport.abort()

    def abort(self) -> None:
        self._end_session()
        self._transport.abort()

    def _end_session(self) -> None:
        self._ending, session = True, self._reader.session
        self._reader.discard_the_rest()
        if session:
            if session.has_work:
                self._left_work = session.input_paused = True
            self._dealer.disconnect(session)
