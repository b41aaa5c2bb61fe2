"""Where a dealer can be reached, as its machine's interfaces and routing table tell. Nothing is sent to find out."""

import ctypes
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr

from cutcard.errors import quoted

# An adapter's `nice_name` is its name on Linux and macOS, and its description on Windows.
_VPN = re.compile(r"^(tap|tun|utun|wg|zt)|nordlynx|tailscale|tunnel|vpn|wintun|wireguard|zerotier", re.IGNORECASE)
_VIRTUAL = re.compile(r"^(br-|bridge|cni|docker|lxc|lxd|podman|vbox|veth|virbr|vmnet)|virtual|vmware", re.IGNORECASE)

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_.-]{1,253}")

COMMAND_S = 2


def parsed(address: str) -> IPv4Address | IPv6Address | None:
    """None if it is no IP address. An IPv4 address that is written as IPv6 is given as IPv4."""
    try:
        found = ip_address(address)
    except ValueError:
        return None
    return (isinstance(found, IPv6Address) and found.ipv4_mapped) or found


def is_loopback(address: str) -> bool:
    return (found := parsed(address)) is not None and found.is_loopback


def origin(address: str, port: int, *, tls: bool) -> str:
    return f"http{'s' * tls}://{f'[{address}]' if ':' in address else address}:{port}"


def public_origin(url: str) -> str:
    """A public address as a browser writes it in `Origin`. Raises `ValueError`.

    >>> public_origin(" HTTPS://Cards.Example:443/ ")
    'https://cards.example'
    """
    try:
        parts = urlsplit(url.strip().strip("<>\"'"))
        host, port = _as_a_browser_writes(parts.hostname or ""), parts.port
        if parts.scheme not in _DEFAULT_PORTS or port == 0 or "@" in parts.netloc:
            raise ValueError
    except ValueError:
        hint = "" if "://" in url else "; add https:// in front, or http:// if it has no TLS"
        raise ValueError(
            f"{quoted(url, 80)} is no address like https://cards.example or http://192.168.1.7:8765{hint}"
        ) from None
    found = f"{parts.scheme}://{host}" + ("" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError(f"the dealer must be at the root of its host name, so give only {found}")
    return found


def _as_a_browser_writes(host: str) -> str:
    if ":" in host:
        return f"[{IPv6Address(host)}]"
    if not _HOST_NAME.fullmatch(host := host.encode("idna").decode()):
        raise ValueError
    return host


def origins_for_friends(bound: Iterable[tuple[str, int]], *, tls: bool) -> list[str]:
    """The origins at which other machines reach sockets bound to these addresses and ports, the likeliest first."""
    found = []
    for host, port in bound:
        listening = ip_address(host)
        for address in _of_this_machine() if listening.is_unspecified else [listening]:
            # A link-local address needs an interface's name beside it, which no browser takes.
            if address.version == listening.version and not (address.is_loopback or address.is_link_local):
                found.append((address, port))
    found.sort(key=lambda each: each[0].version)
    return list(dict.fromkeys(origin(str(address), port, tls=tls) for address, port in found))


def _of_this_machine() -> Iterator[IPv4Address | IPv6Address]:
    try:
        adapters = ifaddr.get_adapters()
    except OSError:  # Some sandboxes hide the interfaces, and the dealer works without them.
        return
    default = default_interface()
    for adapter in sorted(adapters, key=lambda adapter: _rank(adapter, default)):
        for each in adapter.ips:
            yield ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])


def _rank(adapter: ifaddr.Adapter, default: str | int | None) -> int:
    """The lower it is, the likelier that a friend's phone is on this adapter's network."""
    if _VPN.search(adapter.nice_name):  # A VPN often takes the default route, but the friends are not on it.
        return 2
    if default is not None and default in (adapter.name, adapter.index):
        return 0
    return 3 if _VIRTUAL.search(adapter.nice_name) else 1


def default_interface() -> str | int | None:
    """The interface's name, or on Windows its index. None if there is no default route, or it cannot be read."""
    try:
        if sys.platform == "win32":
            index = ctypes.c_ulong()
            failure = ctypes.windll.iphlpapi.GetBestInterface(0, ctypes.byref(index))
            return None if failure else index.value
        if sys.platform == "linux":
            return from_linux_table(Path("/proc/net/route").read_text(errors="replace"))
        command = ["/sbin/route", "-n", "get", "default"]  # macOS and the BSDs.
        answer = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=COMMAND_S)
        return from_bsd_answer(answer.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def from_linux_table(table: str) -> str | None:
    """Of several default routes, such as a cable's and the Wi-Fi's, the one with the lowest metric is used."""
    defaults = []
    for line in table.splitlines()[1:]:
        name, destination, _gateway, _flags, _references, _uses, metric, mask, *_ = line.split()
        if destination == mask == "00000000":
            defaults.append((int(metric), name))
    return min(defaults)[1] if defaults else None


def from_bsd_answer(answer: str) -> str | None:
    found = re.search(r"^\s*interface: (\S+)", answer, re.MULTILINE)
    return found[1] if found else None
