"""Who may connect: the limits on connections, browsers' origins, and the operator's blocks."""

from collections.abc import Iterable
from http import HTTPStatus
from ipaddress import IPv6Address, ip_network
from urllib.parse import urlsplit

from websockets.datastructures import Headers
from websockets.http11 import Response

from cutcard.limits import Limits
from cutcard_server.network import blocks
from cutcard_server.network.addresses import parsed
from cutcard_server.network.http_routes import text
from cutcard_server.network.proxies import Proxies
from cutcard_server.quota.input_budget import InputBudget


def client_of(address: str) -> str:
    """What the limits count as one client: an IPv4 address, or the /64 network that an IPv6 host picks from."""
    found = parsed(address)
    return str(ip_network((int(found), 64), strict=False) if isinstance(found, IPv6Address) else found or "unknown")


class Admission:
    """Counts connections in and out. A check returns the response that refuses, or None."""

    def __init__(self, limits: Limits, origins: Iterable[str], proxies: Proxies) -> None:
        self._limits = limits
        self._origins = {origin.strip().rstrip("/").lower() for origin in origins}
        self.proxies, self.blocks = proxies, blocks.Blocks()
        self._by_client: dict[str, InputBudget] = {}
        self.from_proxies = InputBudget()
        """Shared by a trusted proxy's connections until each has said whom it is for."""
        self.refused = InputBudget()

    def check_room(self, connections: int) -> Response | None:
        if connections > (most := self._limits.connections):
            return text(HTTPStatus.SERVICE_UNAVAILABLE, f"the limit connections is {most}; try again later")
        return None

    def check_blocks(self, address: str) -> Response | None:
        return text(HTTPStatus.FORBIDDEN, blocks.ADVICE) if self.blocks.covering(address) else None

    def enter(self, client: str) -> InputBudget | Response:
        """Count a connection from this client, or refuse it. Call `leave` when one that was counted ends."""
        budget = self._by_client.get(client) or self._by_client.setdefault(client, InputBudget())
        if budget.connections >= (most := self._limits.connections_per_address):
            return text(HTTPStatus.TOO_MANY_REQUESTS, f"the limit connections_per_address is {most}; close some")
        budget.connections += 1
        return budget

    def leave(self, client: str) -> None:
        self._by_client[client].connections -= 1
        if not self._by_client[client].connections:
            del self._by_client[client]

    def check_origin(self, headers: Headers) -> Response | None:
        """Let in programs, which send no origin, the dealer's own pages, and the origins that the operator named."""
        for origin in (value.lower() for value in headers.get_all("Origin")):
            if origin not in self._origins and "*" not in self._origins and not _is_own(origin, headers):
                advice = "pages from this origin may not connect; the operator can allow them with --origin"
                return text(HTTPStatus.FORBIDDEN, advice)
        return None


def _is_own(origin: str, headers: Headers) -> bool:
    try:
        host = urlsplit(origin).netloc
    except ValueError:
        return False
    return bool(host) and [host] == [value.lower() for value in headers.get_all("Host")]
