"""One socket, under websockets' Sans-I/O protocol: the handshake, frames, pings, backpressure and closing."""

import asyncio
import logging
import socket
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from time import perf_counter
from typing import cast

from websockets.exceptions import PayloadTooBig
from websockets.frames import Close, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from cutcard.codecs import BY_SUBPROTOCOL
from cutcard.replies import CloseCode
from cutcard_server.dealer import Dealer, Session
from cutcard_server.dealer.session import WINDOW_BYTES
from cutcard_server.network import http_routes
from cutcard_server.network.admission import Admission, ConnectionRejected, client_of
from cutcard_server.network.open_connections import OpenConnections
from cutcard_server.network.paced_writer import PacedWriter

SLICE_BYTES = 2_048
"""How much of one connection's input is parsed before the others get a turn."""

SMALL_BYTES = 256
LARGE_BYTES = 4_096
"""An ordinary command is small. A large message needs room in its address's `InputBudget`."""

INBOX_FRAMES = 64
"""A connection is not read while this many of its frames, or a large message's worth, wait for the dealer."""

KERNEL_UNSENT_BYTES = 32_768
"""Unsent output that the kernel may hold. With its default of megabytes, a slow reader would look like a dead one."""

CONTROL_BYTES = 4_096
"""Pongs that may wait for a peer that is not reading. Further pings get none."""

LINGERING_REFUSALS = 128
"""Past this many, a refused connection is closed at once, so that refusals cannot use up `connections`."""

FLOOD_PAUSE_S = 0.02
"""The wait between slices for a connection that is past its rate, so that refusing it stays cheap."""

DISCARD_S = 0.00005
"""What a read counts as once the connection is ending, and its input is thrown away."""

NOTICEABLE_WAIT_S = 0.5
"""A newcomer that waits longer than this to be read may be a player who is being kept from coming back."""

LINGER_S = 2
"""How long a peer has to read a goodbye."""

# At lower levels websockets logs whole frames, and those hold cards and tokens.
_quiet = logging.getLogger("cutcard.websockets")
_quiet.setLevel(logging.WARNING)


