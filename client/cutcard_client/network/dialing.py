"""Opens the websocket, and turns each way in which that can fail into a one-line message."""

from ssl import SSLContext

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidMessage, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from cutcard.codecs import Codec
from cutcard.errors import quoted
from cutcard.system.errors import socket_error_text
from cutcard_client.errors import Unreachable
from cutcard_client.network import keepalive
from cutcard_client.network.proxies import proxy_for, without_password
from cutcard_client.protocol.channel import OPEN_S, Socket

FRAME_BYTES = 16 * 1024 * 1024
GATEWAY_ERRORS = (502, 504)


async def dial(url: str, codec: Codec, ssl: SSLContext | None = None) -> Socket:
    """Connect, or raise `Unreachable` with the cause in one line."""
    route = ""
    try:
        if proxy := proxy_for(url):
            route = f" through the proxy {without_password(proxy)}"
        return await connect(
            url,
            subprotocols=[Subprotocol(codec.subprotocol)],
            compression=None,
            max_size=FRAME_BYTES,
            open_timeout=OPEN_S,
            close_timeout=1,
            ping_interval=keepalive.PING_S,
            ping_timeout=None,
            create_connection=keepalive.KeepaliveConnection,
            proxy=proxy,
            **({"ssl": ssl} if ssl else {}),  # type: ignore[arg-type]
        )
    except ImportError:
        cause = "a SOCKS proxy needs the package python-socks[asyncio]; to bypass it, name the dealer in no_proxy"
    except InvalidStatus as error:
        status, said = error.response.status_code, bytes(error.response.body or b"").decode(errors="replace").strip()
        cause = f"it answered HTTP {status} {quoted(said, 100)}" if said else f"it answered HTTP {status}"
        if status in GATEWAY_ERRORS:
            cause += "; a proxy or tunnel is there, but the dealer behind it is probably not running"
    except TimeoutError:
        cause = f"no answer in {OPEN_S} s"
    except OSError as error:
        cause = socket_error_text(error)
    except (WebSocketException, EOFError, ValueError) as error:
        plain = isinstance(error, InvalidMessage) and url.startswith("ws:")
        cause = f"{error}; if it uses TLS, begin its address with https://" if plain else str(error)
    raise Unreachable(f"cannot reach a dealer at {url}{route}: {cause}")
