"""The open sockets, and the life of each: admission, an HTTP answer or a websocket handshake, pings and closing."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import chain, cycle
from time import perf_counter

from websockets.http11 import Request, Response

from cutcard import admin
from cutcard.codecs import BY_SUBPROTOCOL
from cutcard.replies import CloseCode
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.network import blocks
from cutcard_server.network.admin_route import AdminRoute
from cutcard_server.network.admission import Admission, client_of
from cutcard_server.network.http_routes import FOR_OPERATORS, HttpRoutes, text
from cutcard_server.network.paced_socket import PacedSocket
from cutcard_server.network.websocket import WebSocket

READ_BYTES = 8_192
"""The most that is taken from a socket at once. Input that has to wait thus stays in the kernel."""

KERNEL_UNSENT_BYTES = 32_768
"""Unsent output that the kernel may hold. With its default of megabytes, a slow reader would look like a dead one."""

CONTROL_BYTES = 4_096
"""Pongs that may wait for a peer that is not reading. Further pings get none."""

SPARE_FOR_THE_OPERATOR = 32
"""So many connections past a limit may still show that they are the operator's, who is most needed then."""

_OPERATORS_REQUESTS = tuple(f"{method} {admin.PATH}".encode() for method in ("GET", "POST"))

LINGERING_REFUSALS = 128
"""Past this many, a refused connection is closed at once, so that refusals cannot use up `connections`."""

LINGER_S = 2
"""How long a peer has to read the last response or the close frame."""

SLOTS = 61
"""A prime, so that objects' addresses spread evenly."""


