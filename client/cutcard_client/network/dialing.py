"""Opens the websocket, through the environment's proxy if it names one, and notices when it has died."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from ssl import SSLCertVerificationError, SSLContext, SSLError
from typing import Protocol

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidMessage, InvalidProxy, InvalidStatus, WebSocketException
from websockets.proxy import get_proxy, parse_proxy
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from cutcard.codecs import Codec
from cutcard.errors import quoted
from cutcard_client.errors import Unreachable

OPEN_S = 10
PING_S = 10
SILENT_PINGS = 4
"""A connection is dead once nothing at all has arrived during this many pings."""
FRAME_BYTES = 16 * 1024 * 1024


class Socket(Protocol):
    """The part of a websockets connection that the client uses."""

    async def send(self, message: bytes, *, text: bool) -> None: ...
    async def recv(self, decode: bool) -> str | bytes: ...
    async def close(self) -> None: ...


Dial = Callable[[], Awaitable[Socket]]


class _Connection(ClientConnection):
    """Takes any bytes as a sign of life. A pong alone would not do: its ping can wait behind held-back commands."""

    _silent_pings = 0
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._timer = self.loop.call_later(PING_S, self._check_silence)

    def data_received(self, data: bytes) -> None:
        self._silent_pings = 0
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _check_silence(self) -> None:
        self._silent_pings += 1
        if self._silent_pings > SILENT_PINGS:
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(PING_S, self._check_silence)


async def dial(url: str, codec: Codec, ssl: SSLContext | None = None) -> Socket:
    """Connect, or raise `Unreachable` with the cause in one line."""
    route = ""
    try:
        if proxy := _proxy_for(url):
            route = f" through the proxy {_without_password(proxy)}"
        return await connect(
            url,
            subprotocols=[Subprotocol(codec.subprotocol)],
            compression=None,
            max_size=FRAME_BYTES,
            open_timeout=OPEN_S,
            close_timeout=1,
            ping_interval=PING_S,
            ping_timeout=None,
            create_connection=_Connection,
            proxy=proxy,
            **({"ssl": ssl} if ssl else {}),  # type: ignore[arg-type]
        )
    except ImportError:
        cause = "a SOCKS proxy needs the package python-socks[asyncio]; to bypass it, name the dealer in no_proxy"
    except InvalidStatus as error:
        said = bytes(error.response.body or b"").decode(errors="replace").strip()
        cause = f"it answered HTTP {error.response.status_code} {quoted(said, 100)}"
    except TimeoutError:
        cause = f"no answer in {OPEN_S} s"
    except SSLCertVerificationError as error:
        cause = f"its certificate is not trusted ({error.verify_message}); SSL_CERT_FILE can name one to trust"
    except OSError as error:
        known = error.errno and error.errno > 0 and not isinstance(error, SSLError)
        cause = os.strerror(error.errno or 0) if known else str(error) or type(error).__name__
    except (WebSocketException, EOFError, ValueError) as error:
        plain = isinstance(error, InvalidMessage) and url.startswith("ws:")
        cause = f"{error}; if it uses TLS, begin its address with https://" if plain else str(error)
    raise Unreachable(f"cannot reach a dealer at {url}{route}: {cause}")


def _proxy_for(url: str) -> str | None:
    """The proxy that the environment names. Raises `ValueError` if it is no proxy's address."""
    uri = parse_uri(url)
    # websockets would send even a loopback address through the proxy.
    if _is_loopback(uri.host) or not (proxy := get_proxy(uri)):
        return None
    if "://" not in proxy:  # As curl and pip read it.
        proxy = f"http://{proxy}"
    try:
        parse_proxy(proxy)
    except (InvalidProxy, ValueError):  # Their messages can hold the password.
        raise ValueError(
            f"the environment's proxy {_without_password(proxy)} is not of the form "
            "http://[USER:PASSWORD@]HOST:PORT (or https, socks4, socks4a, socks5, socks5h)"
        ) from None
    return proxy


def _without_password(proxy: str) -> str:
    scheme, _, rest = proxy.partition("://")
    return quoted(f"{scheme}://{rest.rpartition('@')[2]}", 100)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"
