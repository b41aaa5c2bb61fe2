"""An operator's request over HTTP: who may make it, how it is written, and the status of its answer."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from time import monotonic
from urllib.parse import parse_qsl

import msgspec
from websockets.http11 import Request, Response

from cutcard import admin
from cutcard.errors import BadMessage, CutcardError, LimitReached, NoSuchTable
from cutcard_server.network.http_routes import bears, text
from cutcard_server.quota.rate_limit import TokenBucket

log = logging.getLogger("cutcard.admin")

WRONG_KEY_LINES_PER_MIN = 5

_STATUSES: dict[type[CutcardError], HTTPStatus] = {
    BadMessage: HTTPStatus.BAD_REQUEST,
    NoSuchTable: HTTPStatus.NOT_FOUND,
    LimitReached: HTTPStatus.CONFLICT,
}


class AdminRoute:
    """No address is let in without the key, since through a tunnel every visitor comes from this machine."""

    def __init__(self, key: str | None, answer: Callable[[admin.Request, str], Awaitable[admin.Answer]]) -> None:
        self._key, self._answer = key, answer
        self._wrong_key_lines = TokenBucket(WRONG_KEY_LINES_PER_MIN / 60, WRONG_KEY_LINES_PER_MIN, monotonic())

    def check_key(self, request: Request, asker: str) -> Response | None:
        if self._key and bears(self._key, request.headers):
            return None
        if "Authorization" in request.headers and self._wrong_key_lines.spend(monotonic()):
            log.warning("admin: a wrong key, from %s", asker)
        advice = "give the dealer's admin key as a bearer token" if self._key else "this dealer has no admin key"
        return _refusal(HTTPStatus.UNAUTHORIZED, advice, {"WWW-Authenticate": "Bearer"})

    async def answer(self, request: Request, asker: str) -> Response:
        action, _, query = request.path.removeprefix(admin.PATH).partition("?")
        try:
            asked = msgspec.convert(dict(parse_qsl(query), action=action), admin.Request, strict=False)
        except msgspec.ValidationError as error:
            return _refusal(HTTPStatus.BAD_REQUEST, f"this is no request that the dealer knows: {error}")
        if request.method != (method := "GET" if asked.action in admin.READS else "POST"):
            return _refusal(HTTPStatus.METHOD_NOT_ALLOWED, f"{asked.action} takes {method}", {"Allow": method})
        try:
            answer = await self._answer(asked, asker)
        except CutcardError as error:
            return _refusal(_STATUSES.get(type(error), HTTPStatus.SERVICE_UNAVAILABLE), str(error))
        return _json(HTTPStatus.OK, answer, {})


def _refusal(status: HTTPStatus, why: str, headers: Mapping[str, str] = {}) -> Response:
    return _json(status, admin.Answer(error=why), headers)


def _json(status: HTTPStatus, answer: admin.Answer, headers: Mapping[str, str]) -> Response:
    return text(status, msgspec.json.encode(answer).decode(), {"Content-Type": "application/json", **headers})
