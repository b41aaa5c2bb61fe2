"""Where a subcommand is to connect, from its LINK, `--server` and `--token`; and who can reach a server, and how."""

from typing import Annotated
from urllib.parse import urlsplit

from typer import Option

from cutcard.links import Link, parse_link, parse_server
from cutcard_tools.output.messages import fail

Server = Annotated[
    str, Option(envvar="CUTCARD_SERVER", metavar="ADDRESS", help="The dealer, unless LINK names its own.")
]

THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def locate(link: str | None, server: str, token: str | None) -> Link:
    try:
        found = parse_server(server) if link is None else parse_link(link, server)
    except ValueError as error:
        fail(error, 2)
    if token is not None and not token.strip():
        fail("--token is empty", 2)
    found = found._replace(token=token.strip() if token else found.token)
    if not f"{found.table}{found.token}".isprintable():
        fail("the code or the token holds characters that none has; copy it again", 2)
    return found


def is_loopback_host(host: str) -> bool:
    """Whether only this machine can reach a server that listens on `host`."""
    from cutcard_server.network.addresses import is_loopback  # Commands that only connect do not load the server.

    return host == "localhost" or is_loopback(host)


def checked_public_url(url: str | None) -> str | None:
    from cutcard_server.network.addresses import public_origin

    try:
        return None if url is None else public_origin(url)
    except ValueError as error:
        fail(f"--public-url: {error}", 2)


def unreachable(error: Exception, link: Link) -> str:
    """Describe the error, and suggest `cutcard serve` if the dealer should be on this machine."""
    if urlsplit(link.server).hostname in THIS_MACHINE and "refused" in str(error).lower():
        return f"{error}; start one with `cutcard serve`"
    return str(error)
