"""What `cutcard serve` tells people about which link to open."""

from cutcard_server import Server
from cutcard_server.network import addresses
from cutcard_tools.address import is_loopback_host

SHOWN_ORIGINS = 4

_LOOPBACK_FOR = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def directions(host: str, server: Server, public_url: str | None, trusts_a_proxy: bool) -> str:
    """This goes to standard error, since programs read standard output."""
    port, tls = int(server.url.rpartition(":")[2]), server.url.startswith("wss:")
    own = addresses.origin(_LOOPBACK_FOR.get(host, host), port, tls=tls)
    if public_url:
        lines = [f"To play, open {public_url}", f"On this machine {own} works too, and gives the same invite links."]
        if public_url.startswith("https:") and not tls and not trusts_a_proxy:
            lines.append(
                "Behind a tunnel on this machine, add --trust-proxy 127.0.0.1, or its guests count as one client."
            )
        elif is_loopback_host(host) and not trusts_a_proxy:
            lines.append("Unless a tunnel or a proxy on this machine leads to the dealer, add --host 0.0.0.0")
        return _paragraph(lines)
    lines = [f"To play, open {own}"]
    if server.origins:
        first, *others = server.origins[:SHOWN_ORIGINS]
        lines.append(f"Friends on this network open {first}")
        if others:
            lines.append(f"If they cannot reach it, choose another with --public-url: {' or '.join(others)}")
    elif host in _LOOPBACK_FOR:
        lines.append("This machine seems to be on no network, so friends cannot reach it yet.")
    else:
        lines.append("Only this machine can reach it. To let friends on your network in, add --host 0.0.0.0")
    return _paragraph(lines)


def _paragraph(lines: list[str]) -> str:
    return "\n".join(["", *lines, ""])
