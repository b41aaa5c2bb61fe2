"""Table codes, server addresses and invite links, as people paste and type them."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from cutcard.errors import quoted

DEFAULT_SERVER = "ws://127.0.0.1:8765"
CODE_LENGTH = 8
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # Leaves out 0, O, 1, I, L and U, which are easily misread.

_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}
_OPENING, _CLOSING = "<([\"'\u2018\u201c", ">)]\"'\u2019\u201d.,;!?*"
"""What a sentence puts before and after a link."""


class Link(NamedTuple):
    """A dealer's websocket address, optionally with a table's code and a token for a place at that table."""

    server: str
    table: str | None = None
    token: str | None = None

    def __str__(self) -> str:
        if self.table is None:
            return self.server
        invite = f"http{self.server.removeprefix('ws')}/t/{self.table}"
        if not self.token:
            return invite
        # A full stop at the end of a link is taken for the sentence's.
        return f"{invite}#{quote(self.token, safe='').replace('.', '%2E')}"


def has_the_form_of_a_code(code: str) -> bool:
    return len(code) == CODE_LENGTH and code.isascii() and code.isalnum()


def table_code(text: str) -> str:
    """A code as the dealer writes it, however it was typed.

    >>> table_code(" k7qm-2xwd ")
    'K7QM2XWD'
    """
    return re.sub(r"[\s-]", "", text).upper()


def parse_server(text: str) -> Link:
    """Read a server's address or an invite link.

    >>> parse_server("https://cards.example/t/k7qm2xwd#secret")
    Link(server='wss://cards.example', table='K7QM2XWD', token='secret')
    >>> parse_server("localhost:8765")
    Link(server='ws://localhost:8765', table=None, token=None)
    """
    text = _without_punctuation(text)
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        valid = parts.scheme in _SCHEMES and parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not parts.netloc.isprintable() or " " in parts.netloc:
        shown = quoted(text.partition("#")[0], 80)
        raise ValueError(f"{shown} is no address or invite link; one looks like http://HOST:8765/t/CODE")
    prefix, marker, code = parts.path.rstrip("/" + _CLOSING).rpartition("/t/")
    server = f"{_SCHEMES[parts.scheme]}://{parts.netloc}{prefix if marker else parts.path.rstrip('/')}"
    if not marker:
        return Link(server)
    return Link(server, table_code(_without_punctuation(unquote(code).partition("&")[0])), _token(parts.fragment))


def parse_link(text: str, server: str = DEFAULT_SERVER) -> Link:
    """Read an invite link, a server's address, or the bare code of a table on `server`.

    >>> parse_link("k7qm2xwd")
    Link(server='ws://127.0.0.1:8765', table='K7QM2XWD', token=None)
    """
    code, _, token = _without_punctuation(text).partition("#")
    if re.fullmatch(r"[\w\s-]+", code) and code != "localhost":
        return Link(parse_server(server).server, table_code(code), _token(token))
    return parse_server(text)


def _without_punctuation(text: str) -> str:
    """Brackets stay if they are those of an IPv6 address."""
    text = text.strip()
    address = re.search(r"\[[\da-fA-F]*:[\w:.%]*\]", text)
    if address is None:
        return text.lstrip(_OPENING).rstrip(_CLOSING)
    return text[: address.start()].lstrip(_OPENING) + address[0] + text[address.end() :].rstrip(_CLOSING)


def _token(fragment: str) -> str | None:
    """Some apps add their tracking query at the very end, after the token."""
    return unquote(re.split("[?&]", fragment)[0]) or None
