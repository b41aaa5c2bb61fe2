"""A connection to the dealer that reconnects by itself.

Every command gets the next id and is kept until it is answered. After a break, the channel opens a new socket, resumes
its session, and sends the unanswered commands again. The dealer remembers ids, so it applies each command only once.
"""

import asyncio
import random
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal, Protocol

from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed

from cutcard.codecs import UNREADABLE, Codec, Message
from cutcard.commands import Command, Leave
from cutcard.errors import BadMessage, BadToken, LimitReached, NoSuchTable, PlaceMoved
from cutcard.events import Event
from cutcard.limits import Limits
from cutcard.replies import PROTOCOL, CloseCode, Error, Hello, Ok
from cutcard_client.errors import Disconnected, Kicked, TableGone, TakenOver, Unreachable
from cutcard_client.protocol.call_queue import Call, CallQueue, Session

OPEN_S = 10
"""How long to wait for a socket to open, and then for the dealer's `hello`."""
FIRST_WAIT_S = 0.05
LONGEST_WAIT_S = 3.0
_FATAL_CLOSE_CODES = {CloseCode.PROTOCOL_ERROR, CloseCode.NOT_UTF8, CloseCode.TOO_BIG, CloseCode.BLOCKED}


class Socket(Protocol):
    """The part of a websockets connection that the client uses."""

    async def send(self, message: bytes, *, text: bool) -> None: ...
    async def recv(self, decode: Literal[False]) -> bytes: ...
    async def close(self) -> None: ...


Dial = Callable[[], Awaitable[Socket]]


