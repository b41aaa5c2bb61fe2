"""Plain HTTP on the dealer's port. No request here reads or changes a table."""

import hmac
import json
import re
from collections.abc import Mapping, Sized
from email.utils import formatdate
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from cutcard_server.dealer.dealer import Dealer
from cutcard_server.network import keeping, metrics, static_files
from cutcard_server.network.addresses import is_loopback
from cutcard_server.network.page import Page
from cutcard_server.network.proxies import Proxies

# A link that was copied from a sentence may end in punctuation, which the page ignores.
_INVITE = re.compile(r"/t/[\w-]{1,32}/?([^\w/-][^/]*)?", re.ASCII)
_HOST = re.compile(r"[a-z0-9.-]{1,253}(:[0-9]{1,5})?", re.ASCII | re.IGNORECASE)
_OWN_HOST = re.compile(r"(localhost|[0-9.]+|\[[0-9a-f:.]+\])(:[0-9]+)?", re.ASCII | re.IGNORECASE)
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)

FOR_OPERATORS = ("/healthz", "/readyz", "/metrics")
"""These answer a blocked address too, which may be a balancer's."""

_ASK_EACH_TIME, _KEEP_FOR_GOOD = "no-cache", "public, max-age=31536000, immutable"

_POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"


def text(status: HTTPStatus, body: str, more: Mapping[str, str] = {}) -> Response:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store", **more}
    return _response(status, f"{body.rstrip()}\n".encode(), headers)


def _response(status: HTTPStatus, body: bytes, more: dict[str, str]) -> Response:
    headers = {
        "Date": formatdate(usegmt=True),
        "Connection": "close",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
    }
    if status is not HTTPStatus.NOT_MODIFIED:
        headers["Content-Length"] = str(len(body))
    return Response(status.value, status.phrase, Headers(headers | more), body)


class HttpRoutes:
    """Answers the requests that ask for no websocket. `origins` are where friends reach this dealer."""

    def __init__(
        self, dealer: Dealer, proxies: Proxies, connections: Sized, public_url: str | None, metrics_key: str | None
    ) -> None:
        self._dealer, self._proxies, self._public_url, self._metrics_key = dealer, proxies, public_url, metrics_key
        self._metrics = metrics.Metrics(dealer, connections)
        self._web = Page()
        self.origins: list[str] = []

    def answer(self, request: Request, peer: str) -> Response:
        if request.method not in ("GET", "HEAD"):
            return text(HTTPStatus.METHOD_NOT_ALLOWED, "only GET and HEAD are answered here", {"Allow": "GET, HEAD"})
        response = self._page(request.path.partition("?")[0], request.headers, peer)
        if request.method == "HEAD":
            response.body = b""
        return response

    def _page(self, path: str, asked: Headers, peer: str) -> Response:
        if path == "/healthz" and self._dealer.transaction.store_is_failing:
            # By this header the page tells it from a proxy's 503, and connects.
            return text(HTTPStatus.SERVICE_UNAVAILABLE, "the store fails", {"Cutcard-Running": "true"})
        if path == "/readyz" and not self._dealer.ready:
            return text(HTTPStatus.SERVICE_UNAVAILABLE, "stopping, or without its database")
        if path in ("/healthz", "/readyz"):
            return text(HTTPStatus.OK, "ok")
        if path == "/metrics":
            # No address is let in without the key, since through a tunnel every visitor comes from this machine.
            if not (self._metrics_key and bears(self._metrics_key, asked)):
                advice = "give the dealer's --metrics-key as a bearer token"
                return text(HTTPStatus.UNAUTHORIZED, advice, {"WWW-Authenticate": "Bearer"})
            return text(HTTPStatus.OK, self._metrics.text(), {"Content-Type": metrics.CONTENT_TYPE})
        if path == "/where":
            origins = self.origins if self._public_url or self._is_at_this_machine(peer, asked) else []
            return text(HTTPStatus.OK, json.dumps({"origins": origins}), {"Content-Type": "application/json"})
        if path in (keeping.PLAIN, keeping.SECURE):
            return text(HTTPStatus.OK, keeping.kept(path, asked), keeping.cookie_to_set(path, asked))
        policy = f"{_policy(asked, self._public_url)}; script-src 'self' {self._web.script_sources}"
        if path == "/" or _INVITE.fullmatch(path):
            return _file(self._web.index, asked, policy, _ASK_EACH_TIME)
        if file := self._web.files.get(path):
            return _file(file, asked, policy, _KEEP_FOR_GOOD)
        name = path.removeprefix("/web/")
        if name != path and (file := self._web.own.get(name) or static_files.of_a_game(name)):
            return _file(file, asked, policy, _ASK_EACH_TIME)
        return text(HTTPStatus.NOT_FOUND, "there is nothing at this address")

    def _is_at_this_machine(self, peer: str, asked: Headers) -> bool:
        """A proxy that nobody declared is on loopback too, as is a foreign page whose name was pointed here."""
        relayed = "X-Forwarded-For" in asked or "Forwarded" in asked or peer in self._proxies
        return is_loopback(peer) and not relayed and all(map(_OWN_HOST.fullmatch, asked.get_all("Host")))


def bears(key: str, asked: Headers) -> bool:
    scheme, _, given = ",".join(asked.get_all("Authorization")).partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.encode(errors="replace"), key.encode())


def _file(file: static_files.File, asked: Headers, policy: str, caching: str) -> Response:
    headers = {"ETag": f"W/{file.tag}", "Cache-Control": caching, "Vary": "Accept-Encoding"}
    headers["Content-Security-Policy"] = policy
    if any(file.tag in tags or tags == "*" for tags in asked.get_all("If-None-Match")):
        return _response(HTTPStatus.NOT_MODIFIED, b"", headers)
    headers["Content-Type"] = file.kind
    if any(map(_GZIP.search, asked.get_all("Accept-Encoding"))) and len(file.gzipped) < len(file.body):
        return _response(HTTPStatus.OK, file.gzipped, headers | {"Content-Encoding": "gzip"})
    return _response(HTTPStatus.OK, file.body, headers)


def _policy(asked: Headers, public_url: str | None) -> str:
    """Older Safari does not count the page's own websocket as 'self', so it is named. A tunnel may change `Host`."""
    host = ",".join(asked.get_all("Host"))
    sockets = [f"ws://{host}", f"wss://{host}"] if _HOST.fullmatch(host) else []
    if public_url and _HOST.fullmatch(public_url.partition("://")[2]):
        sockets.append(f"ws{public_url.removeprefix('http')}")
    return f"{_POLICY}; connect-src 'self' {' '.join(sockets)}" if sockets else _POLICY