class OpenConnections:
    """All open connections, and the loop that pings the quiet ones.

    A timer for each connection would take an eighth of its memory, and checking them all at once would stall play. So
    the connections are spread over slots, and the loop checks one slot at a time.
    """

    def __init__(self) -> None:
        self._slots: list[set[Connection]] = [set() for _ in range(SLOTS)]
        self.read_buffer = memoryview(bytearray(READ_BYTES))
        """All connections read into this one buffer, and each copies what it has read at once."""
        self.answering: set[asyncio.Task[None]] = set()
        """The operator's requests that are under way. Each is carried out even if its connection ends."""

    def slot_of(self, connection: "Connection") -> set["Connection"]:
        return self._slots[hash(connection) % SLOTS]

    def __len__(self) -> int:
        return sum(map(len, self._slots))

    def __iter__(self) -> Iterator["Connection"]:
        return iter(list(chain(*self._slots)))

    def close_those_with_doubted_addresses(self) -> None:
        for connection in self:
            connection.close_if_address_is_doubted()

    async def keep_alive(self, every_s: float) -> None:
        """Check each connection this often, for ever."""
        for slot in cycle(self._slots):
            await asyncio.sleep(every_s / SLOTS)
            for connection in list(slot):
                connection.ping_if_quiet(perf_counter())


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class Connection(PacedSocket):
    """Gives the dealer whole messages, and is the session's `Transport` back to the client."""

    dealer: Dealer
    admission: Admission
    routes: HttpRoutes
    admin_route: AdminRoute
    connections: OpenConnections
    _websocket: WebSocket = field(init=False)
    _peer: str = ""
    _client: str | None = None
    """The address that it counts against, once that is known and has been admitted."""
    _hops: int = 0
    """How far from the end of `X-Forwarded-For` that address stood."""
    _refusal: Response | None = None
    """The answer to a connection that was not admitted, while it waits for its first bytes."""
    _lost: bool = False
    _left_work: bool = False
    """Whether its socket is gone, and whether it has ended with commands that the dealer has yet to carry out."""
    _control_bytes: int = 0
    _pinged_at: float = 0
    _timer: asyncio.TimerHandle | None = None

    # Admission.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        PacedSocket.connection_made(self, transport)  # A dataclass with slots has no plain `super()`.
        self._websocket = WebSocket(self.dealer.limits.frame_bytes)
        self._set_timer(self.dealer.limits.handshake_s, self._handshake_timed_out)
        self.connections.slot_of(self).add(self)
        self._peer = (transport.get_extra_info("peername") or ("",))[0]
        if refusal := self.admission.check_room(len(self.connections)):
            self._reject(refusal, None)
        elif self._peer not in self.admission.proxies:
            self._admit(self._peer)

    def _admit(self, address: str, *, has_asked: bool = False) -> None:
        self.budget.release_large(self)
        entry = self.admission.enter(client := client_of(address))
        if isinstance(entry, Response):
            self._reject(entry, client, has_asked=has_asked)
        else:
            self._client, self.budget = client, entry

    def _reject(self, refusal: Response, client: str | None, *, has_asked: bool = False) -> None:
        self.dealer.kept_out(client)
        self.budget = self.admission.refused
        self.budget.connections += 1
        may_be_the_operator = not has_asked and self.budget.connections <= SPARE_FOR_THE_OPERATOR
        if may_be_the_operator or (self._tls and not self._tls.established):
            self._refusal = refusal
        else:
            self._respond(refusal)
        if self.budget.connections > LINGERING_REFUSALS:
            self._transport.close()

    def close_if_address_is_doubted(self) -> None:
        if self._hops > self.admission.proxies.hops_believed(self._peer):
            self.close(CloseCode.RESUME, "the forwarded address is no longer believed; resume")

    @property
    def is_a_websocket(self) -> bool:
        return self._session is not None

    def close_if_blocked(self) -> bool:
        if is_blocked := bool(self._session and self.admission.blocks.covering(self._session.address)):
            self.close(CloseCode.BLOCKED, blocks.ADVICE)
        return is_blocked

    def newcomer_waited(self) -> None:
        if self._client:
            self.dealer.kept_out(self._client)

    # Input.

    def parse(self, data: bytes) -> None:
        if refusal := self._refusal:
            if not data.startswith(_OPERATORS_REQUESTS):
                self._respond(refusal)
                return
            self._refusal = None
        websocket = self._websocket
        for received in websocket.receive(data):
            if isinstance(received, tuple):
                if self._session:
                    self.dealer.receive(self._session, *received, None if self._backlog is None else self._deferred_at)
                    self._end_of_message(len(received[0]))
            elif received is not None:
                self._answer_request(received)
            elif self._session:
                self._session.command_rate.spend(self.dealer.now)
                if not websocket.in_a_message:
                    self._end_of_message(0)
        if self._session is None and not self._ending:
            self._check_unfinished_request()
        if websocket.has_output:
            self._send_control_frames()

    def _check_unfinished_request(self) -> None:
        """Answer what is turning out to be no HTTP request, or far too long a one."""
        if self._websocket.got_no_request:
            self._respond(text(HTTPStatus.BAD_REQUEST, "expected an HTTP request without a body"))
        elif self._partial_bytes > (most := self.dealer.limits.frame_bytes):
            self._respond(text(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, f"the limit frame_bytes is {most}"))

    def _answer_request(self, request: Request) -> None:
        proxies, path, asker = self.admission.proxies, request.path.partition("?")[0], self._peer
        hops = 0
        if self._peer in proxies:
            proxies.look_for_the_probe(self._peer, request.headers)
            asker, hops = proxies.forwarded_for(self._peer, request.headers)
        else:
            proxies.note_untrusted(self._peer, request.headers)
        upgrades = ",".join(request.headers.get_all("Upgrade")).lower().split(",")
        if path.startswith(admin.PATH):
            self._answer_the_operator(request, client_of(asker))
        elif path not in FOR_OPERATORS and (refusal := self.admission.check_blocks(asker)):
            self._respond(refusal)
        elif "websocket" not in map(str.strip, upgrades) or path != "/":
            self._respond(self.routes.answer(request, self._peer))
        elif refusal := self.admission.check_origin(request.headers):
            self._respond(refusal)
        else:
            if self._client is None:
                own_address = (self._transport.get_extra_info("sockname") or ("",))[0]
                proxies.learn_from_websocket(self._peer, own_address, request.headers)
                self._hops = hops
                self._admit(asker, has_asked=True)
            if self._client is not None:
                self._open_websocket(request, self._client)

    def _answer_the_operator(self, request: Request, asker: str) -> None:
        async def answer() -> None:
            response = await self.admin_route.answer(request, asker)
            if not self._lost:
                self._respond(response)

        if refusal := self.admin_route.check_key(request, asker):
            self._respond(refusal)
        else:
            self._cancel_timer()
            self.connections.answering.add(task := asyncio.create_task(answer()))
            task.add_done_callback(self.connections.answering.discard)

    def _open_websocket(self, request: Request, client: str) -> None:
        if refusal := self._websocket.accept(request):
            self._respond(refusal)
            return
        self._send_control_frames()
        self._cancel_timer()
        self._end_of_message(0)
        self._session = self.dealer.connect(self, client, BY_SUBPROTOCOL.get(self._websocket.subprotocol or ""))
        if hasattr(socket, "TCP_NOTSENT_LOWAT") and (raw := self._transport.get_extra_info("socket")):
            with suppress(OSError):
                raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES)

    # Timers.

    def _set_timer(self, seconds: float, then: Callable[[], None]) -> None:
        self._cancel_timer()
        self._timer = asyncio.get_running_loop().call_later(seconds, then)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _handshake_timed_out(self) -> None:
        handshake_s = self.dealer.limits.handshake_s
        if self._backlog is None:
            self._respond(
                self._refusal or text(HTTPStatus.REQUEST_TIMEOUT, f"the limit handshake_s is {handshake_s:g}")
            )
        else:  # The peer has sent more, and it is the dealer that is late.
            self._set_timer(handshake_s, self._handshake_timed_out)

    def ping_if_quiet(self, now: float) -> None:
        """Ping a quiet peer, and drop one that does not answer. Browsers answer even from a sleeping tab."""
        ping_s = self.dealer.limits.ping_s
        if self._session is None or now - self._heard_at < ping_s:
            return
        unanswered, overdue = self._pinged_at > self._heard_at, now - self._pinged_at >= ping_s
        # While its input waits, its answer is not read. It is still pinged, to show that the dealer is there.
        if not unanswered or (overdue and self._backlog is not None):
            self._pinged_at = now
            self._websocket.ping()
            self._send_control_frames()
        elif overdue:
            self.abort()

    # Output and the end.

    def buffered(self) -> int:
        return 0 if self._lost else PacedSocket.buffered(self)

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

    def close(self, code: int, reason: str) -> None:
        if not self._ending:
            self._websocket.close(code, reason)
            self._send_control_frames()
            self._end()

    def _end(self) -> None:
        """Stop writing, but read on for a moment. Closing on unread input would reset the last output away."""
        if self._session and not self.writable():  # It is far behind, so its output would only hold memory.
            self.abort()
        elif not self._ending:
            self._end_session()
            self._set_timer(LINGER_S, self._transport.abort)
            self._finish_output()

    def abort(self) -> None:
        self._end_session()
        self._transport.abort()

    def _end_session(self) -> None:
        session = self._session
        self._discard_input()
        if session:
            if session.has_work:
                self._left_work = session.input_paused = True
            self.dealer.disconnect(session)

    def connection_lost(self, exc: Exception | None) -> None:
        self.connections.slot_of(self).remove(self)
        self._cancel_timer()
        self._end_session()
        self._websocket.release()
        self._unsent = None  # Its session keeps this object alive while commands wait, and no limit counts it now.
        self._lost = True
        if not self._left_work:
            self._stop_counting()

    def resume_input(self) -> None:
        PacedSocket.resume_input(self)
        left_work, self._left_work = self._left_work, False
        if left_work and self._lost:
            self._stop_counting()

    def _stop_counting(self) -> None:
        """A lost connection counts against its address until the dealer has carried out what it sent."""
        self.budget.release_large(self)
        if self._client is not None:
            self.admission.leave(self._client)
        elif self.budget is self.admission.refused:
            self.budget.connections -= 1
