"""The networks that the operator has blocked."""

from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network

from cutcard.errors import BadMessage, quoted
from cutcard_server.network.addresses import parsed

MOST_BLOCKS = 10_000

ADVICE = "the dealer's operator has blocked this address"


def network_of(text: str) -> str:
    """An address or network as it is blocked. An IPv6 host picks its address from a /64, so that is the least."""
    address, slash, bits = text.strip().partition("/")
    found = parsed(address.removeprefix("[").removesuffix("]").partition("%")[0])
    try:
        network = ip_network(f"{found}{slash}{bits}", strict=False)
    except ValueError:
        examples = "203.0.113.7, 203.0.113.0/24 or 2001:db8::/48"
        raise BadMessage(f"{quoted(text, 60)} is no IP address or network, such as {examples}") from None
    if network.network_address != found:
        raise BadMessage(f"{quoted(text, 60)} is not where its network begins; give {found} or {network}")
    if not network.prefixlen:
        raise BadMessage(f"{network} is every address; stop the dealer instead")
    return str(network.supernet(new_prefix=min(64, network.prefixlen)))


class Blocks:
    """A copy of those in the store. A look-up takes one step for each size of network, however many there are."""

    def __init__(self) -> None:
        self.since: dict[str, float] = {}
        self._by_size: dict[tuple[int, int], dict[int, str]] = {}

    def update(self, stored: Mapping[str, float]) -> None:
        for name in self.since.keys() - stored.keys():
            size, number = _key(ip_network(name))
            del self._by_size[size][number]
        for name in stored.keys() - self.since.keys():
            size, number = _key(ip_network(name))
            self._by_size.setdefault(size, {})[number] = name
        self.since = dict(stored)

    def covering(self, client: str) -> str | None:
        """The blocked network that holds this address, or all of this network."""
        address, _, bits = client.partition("/")
        if self.since and (found := parsed(address)):
            own_bits = found.max_prefixlen - int(bits) if bits else 0
            for (version, free_bits), networks in self._by_size.items():
                if (
                    version == found.version
                    and free_bits >= own_bits
                    and (name := networks.get(int(found) >> free_bits))
                ):
                    return name
        return None


def _key(network: IPv4Network | IPv6Network) -> tuple[tuple[int, int], int]:
    free_bits = network.max_prefixlen - network.prefixlen
    return (network.version, free_bits), int(network.network_address) >> free_bits
