"""The contest's own server: the live standings for anyone, and a websocket for each entrant that has a key."""

import logging
import ssl
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from http import HTTPStatus
from time import monotonic

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response
from websockets.typing import Subprotocol

from cutcard.errors import CutcardError
from cutcard_server.network.addresses import origin, origins_for_friends
from cutcard_server.network.http_routes import bears
from cutcard_server.network.listener import listening_failure
from cutcard_tools.arena.contest import wire
from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.shared_port import LOOPBACK, shared_port
from cutcard_tools.arena.contest.tls import contest_context

PAGE_KEPT_S = 0.5
"""However many watch, the page is made no more often than this."""

_log = logging.Logger("contest", logging.CRITICAL)  # The library logs every request that is not a websocket's.


@asynccontextmanager
async def site(
    host: str, port: int, remote: Mapping[str, RemoteEntrant], page: Callable[[], str], *, behind_tls: bool = False
) -> AsyncIterator[str]:
    """Yields the address at which others reach it. Entrants must use TLS, unless a tunnel in front has done so."""
    kept, kept_until = "", 0.0

    def entrant_of(request: Request) -> RemoteEntrant | None:
        return next((each for each in remote.values() if bears(each.key, request.headers)), None)

    def route(connection: ServerConnection, request: Request) -> Response | None:
        nonlocal kept, kept_until
        if (path := request.path.partition("?")[0]) == wire.PATH:
            if not (behind_tls or connection.transport.get_extra_info("ssl_object")):
                return connection.respond(HTTPStatus.UPGRADE_REQUIRED, "entrants must use TLS\n")
            return (
                None if entrant_of(request) else connection.respond(HTTPStatus.FORBIDDEN, "no entrant has this key\n")
            )
        if path != "/":
            return connection.respond(HTTPStatus.NOT_FOUND, "there is only the page at /\n")
        if monotonic() >= kept_until:
            kept = page()
            kept_until = monotonic() + PAGE_KEPT_S
        response = connection.respond(HTTPStatus.OK, kept)
        del response.headers["Content-Type"]
        response.headers.update({"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store"})
        return response

    async def handle(connection: ServerConnection) -> None:
        if connection.request and (entrant := entrant_of(connection.request)):
            await entrant.serve(connection)

    async def on_loopback(tls: ssl.SSLContext | None) -> int:
        server = serve(
            handle,
            LOOPBACK,
            0,
            ssl=tls,
            process_request=route,
            subprotocols=[Subprotocol(wire.SUBPROTOCOL)],
            compression=None,
            max_size=wire.ANSWER_BYTES,
            open_timeout=5,
            close_timeout=2,
            logger=_log,
        )
        return int((await stack.enter_async_context(server)).sockets[0].getsockname()[1])

    async with AsyncExitStack() as stack:
        plain = await on_loopback(None)
        tls = await on_loopback(contest_context(each.key for each in remote.values())) if remote else plain
        try:
            listener = await stack.enter_async_context(shared_port(host, port, plain=plain, tls=tls))
        except (OSError, UnicodeError) as error:
            cause = f"cannot listen on {host} port {port}: {listening_failure(error)}"
            raise CutcardError(f"{cause}; choose another --host or --port") from None
        bound = [socket.getsockname()[:2] for socket in listener.sockets]
        yield next(iter(origins_for_friends(bound, tls=False)), origin(host, bound[0][1], tls=False))
