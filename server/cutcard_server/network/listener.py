"""A listening port that keeps accepting connections, on Windows too."""

import asyncio
import errno
import logging
import select
import socket
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cutcard.system.errors import socket_error_text

BACKLOG = 4096
"""Connections that may wait to be accepted, as they all do at once after a restart."""

ACCEPTS_AT_ONCE = 100
"""After this many, the event loop does its other work."""

SELECT_S = 0.1
"""The longest that `close` waits for the thread."""

RETRY_S = 1
"""The pause when the system has no room for another connection."""

_NO_ROOM = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)

log = logging.getLogger("cutcard")


async def bind(protocol: Callable[[], asyncio.BaseProtocol], host: str, port: int) -> "Listener":
    """Take the port. Connections are accepted after `start_serving`."""
    loop = asyncio.get_running_loop()
    server = await loop.create_server(protocol, host, port, backlog=BACKLOG, start_serving=False)
    return SelectingListener(server, protocol) if _loses_its_listener(loop) else server


def listening_failure(error: OSError | UnicodeError) -> str:
    """Why `bind` raised this error."""
    return "there is no such host" if isinstance(error, socket.gaierror | UnicodeError) else socket_error_text(error)


def _loses_its_listener(loop: asyncio.AbstractEventLoop) -> bool:
    return sys.platform == "win32" and isinstance(loop, asyncio.ProactorEventLoop)


class SelectingListener:
    """Takes over a server's sockets, and accepts their connections itself.

    Windows' default event loop closes a listening socket for good when a connection is reset while being accepted
    (CPython issue 93821). Its other loop is limited to 512 sockets. So a thread waits for connections with `select`,
    and the default loop is given each one after it has been accepted.
    """

    def __init__(self, server: asyncio.Server, protocol: Callable[[], asyncio.BaseProtocol]) -> None:
        self.sockets = [socket.fromfd(each.fileno(), each.family, each.type) for each in server.sockets]
        server.close()
        self._protocol = protocol
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "cutcard-listener")
        self._tasks: set[asyncio.Task[None]] = set()

    async def start_serving(self) -> None:
        for listening in self.sockets:
            listening.setblocking(False)
            listening.listen(BACKLOG)
        self._start(self._accept_forever())

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._thread.shutdown()  # Windows forbids closing a socket that another thread is using.
        for listening in self.sockets:
            listening.close()

    async def wait_closed(self) -> None:
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _accept_forever(self) -> None:
        while True:
            try:
                for listening in await self._loop.run_in_executor(self._thread, self._wait_for_connections):
                    self._accept_waiting(listening)
            except OSError as error:
                log.warning("cannot accept a connection: %s", socket_error_text(error))
                await asyncio.sleep(RETRY_S)

    def _wait_for_connections(self) -> list[socket.socket]:
        return select.select(self.sockets, [], [], SELECT_S)[0]

    def _accept_waiting(self, listening: socket.socket) -> None:
        for _ in range(ACCEPTS_AT_ONCE):
            try:
                self._start(self._hand_over(listening.accept()[0]))
            except BlockingIOError:
                return
            except OSError as error:  # Any other error concerns only the one connection.
                if error.errno in _NO_ROOM:
                    raise

    async def _hand_over(self, connection: socket.socket) -> None:
        try:
            await self._loop.connect_accepted_socket(self._protocol, connection)
        except OSError:  # The peer has already gone.
            connection.close()


Listener = asyncio.Server | SelectingListener