class Channel:
    """One logical connection, which uses a new socket after each break. `dial` opens a socket."""

    def __init__(self, dial: Dial, codec: Codec, reconnect_s: float) -> None:
        self._dial, self._codec, self._reconnect_s = dial, codec, reconnect_s
        self._socket: Socket | None = None
        self._reading: asyncio.Task[None] | None = None
        self._calls = CallQueue(self._encode, self._dispatch)
        self._unsent: deque[bytes] = deque()
        self._wake_writer = asyncio.Event()
        self._detaching = False
        self._stopped: Disconnected | None = None
        self.session: Session | None = None
        self.public_url: str | None = None
        self.on_connection: Callable[[bool], None] = lambda connected: None

    @property
    def limits(self) -> Limits:
        return self._calls.pace.limits

    @property
    def connected(self) -> bool:
        return self._socket is not None

    async def open(self) -> None:
        """Connect for the first time, and start reading in the background."""
        socket = await self._connect()
        if self._stopped:
            await socket.close()
            raise self._stopped
        self._use(socket)
        self._reading = asyncio.create_task(self._run(socket))

    async def close(self) -> None:
        """Disconnect for good. The dealer keeps the place, so its token can resume it later."""
        self._stop(Disconnected("the client is closed"), quietly=True)
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])
        if socket := self._socket:
            self._socket = None
            await socket.close()

    async def request(self, command: Command, on_ok: Callable[[Ok], None] | None = None) -> Ok:
        """Send a command that needs no place, and return its reply. `on_ok` runs before any later frame is read."""
        return await self.call(Call(command, on_ok=on_ok))

    def submit(self, call: Call) -> None:
        """Queue a call without waiting for its reply."""
        if self._stopped:
            call.outcome.set_result(self._stopped)
        else:
            self._calls.add(call)

    def overtake(self, call: Call) -> None:
        """Send a cut or a pledge at once, since the commands ahead of it may be waiting for it."""
        self._unsent.append(self._calls.sent_without_id(call, self._codec.encode_command(call.command)))
        self._wake_writer.set()

    async def call(self, call: Call) -> Ok:
        """Queue a call and return its reply. Cancelling withdraws the command if it has not been sent yet."""
        self.submit(call)
        try:
            outcome = await call.outcome
        except asyncio.CancelledError:
            self._calls.cancelled(call)
            raise
        if isinstance(outcome, Ok):
            return outcome
        raise outcome

    def leave(self, session: Session) -> None:
        """Leave a place, ahead of any waiting command. If the dealer refuses, detach from the place instead."""
        if not session.ended:
            self._calls.add(Call(Leave(), session, on_error=lambda _: self.detach(session)), first=True)

    def detach(self, session: Session) -> None:
        """End a session without leaving its place, so that its token can still resume it.

        The protocol has no command for this, so the channel closes its socket and opens a new one.
        """
        if not session.ended:
            session.end(None)
            self._detaching = True
            self._wake_writer.set()

    def _encode(self, command: Command, id: int) -> bytes:
        try:
            frame = self._codec.encode_command(replace(command, id=id))
        except (TypeError, ValueError, OverflowError) as error:
            raise BadMessage(f"{command.type} cannot be sent: {error}") from None
        if len(frame) > self.limits.frame_bytes:
            raise LimitReached(
                f"the command takes {len(frame)} bytes; the limit frame_bytes is {self.limits.frame_bytes}"
            )
        return frame

    def _dispatch(self) -> None:
        """Hand the writer every command that may be sent now."""
        while self._socket and not self._detaching and (frame := self._calls.next_frame()):
            self._unsent.append(frame)
            self._wake_writer.set()

    def _use(self, socket: Socket) -> None:
        """Switch to a new socket. The unanswered commands go first, with the ids that they already have."""
        self._socket = socket
        self._unsent = deque(self._calls.unanswered_frames())
        self._dispatch()

    async def _write(self, socket: Socket) -> None:
        """Send the queued frames. This is a separate task, so that reading goes on while a send is blocked."""
        with suppress(ConnectionClosed):  # The reader notices too, and reconnects.
            while not self._detaching:
                if self._unsent:
                    await socket.send(self._unsent.popleft(), text=self._codec.text)
                else:
                    self._wake_writer.clear()
                    await self._wake_writer.wait()
            await socket.close()

    async def _run(self, socket: Socket) -> None:
        """Read from the socket, and reconnect each time that it closes, until the channel stops."""
        clock = asyncio.get_running_loop().time
        wait = FIRST_WAIT_S
        try:
            while True:
                opened = clock()
                await self._read(socket)
                self._socket = None
                self.on_connection(False)
                # The channel closed the socket itself, so it reconnects even if `reconnect_s` is 0.
                if self._detaching:
                    self._detaching, wait, retry_s = False, FIRST_WAIT_S, max(self._reconnect_s, OPEN_S)
                else:
                    # The wait grows after a short-lived socket, in case the dealer closes each one at once.
                    wait = FIRST_WAIT_S if clock() - opened > LONGEST_WAIT_S else min(2 * wait, LONGEST_WAIT_S)
                    retry_s = self._reconnect_s
                socket = await self._reconnect(wait, clock() + retry_s)
                self._use(socket)
                self.on_connection(True)
        except Disconnected as error:
            self._stop(error)
        except Exception as error:
            self._stop(Disconnected(f"the dealer sent what this client cannot follow: {error!r}"))
        self._socket = None
        await socket.close()

    async def _read(self, socket: Socket) -> None:
        """Pass events to the session and replies to the call queue, until the socket closes."""
        writing = asyncio.create_task(self._write(socket))
        try:
            while True:
                message = await self._receive(socket)
                if isinstance(message, (Ok, Error)):
                    self._calls.answer(message)
                elif isinstance(message, Event) and self.session:
                    self.session.on_event(message)
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code == CloseCode.TAKEN_OVER and not self._detaching:
                raise TakenOver("another connection has taken this place over") from None
            if closed.rcvd and closed.rcvd.code in _FATAL_CLOSE_CODES:
                raise Disconnected(f"the dealer closed the connection: {closed.rcvd.reason}") from None
        finally:
            writing.cancel()

    async def _receive(self, socket: Socket) -> Message | None:
        return self._codec.message(await socket.recv(decode=False))

    async def _reconnect(self, wait: float, deadline: float) -> Socket:
        """Try to connect until `deadline`, doubling the wait after each failure."""
        failure = "the connection to the dealer broke"
        while asyncio.get_running_loop().time() < deadline:
            # The wait is random, so that the clients of a restarted dealer do not all return at once.
            await asyncio.sleep(random.uniform(wait / 2, wait))
            wait = min(2 * wait, LONGEST_WAIT_S)
            try:
                return await self._connect(deadline)
            except Unreachable as error:
                failure = str(error)
        raise Unreachable(failure)

    async def _connect(self, deadline: float = 0) -> Socket:
        """Open a socket, read the dealer's `hello`, and resume the session if there is one."""
        socket, greeted = await self._dial(), False
        try:
            async with asyncio.timeout(OPEN_S) as timeout:
                hello = await self._receive(socket)
                if not isinstance(hello, Hello) or hello.protocol != PROTOCOL:
                    raise Unreachable(f"the server does not speak cutcard protocol {PROTOCOL}")
                self._calls.pace.limits, self.public_url, greeted = hello.limits, hello.public_url, True
                if session := self.session:
                    # A busy dealer may delay a resume. A new socket would not be faster, so wait on this one.
                    timeout.reschedule(max(deadline, asyncio.get_running_loop().time() + OPEN_S))
                    await self._resume(socket, session)
                else:
                    self._calls.finish_leaving()
        except BaseException as error:
            await socket.close()
            if isinstance(error, TimeoutError) and greeted:
                raise Unreachable("the dealer did not resume the table in time") from None
            if isinstance(error, (ConnectionClosed, TimeoutError, *UNREADABLE)):
                raise Unreachable("the server did not greet this client as a cutcard dealer does") from None
            raise
        return socket

    async def _resume(self, socket: Socket, session: Session) -> None:
        """Take the session's place back with its token, or find out why the place is gone."""
        try:
            await socket.send(self._codec.encode(session.resume_command()), text=self._codec.text)
            reply = await self._receive(socket)
        except ConnectionClosed:
            raise Unreachable("the connection broke again before the dealer had resumed the table") from None
        if session.ended:
            return
        if isinstance(reply, Ok):
            restored, session.generation = reply.generation != session.generation, reply.generation
            self._calls.on_resumed(reply.last_id or 0, restored=restored)
            session.on_resumed(reply, restored=restored)
            return
        refusal = reply.refusal() if isinstance(reply, Error) else None
        if isinstance(refusal, PlaceMoved):
            raise TakenOver("this place has moved to another device")
        if not isinstance(refusal, BadToken | NoSuchTable):
            raise Unreachable(f"the dealer cannot resume the table: {refusal}")
        if self._calls.finish_leaving():
            session.end(None)
        elif isinstance(refusal, BadToken):
            raise Kicked("the place was taken away while this client was away")
        else:
            raise TableGone("the dealer no longer has this table; its operator may have closed it")

    def _stop(self, error: Disconnected, *, quietly: bool = False) -> None:
        """Fail every call, now and later. With `quietly`, the session ends without an error."""
        self._stopped = self._stopped or error
        if self.session:
            self.session.end(None if quietly else error)
        self._calls.fail_all(error)
