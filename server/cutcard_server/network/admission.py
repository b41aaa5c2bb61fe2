"""Who may connect: the limits on connections, and browsers' origins."""

from collections.abc import Iterable
from http import HTTPStatus
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from cutcard.limits import Limits
from cutcard_server.network.proxies import Proxies
from cutcard_server.quota.input_budget import InputBudget


class ConnectionRejected(Exception):
    """The connection gets this HTTP answer and no more."""

    def __init__(self, status: HTTPStatus, text: str) -> None:
        self.status = status
        self.text = text


def client_of(address: str) -> str:
    """What the limits count as one client: an IPv4 address, or the /64 network that an IPv6 host picks from."""
    try:
        found = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(found, IPv6Address):
        return str(found.ipv4_mapped or ip_network((int(found), 64), strict=False))
    return str(found)


class Admission:
    """Counts connections in and out."""

    def __init__(self, limits: Limits, origins: Iterable[str], proxies: Proxies) -> None:
        self._limits = limits
        self._origins = {origin.strip().rstrip("/").lower() for origin in origins}
        self.proxies = proxies
        self._by_client: dict[str, InputBudget] = {}
        self.from_proxies = InputBudget()
        """Shared by a trusted proxy's connections until each has said whom it is for."""
        self.refused = InputBudget()

    def check_room(self, connections: int) -> None:
        if connections > self._limits.connections:
            text = f"the limit connections is {self._limits.connections}; try again later"
            raise ConnectionRejected(HTTPStatus.SERVICE_UNAVAILABLE, text)

    def enter(self, client: str) -> InputBudget:
        """Count a connection from this client. Call `leave` when it ends."""
        most = self._limits.connections_per_address
        budget = self._by_client.get(client) or self._by_client.setdefault(client, InputBudget())
        if budget.connections >= most:
            raise ConnectionRejected(
                HTTPStatus.TOO_MANY_REQUESTS, f"the limit connections_per_address is {most}; close some"
            )
        budget.connections += 1
        return budget

    def leave(self, client: str) -> None:
        self._by_client[client].connections -= 1
        if not self._by_client[client].connections:
            del self._by_client[client]

    def check_origin(self, headers: Headers) -> None:
        """Let in programs, which send no origin, the dealer's own pages, and the origins that the operator named."""
        for origin in (value.lower() for value in headers.get_all("Origin")):
            if origin not in self._origins and "*" not in self._origins and not _is_own(origin, headers):
                text = "pages from this origin may not connect; the operator can allow them with --origin"
                raise ConnectionRejected(HTTPStatus.FORBIDDEN, text)


def _is_own(origin: str, headers: Headers) -> bool:
    try:
        host = urlsplit(origin).netloc
    except ValueError:
        return False
    return bool(host) and [host] == [value.lower() for value in headers.get_all("Host")]