class _Protocol(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        return next((offered for offered in subprotocols if offered in BY_SUBPROTOCOL), None)


class Connection(asyncio.BufferedProtocol):
    """Feeds the dealer whole messages, and is its `Transport` back."""

    __slots__ = (
        "_admission",
        "_backlog",
        "_budget",
        "_client",
        "_connections",
        "_control_bytes",
        "_dealer",
        "_deferred_at",
        "_ending",
        "_fragments",
        "_heard",
        "_inbox_bytes",
        "_loop",
        "_lost",
        "_partial_bytes",
        "_peer",
        "_pinged",
        "_routes",
        "_session",
        "_text",
        "_timer",
        "_transport",
        "_waits_for_dealer",
        "_websocket",
        "_writer",
    )

    def __init__(
        self, dealer: Dealer, admission: Admission, routes: http_routes.HttpRoutes, connections: OpenConnections
    ) -> None:
        self._dealer = dealer
        self._admission = admission
        self._routes = routes
        self._connections = connections
        self._loop = asyncio.get_running_loop()
        self._websocket = _Protocol(max_size=dealer.limits.frame_bytes, logger=_quiet)
        self._session: Session | None = None
        self._client: str | None = None
        self._backlog: bytearray | None = None
        self._fragments: bytearray | None = None
        self._text = self._ending = self._lost = self._waits_for_dealer = False
        self._partial_bytes = self._inbox_bytes = self._control_bytes = 0
        self._deferred_at = 0.0
        self._budget = admission.from_proxies
        self._heard = self._pinged = self._loop.time()
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._writer = PacedWriter(self._transport)
        self._peer: str = (transport.get_extra_info("peername") or ("",))[0]
        self._set_timer(self._loop.call_later(self._dealer.limits.handshake_s, self._too_slow))
        self._connections.add(self)
        try:
            self._admission.check_room(len(self._connections))
        except ConnectionRejected as refusal:
            return self._refuse(refusal, None)
        if not self._admission.is_proxy(self._peer):
            self._enter(self._peer)
        return None

    def _enter(self, address: str) -> None:
        client = client_of(address)
        try:
            budget = self._admission.enter(client)
        except ConnectionRejected as refusal:
            return self._refuse(refusal, client)
        self._budget.release_large(self)
        self._client, self._budget = client, budget
        return None

    def _refuse(self, refusal: ConnectionRejected, client: str | None) -> None:
        self._dealer.kept_out(client)
        self._budget.release_large(self)
        self._budget = self._admission.refused
        self._budget.connections += 1
        self._respond(http_routes.text(refusal.status, refusal.text))
        if self._budget.connections > LINGERING_REFUSALS:
            self._transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.remove(self)
        self._set_timer(None)
        self._hang_up()
        # The parser and its protocol refer to each other, and would wait minutes for a full collection.
        self._websocket.parser.close()
        self._websocket.parser_exc = self._websocket.handshake_exc = None
        self._lost, self._backlog = True, None
        if not self._waits_for_dealer:
            self._leave()

    def _leave(self) -> None:
        """A lost connection counts against its address until the dealer has carried out what it sent."""
        self._budget.release_large(self)
        if self._client is not None:
            self._admission.leave(self._client)
        elif self._budget is self._admission.refused:
            self._budget.connections -= 1

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._connections.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        data, session = bytes(self._connections.read_buffer[:nbytes]), self._session
        if self._backlog is not None:
            self._backlog += data
            return
        began = perf_counter()
        if (
            nbytes <= SLICE_BYTES
            and self._partial_bytes + self._inbox_bytes < LARGE_BYTES
            and (session is None or (session.command_rate.left >= 1 and len(session.inbox) < INBOX_FRAMES))
            and self._budget.allows(began, small=nbytes <= SMALL_BYTES)
        ):
            self._parse(data, began)
        else:
            self._backlog, self._deferred_at = bytearray(data), began
            self._transport.pause_reading()
            self._budget.wait(self)

    def read_next(self) -> None:
        """Parse one slice of the input that waits, unless the dealer has enough of this connection's already."""
        backlog, session = self._backlog, self._session
        if backlog is None:
            return
        if session and session.inbox and (len(session.inbox) >= INBOX_FRAMES or self._inbox_bytes >= LARGE_BYTES):
            self._waits_for_dealer = session.input_paused = True
            return
        if self._partial_bytes >= LARGE_BYTES and not self._ending and not self._budget.hold_large(self):
            return
        placeless = not self._ending and (session is None or session.loaded is None)
        if self._client and placeless and perf_counter() - self._deferred_at > NOTICEABLE_WAIT_S:
            self._dealer.kept_out(self._client)
        data = bytes(backlog if self._ending else backlog[:SLICE_BYTES])
        del backlog[: len(data)]
        self._parse(data, perf_counter())
        if session and session.command_rate.left < 1:
            self._loop.call_later(FLOOD_PAUSE_S, self._go_on)
        else:
            self._go_on()

    def _go_on(self) -> None:
        if self._backlog:
            self._budget.wait(self)
        else:
            self._backlog = None
            if not self._transport.is_closing():
                self._transport.resume_reading()

    def resume_input(self) -> None:
        waited, self._waits_for_dealer, self._inbox_bytes = self._waits_for_dealer, False, 0
        if self._partial_bytes < LARGE_BYTES:
            self._budget.release_large(self)
        if waited and self._lost:
            self._leave()
        elif waited and self._backlog:
            self._budget.wait(self)

    def _parse(self, data: bytes, began: float) -> None:
        if self._ending:
            self._budget.charge(DISCARD_S)
            return
        websocket = self._websocket
        self._heard = self._loop.time()
        self._partial_bytes += len(data)
        if self._session and not self._session.inbox:
            self._inbox_bytes = 0
        websocket.receive_data(data)
        for event in websocket.events_received():
            if isinstance(event, Request):
                self._greet(event)
            elif self._session and not self._ending and isinstance(event, Frame):
                self._frame(self._session, event)
        if self._session is None and not self._ending:
            self._check_request()
        if websocket.writes:
            self._flush()
        self._budget.charge(perf_counter() - began)

    def _frame(self, session: Session, frame: Frame) -> None:
        opcode, data = frame.opcode, bytes(frame.data)
        frame.data = b""  # The parser holds on to its last frame.
        if opcode is Opcode.BINARY or opcode is Opcode.TEXT:
            self._text = opcode is Opcode.TEXT
        elif opcode is not Opcode.CONT:
            session.command_rate.spend(self._dealer.now)
            if self._fragments is None:
                self._end_of_message(0)
            return
        if not frame.fin or self._fragments is not None:
            self._fragments = self._fragments or bytearray()
            self._fragments += data
            if not frame.fin:
                session.command_rate.spend(self._dealer.now, 0 if data else 1)
                return
            data, self._fragments = bytes(self._fragments), None
        if self._text and not data.isascii():
            try:
                data.decode()
            except UnicodeDecodeError:
                self.close(CloseCode.NOT_UTF8, "a text frame must be UTF-8")
                return
        self._dealer.receive(session, data, self._text)
        self._end_of_message(len(data))

    def _end_of_message(self, size: int) -> None:
        """Room for a large message is kept until the dealer has dealt with it."""
        self._inbox_bytes += size
        if self._partial_bytes >= LARGE_BYTES or self._inbox_bytes >= LARGE_BYTES:
            if self._session and self._session.inbox:
                self._session.input_paused = True
            else:
                self._budget.release_large(self)
        self._partial_bytes = 0

    def _check_request(self) -> None:
        """Answer what is turning out to be no HTTP request, or far too long a one."""
        if self._websocket.handshake_exc and self._websocket.writes == [b""]:
            self._respond(http_routes.text(HTTPStatus.BAD_REQUEST, "expected an HTTP request without a body"))
        elif self._partial_bytes > (most := self._dealer.limits.frame_bytes):
            self._respond(
                http_routes.text(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, f"the limit frame_bytes is {most}")
            )

    def _greet(self, request: Request) -> None:
        upgrades = ",".join(request.headers.get_all("Upgrade")).lower().split(",")
        if "websocket" not in map(str.strip, upgrades) or request.path.partition("?")[0] != "/":
            self._respond(self._routes.answer(request, self._peer))
            return
        try:
            self._admission.check_origin(request.headers)
        except ConnectionRejected as refusal:
            self._respond(http_routes.text(refusal.status, refusal.text))
            return
        if self._client is None:
            self._enter(self._admission.behind(self._peer, request.headers))
        if self._client is None:
            return
        response = self._websocket.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS or self._websocket.eof_sent:
            self._respond(response)
            return
        self._websocket.send_response(response)
        self._flush()
        request.headers.clear()  # The parser holds on to the request for as long as the connection lasts.
        self._session = self._dealer.connect(self, self._client, BY_SUBPROTOCOL.get(self._websocket.subprotocol or ""))
        self._set_timer(None)
        self._end_of_message(0)
        if hasattr(socket, "TCP_NOTSENT_LOWAT") and (raw := self._transport.get_extra_info("socket")):
            with suppress(OSError):
                raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES)

    def _set_timer(self, timer: asyncio.TimerHandle | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = timer

    def _too_slow(self) -> None:
        seconds = self._dealer.limits.handshake_s
        self._respond(http_routes.text(HTTPStatus.REQUEST_TIMEOUT, f"the limit handshake_s is {seconds:g}"))

    def ping_if_quiet(self, now: float) -> None:
        """Ping a quiet peer, and drop one that does not answer. Browsers answer even from a sleeping tab."""
        ping_s = self._dealer.limits.ping_s
        if self._session is None or now - self._heard < ping_s:
            return
        # While its input waits, its answer is not read. It is still pinged, to show that the dealer is there.
        if self._pinged <= self._heard or (self._backlog is not None and now - self._pinged >= ping_s):
            self._pinged = now
            self._websocket.send_ping(b"")
            self._flush()
        elif now - self._pinged >= ping_s:
            self._drop()

    def pause_writing(self) -> None:
        self._writer.pause()

    def resume_writing(self) -> None:
        self._writer.resume()
        self._heard = self._loop.time()  # It is reading, though a ping may still be behind what it has to read.

    def send(self, frames: bytes) -> None:
        if not self._ending and not self._transport.is_closing():
            self._writer.write(frames)

    def buffered(self) -> int:
        return 0 if self._lost else self._writer.buffered()

    def writable(self) -> bool:
        return self.buffered() < WINDOW_BYTES

    def close(self, code: int, reason: str) -> None:
        if self._websocket.state is State.OPEN and not self._ending:
            self._websocket.fail(code, reason)
            self._flush()
        elif not self._ending:
            self._end()

    def abort(self) -> None:
        self._transport.abort()

    def _flush(self) -> None:
        """Send what the protocol has to say for itself: pongs, pings and goodbyes."""
        writes = self._websocket.data_to_send()
        if isinstance(self._websocket.parser_exc, PayloadTooBig):
            goodbye = Close(CloseCode.TOO_BIG, f"the limit frame_bytes is {self._dealer.limits.frame_bytes}")
            writes = [Frame(Opcode.CLOSE, goodbye.serialize()).serialize(mask=False)]
        data = b"".join(writes)
        self._control_bytes = self._control_bytes + len(data) if self.buffered() else 0
        if self._control_bytes <= CONTROL_BYTES or self._websocket.eof_sent:
            self.send(data)
        if self._websocket.eof_sent:
            self._end()

    def _respond(self, response: Response) -> None:
        self.send(response.serialize())
        self._end()

    def _end(self) -> None:
        """Stop writing but go on reading for a moment: closing on unread input would reset the goodbye away."""
        if self._ending:
            return
        if self._session and not self.writable():  # It is far behind, so the goodbye would only hold memory.
            self._drop()
            return
        self._hang_up()
        self._writer.flush()
        self._set_timer(self._loop.call_later(LINGER_S, self._transport.abort))
        if not self._transport.can_write_eof():
            self._transport.close()
        elif not self._transport.is_closing():
            try:
                self._transport.write_eof()
            except OSError:
                self._transport.abort()

    def _drop(self) -> None:
        self._hang_up()
        self._transport.abort()

    def _hang_up(self) -> None:
        self._ending = True
        if session := self._session:
            self._session = None
            if session.inbox or session.job:
                self._waits_for_dealer = session.input_paused = True
            self._dealer.disconnect(session)
