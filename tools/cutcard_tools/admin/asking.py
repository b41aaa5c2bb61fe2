"""Sends one request to a dealer's `/admin/`, and turns each way in which that can fail into a one-line message."""

from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import msgspec

from cutcard.admin import PATH, READS, Answer, Request
from cutcard.errors import CutcardError, quoted
from cutcard.system.errors import socket_error_text
from cutcard_tools.admin import key as admin_key

CONNECT_S = 10
ANSWER_S = 60
ANSWER_BYTES = 64 * 2**20


def ask(server: str, data: Path | None, request: Request) -> Answer:
    """`server` is a websocket's address. No proxy is used, as it would be handed the key. Raises `CutcardError`."""
    url, key = urlsplit(server), admin_key.given()
    kind = HTTPSConnection if url.scheme == "wss" else HTTPConnection
    where, is_read = f"http{server.removeprefix('ws')}", request.action in READS
    query = urlencode({"target": request.target, "limit": request.limit}, errors="replace")
    with closing(kind(url.hostname or "", url.port or kind.default_port, timeout=CONNECT_S)) as connection:
        try:
            connection.connect()
        except OSError as error:
            raise CutcardError(f"cannot reach a dealer at {where}: {socket_error_text(error)}; see --server") from None
        source = admin_key.VARIABLE if key else admin_key.path_in(data)
        headers = {"Authorization": f"Bearer {key or _own_key(connection, admin_key.path_in(data), where)}"}
        try:
            connection.sock.settimeout(ANSWER_S)
            connection.request("GET" if is_read else "POST", f"{PATH}{request.action}?{query}", headers=headers)
            with connection.getresponse() as response:
                status, body = response.status, response.read(ANSWER_BYTES)
        except (OSError, HTTPException) as error:
            plain = "; if it uses TLS, begin its address with https://" if url.scheme == "ws" else ""
            cause = f" in {ANSWER_S} s" if isinstance(error, TimeoutError) else plain
            unknown = "" if is_read else ". It may have done what you asked"
            raise CutcardError(f"the dealer at {where} did not answer{cause}{unknown}") from None
    if status == HTTPStatus.UNAUTHORIZED:
        advice = f"give the dealer's own in {admin_key.VARIABLE}, or its folder in --data"
        raise CutcardError(f"the dealer at {where} does not take the key in {source}; {advice}")
    return _read(status, body, where)


def _own_key(connection: HTTPConnection, path: Path, where: str) -> str:
    """The key of this user's dealer is not for another machine, such as a friend's that CUTCARD_SERVER names."""
    peer = connection.sock.getpeername()[0]
    if not (ip_address(peer).is_loopback or peer == connection.sock.getsockname()[0]):
        raise CutcardError(f"{where} is on another machine; give its key in {admin_key.VARIABLE}")
    try:
        return admin_key.read(path)
    except OSError as error:
        advice = f"run this as the dealer's user with its --data, or give its key in {admin_key.VARIABLE}"
        raise CutcardError(f"cannot read the admin key in {path}: {error.strerror}; {advice}") from None


def _read(status: int, body: bytes, where: str) -> Answer:
    with suppress(msgspec.DecodeError):
        answer = msgspec.json.decode(body, type=Answer)
        if answer.error:
            raise CutcardError(answer.error)
        if status == HTTPStatus.OK:
            return answer
    said = quoted(body.decode(errors="replace").strip(), 60)
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        raise CutcardError(f"the dealer at {where} is too full or is away: it answered HTTP {status} {said}; try again")
    raise CutcardError(f"no dealer with `admin` is at {where}: it answered HTTP {status} {said}")
