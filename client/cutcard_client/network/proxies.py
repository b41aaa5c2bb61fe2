"""Chooses the proxy for an address from the environment."""

from ipaddress import ip_address

from websockets.exceptions import InvalidProxy
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri

from cutcard.errors import quoted


def proxy_for(url: str) -> str | None:
    """Return the proxy that the environment names for `url`, if any. Raises `ValueError` if it is malformed."""
    uri = parse_uri(url)
    # websockets would send even a loopback address through the proxy.
    if _is_loopback(uri.host) or not (proxy := get_proxy(uri)):
        return None
    if "://" not in proxy:  # curl and pip also assume http.
        proxy = f"http://{proxy}"
    try:
        parse_proxy(proxy)
    # These errors are not passed on, because their messages can contain the password.
    except (InvalidProxy, ValueError):
        raise ValueError(
            f"the environment's proxy {without_password(proxy)} is not of the form "
            "http://[USER:PASSWORD@]HOST:PORT (or https, socks4, socks4a, socks5, socks5h)"
        ) from None
    return proxy


def without_password(proxy: str) -> str:
    scheme, _, rest = proxy.partition("://")
    return quoted(f"{scheme}://{rest.rpartition('@')[2]}", 100)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"
