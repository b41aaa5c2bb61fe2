"""The proxies that the operator named, and how much of their `X-Forwarded-For` is believed.

A proxy writes the visitor's address at the end of that header. A TCP tunnel passes on whatever the visitor wrote, and
connects from the same address as a proxy would. Two things give it away, and a visitor can cause neither through a real
proxy: a websocket for the public host that has no such header, and the dealer's own probe arriving with nothing added.
"""

import asyncio
import logging
import re
import secrets
import ssl
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from ipaddress import IPv6Address, ip_network
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from cutcard_server.network.addresses import is_loopback, parsed

log = logging.getLogger("cutcard")

MOST_HOPS = 32
"""How many addresses of `X-Forwarded-For` are read, from its end."""

PROBE_S = 10
PROBE_PAUSE_S = 60
"""A probe has so long, and the next may follow so much later."""

LOGGED_UNTRUSTED = 5

_FORWARDING = ("X-Forwarded-For", "Forwarded", "X-Real-IP")
_WITH_PORT = re.compile(r"\[(.*)\](?::[0-9]+)?|([^:]*):[0-9]+")


class Proxies:
    """Calls `doubted` when it comes to believe less. Call `close` at the end."""

    def __init__(self, networks: Iterable[str], public_url: str | None, doubted: Callable[[], None]) -> None:
        self._networks = [ip_network(network.strip(), strict=False) for network in networks]
        self._public_url, self._doubted = public_url, doubted
        self._hops: dict[str, int] = {}
        self._untrusted: set[str] = set()
        self._made_up = str(IPv6Address("2001:db8::") + secrets.randbits(96))
        self._probing: asyncio.Task[None] | None = None

    def __contains__(self, address: str) -> bool:
        found = parsed(address) if self._networks else None
        return found is not None and any(found in network for network in self._networks)

    def hops_believed(self, proxy: str) -> int:
        """How many addresses at the end of its header may have been written by proxies."""
        return self._hops.get(proxy, MOST_HOPS)

    def learn_from_websocket(self, proxy: str, own_address: str, headers: Headers) -> None:
        """Look for the signs of a tunnel. What `forwarded_for` said of this same request still holds afterwards."""
        if "X-Forwarded-For" not in headers:
            if self._is_for_the_public_host(headers, own_address):
                self._believe(proxy, 0)
        elif self._public_url and (self._probing is None or self._probing.done()):
            self._probing = asyncio.create_task(self._probe(self._public_url))

    def forwarded_for(self, proxy: str, headers: Headers) -> tuple[str, int]:
        """Whom a request is for: the nearest forwarded address that is no proxy, and how many hops back that is."""
        for hops, address in enumerate(_nearest_first(headers)[: self.hops_believed(proxy)], 1):
            if address and address not in self:
                return address, hops
        return proxy, 0

    def note_untrusted(self, peer: str, headers: Headers) -> None:
        """Say once for each of a few addresses that it forwards for others. Any visitor can pretend to, so no more."""
        header = next((name for name in _FORWARDING if name in headers), None)
        if header and peer not in self._untrusted and len(self._untrusted) < LOGGED_UNTRUSTED:
            self._untrusted.add(peer)
            log.warning(
                "%s sends %s but is no trusted proxy, so all its visitors share the limits of one address; "
                "if it is your own proxy, name it in --trust-proxy",
                peer,
                header,
            )

    def look_for_the_probe(self, proxy: str, headers: Headers) -> None:
        """What follows the made-up address is all that proxies write. One that drops that address is safe as it is."""
        if self._made_up in (addresses := _nearest_first(headers)):
            self._believe(proxy, addresses.index(self._made_up))

    def close(self) -> None:
        if self._probing:
            self._probing.cancel()

    def _is_for_the_public_host(self, headers: Headers, own_address: str) -> bool:
        """If not, it may be from a program on the proxy's machine, which connects straight to the dealer."""
        host = ",".join(headers.get_all("Host")).lower()
        if self._public_url:
            return host == urlsplit(self._public_url).netloc
        name = _without_port(host)
        return ("." in name or ":" in name) and name not in (own_address, "0.0.0.0", "::") and not is_loopback(name)

    def _believe(self, proxy: str, hops: int) -> None:
        if hops < self.hops_believed(proxy):
            self._hops[proxy] = hops
            if not hops:
                log.warning(
                    "%s does not set X-Forwarded-For, so it is a TCP tunnel or a proxy that is not set up for that; "
                    "its visitors count as one address until the dealer restarts",
                    proxy,
                )
            self._doubted()

    async def _probe(self, public_url: str) -> None:
        """Ask for a page as a visitor would who forges an address. Only the request's arrival here counts."""
        url, tls = urlsplit(public_url), None
        if url.scheme == "https":  # The request holds no secret, and a self-signed certificate must not stop it.
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        request = f"GET /healthz HTTP/1.1\r\nHost: {url.netloc}\r\nX-Forwarded-For: {self._made_up}\r\n\r\n"
        with suppress(OSError):  # Some networks cannot reach their own public address.
            async with asyncio.timeout(PROBE_S):
                reader, writer = await asyncio.open_connection(url.hostname, url.port or (443 if tls else 80), ssl=tls)
                with closing(writer):
                    writer.write(request.encode())
                    await reader.read(1)
        await asyncio.sleep(PROBE_PAUSE_S)


def _nearest_first(headers: Headers) -> list[str]:
    hops = ",".join(headers.get_all("X-Forwarded-For")).rsplit(",", MOST_HOPS)
    return [_without_port(hop.strip()) for hop in reversed(hops)]


def _without_port(hop: str) -> str:
    """Some proxies write `192.0.2.1:4711`, `[2001:db8::1]:4711` or `[2001:db8::1]`."""
    found = _WITH_PORT.fullmatch(hop)
    return (found[1] or found[2] or "") if found else hop
