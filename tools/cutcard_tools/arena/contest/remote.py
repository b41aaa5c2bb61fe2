"""An entrant on another machine, as the contest sees it. Nothing that it sends is trusted."""

import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from cutcard.codecs import UNREADABLE
from cutcard.hand_result import HandResult
from cutcard.turns import Turn
from cutcard_tools.arena.contest import wire
from cutcard_tools.arena.match.benching import CONNECTION_BROKE, NOT_CONNECTED, too_slow
from cutcard_tools.bots.faults import shortened
from cutcard_tools.bots.messages import LOAD_S, Reply, StartMessage, encode, encode_request, vetted

NETWORK_S = 1
"""Added to the time for an answer, for its way here."""
RETURN_S = 30
"""How long a match waits, each time, for an entrant whose connection has broken."""
FREE_RESTARTS = 3
"""So many breaks between two messages cost a copy of the bot no turn."""
SEND_S = 10
DELIVERY_S = 300


class RemoteEntrant:
    def __init__(self, name: str, key: str, game: str) -> None:
        self.name, self.key, self._game = name, key, game
        self.given_up = False
        """Whether the contest no longer waits for it."""
        self.owed: list[Path] = []
        """Its files that it has yet to be sent."""
        self.connection: ServerConnection | None = None
        self._connected = asyncio.Event()
        self._asked: dict[int, asyncio.Future[Reply]] = {}
        self._numbers = count(1)

    @property
    def available(self) -> bool:
        return self.connection is not None or self.given_up

    def new_link(self) -> "_RemoteLink":
        return _RemoteLink(self, next(self._numbers))

    async def serve(self, connection: ServerConnection) -> None:
        """Read a connection's answers until it closes. It takes the place of an earlier one."""
        try:
            await connection.send(wire.encode(wire.Welcome(self.name, self._game)), text=True)
            wire.decode_answer(await asyncio.wait_for(connection.recv(decode=False), LOAD_S + SEND_S))
            self._drop(earlier := self.connection)
            self.connection, self.given_up = connection, False
            self._connected.set()
            if earlier:
                await earlier.close(wire.REPLACED, "another connection has entered with this key")
            while True:
                answer = wire.decode_answer(await connection.recv(decode=False))
                if asked := self._asked.pop(answer.id, None):
                    asked.set_result(answer.reply)
                await asyncio.sleep(0)  # A flood of answers must not hold up other entrants.
        except (ConnectionClosed, TimeoutError):
            pass
        except UNREADABLE:
            await connection.close(1008, "that is no answer")
        finally:
            self._drop(connection)

    def _drop(self, connection: ServerConnection | None) -> None:
        if connection is self.connection:
            self.connection = None
            self._connected.clear()
            while self._asked:
                self._asked.popitem()[1].set_result(Reply(fault=CONNECTION_BROKE, stalled=True))

    async def wait(self) -> ServerConnection | None:
        if not self.available:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._connected.wait(), RETURN_S)
        return self.connection

    async def ask(self, connection: ServerConnection | None, copy: int, message: bytes, seconds: float | None) -> Reply:
        if connection is None or connection is not self.connection:
            return Reply(fault=CONNECTION_BROKE if connection else NOT_CONNECTED, stalled=True)
        id, limit = next(self._numbers), seconds or LOAD_S
        self._asked[id] = asked = asyncio.Future[Reply]()
        try:
            async with asyncio.timeout(limit + NETWORK_S):
                await connection.send(wire.encode(wire.Ask(id, copy, msgspec.Raw(message), seconds)), text=True)
                reply = await asyncio.shield(asked)
        except TimeoutError:
            return Reply(fault=too_slow(limit), stalled=True)
        except ConnectionClosed:
            return Reply(fault=CONNECTION_BROKE, stalled=True)
        finally:
            self._asked.pop(id, None)
        reply.fault = reply.fault and shortened(reply.fault)
        return reply

    async def send(self, request: wire.Request) -> bool:
        """Returns whether it was sent. A connection that takes nothing is dropped."""
        if not (connection := self.connection):
            return False
        try:
            async with asyncio.timeout(SEND_S):
                await connection.send(wire.encode(request), text=True)
        except (ConnectionClosed, TimeoutError):
            connection.transport.abort()
            return False
        return True

    async def deliver(self) -> None:
        """Send the files that it is owed, as far as it takes them."""
        with suppress(TimeoutError):
            async with asyncio.timeout(DELIVERY_S):
                while self.owed and await self._send_file(self.owed[0]):
                    del self.owed[0]

    async def _send_file(self, path: Path) -> bool:
        with suppress(FileNotFoundError), path.open("rb") as file:
            while data := file.read(wire.CHUNK_BYTES):
                if not await self.send(wire.FilePart(path.parent.name, path.name, file.tell() == len(data), data)):
                    return False
        return True

    async def finish(self, last_word: str) -> None:
        await self.deliver()
        if await self.send(wire.Notice(last_word)) and self.connection:
            await self.connection.close(wire.FINISHED, "the contest is over")


class _RemoteLink:
    """One copy of the entrant's bot. It lives only as long as the connection on which it was started."""

    def __init__(self, entrant: RemoteEntrant, copy: int) -> None:
        self._entrant, self._copy = entrant, copy
        self._connection: ServerConnection | None = None
        self._start: StartMessage
        self._free_restarts = FREE_RESTARTS

    async def start(self, message: StartMessage) -> Reply:
        self._start, self._connection = message, await self._entrant.wait()
        return vetted(await self._entrant.ask(self._connection, self._copy, encode(message), None), message)

    async def request(self, message: Turn[Any] | HandResult, seconds: float) -> Reply:
        if self._connection is not self._entrant.connection and self._free_restarts:
            self._free_restarts -= 1
            reply = await self.start(self._start)
            if reply.fault:
                return Reply(fault=reply.fault, stalled=True)
        return vetted(await self._entrant.ask(self._connection, self._copy, encode_request(message), seconds), message)

    async def stop(self, *, at_once: bool = False) -> None:
        if self._connection:
            await self._entrant.send(wire.Stop(self._copy, at_once))
