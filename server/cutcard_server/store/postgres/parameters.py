"""Reads a database URL as psql would, except that a server on another machine must by default prove who it is.

asyncpg knows only some of libpq's parameters, and sends the rest to the server as settings. Those are taken out here,
and each is honoured, dropped if it makes no difference, or refused by name.
"""

import configparser
import os
import re
import socket
import ssl
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_plus, urlencode

from cutcard_server.store.interface import StoreError

FORM = "a database URL looks like postgresql://USER:PASSWORD@HOST:5432/DATABASE, with @ / ? # in a password escaped"

_URL = re.compile(r"postgres(?:ql)?://([^@/?#]*@)?([^@/?#]*)([^@?#]*)(?:\?([^@#]*))?(?:#[^@]*)?")
_THIS_MACHINE = re.compile(r"|(/|%2f)[^,]*|(localhost|127(\.[0-9]+){3}|\[::1\])(:[0-9]*)?", re.IGNORECASE)

# A node speaks UTF-8 to the one primary, without GSSAPI encryption or TLS compression, whatever these say.
_WITHOUT_EFFECT = (
    "client_encoding",
    "gssdelegation",
    "load_balance_hosts",
    "max_protocol_version",
    "sslcompression",
    "sslkeylogfile",
)

# The values that ask for nothing more than a node does. Any other is a demand that it cannot meet.
_POSSIBLE = {
    "gssencmode": ("disable", "prefer"),
    "min_protocol_version": ("3.0",),
    "replication": ("0", "false", "no", "off"),
    "require_auth": (),
    "requirepeer": (),
    "sslcertmode": ("allow",),
    "sslcrldir": (),
    "sslsni": ("1",),
    "target_session_attrs": ("any", "prefer-standby", "primary", "read-write"),
}

# Demands that asyncpg does not look for in the environment.
_VARIABLES = {
    "channel_binding": "PGCHANNELBINDING",
    "gssencmode": "PGGSSENCMODE",
    "min_protocol_version": "PGMINPROTOCOLVERSION",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "requiressl": "PGREQUIRESSL",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrldir": "PGSSLCRLDIR",
    "sslsni": "PGSSLSNI",
}

_FOR_BINDING = "for channel_binding=require, cutcard checks the certificate as sslmode=verify-full does"
_BY_DEFAULT = (
    "for a database on another machine, sslmode is verify-full unless you give another; "
    "require encrypts without checking who answers, and disable sends every card in the clear"
)

_TCP_OPTIONS = {
    "keepalives_idle": ("TCP_KEEPIDLE", "TCP_KEEPALIVE"),  # The second is its name on macOS.
    "keepalives_interval": ("TCP_KEEPINTVL",),
    "keepalives_count": ("TCP_KEEPCNT",),
    "tcp_user_timeout": ("TCP_USER_TIMEOUT",),
}

_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")


class Parameters(NamedTuple):
    """`urls` has one URL for each host, with only what asyncpg or the server understands."""

    urls: list[str]
    application_name: str
    connect_timeout_s: int | None
    socket_options: list[tuple[int, int, int]]
    passwords: set[str]
    why_verified: str | None
    """Why the certificate is checked, if no `sslmode` asks for that."""


def read(url: str) -> Parameters:
    """Raises `StoreError`, whose text quotes no value from the URL."""
    if not (found := _URL.fullmatch(url)):
        raise StoreError(FORM)
    user, hosts, path, query = found.groups("")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    if not all(equals for _, equals, _ in pairs):
        raise StoreError("each parameter of a database URL is NAME=VALUE, with & between them")
    given = {unquote_plus(name): unquote_plus(value) for name, _, value in pairs if value}
    given = _service(given.get("service")) | given
    written = [user[:-1].partition(":")[2], *(value for name, _, value in pairs if name.endswith("password"))]
    written += [value for name, value in given.items() if name.endswith("password")]
    passwords = {spelling for each in written if each for spelling in (each, unquote(each), unquote_plus(each))}

    for name in _WITHOUT_EFFECT:
        given.pop(name, None)
    for name, variable in _VARIABLES.items():
        if value := os.environ.get(variable):
            given.setdefault(name, value)
    for name, possible in _POSSIBLE.items():
        if name in given and given.pop(name) not in possible:
            choices = f", or give it one of: {', '.join(possible)}" if possible else ""
            raise StoreError(f"cutcard cannot do what {_named(name)} asks; leave it out{choices}")

    fallback_name = given.pop("fallback_application_name", "cutcard")
    application_name = given.pop("application_name", fallback_name)
    if re.fullmatch("[0-9]{1,9}", usual_timeout := os.environ.get("PGCONNECT_TIMEOUT", "")):
        given.setdefault("connect_timeout", usual_timeout)
    timeout_s = _number(given, "connect_timeout", 0)
    each_host = _hosts(hosts, given)
    here = all(_THIS_MACHINE.fullmatch(host or given.get("host", "")) for host in each_host)
    socket_options, why_verified = _socket_options(given), _settle_tls(given, here)
    urls = [f"postgresql://{user}{host}{path}?{urlencode(given)}" for host in each_host]
    return Parameters(urls, application_name, timeout_s or None, socket_options, passwords, why_verified)


def _service(name: str | None) -> dict[str, str]:
    """asyncpg reads the service file too, but passes over the demands that it does not know."""
    if name is None:
        return {}
    services = configparser.ConfigParser(interpolation=None)
    try:
        services.read(os.environ.get("PGSERVICEFILE") or os.path.expanduser("~/.pg_service.conf"))
    except (configparser.Error, UnicodeError):
        raise StoreError("cannot read the database's service file") from None
    if name not in services:
        raise StoreError(
            "the database URL's service is not in ~/.pg_service.conf, or the file that PGSERVICEFILE names"
        )
    return dict(services[name])


def _named(name: str) -> str:
    variable = _VARIABLES.get(name, "")
    return f"{variable} or " * bool(os.environ.get(variable)) + f"the database URL's {name}"


def _number(given: dict[str, str], name: str, default: int) -> int:
    """As in libpq, a negative number counts as 0."""
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", value := given.pop(name, str(default)).strip()):
        raise StoreError(f"the database URL's {name} must be a whole number")
    return max(int(value), 0)


def _socket_options(given: dict[str, str]) -> list[tuple[int, int, int]]:
    options = [(socket.SOL_SOCKET, int(socket.SO_KEEPALIVE), int(_number(given, "keepalives", 1) > 0))]
    for name, spellings in _TCP_OPTIONS.items():
        known = [getattr(socket, each) for each in spellings if hasattr(socket, each)]
        if (value := _number(given, name, 0)) and known:
            options.append((socket.IPPROTO_TCP, known[0], value))
    return options


def _setting(given: dict[str, str], name: str) -> str | None:
    return given.get(name) or os.environ.get(f"PG{name.upper()}")


def _settle_tls(given: dict[str, str], on_this_machine: bool) -> str | None:
    """Put all that is asked of TLS in asyncpg's terms. Returns `why_verified`."""
    why_verified = None if on_this_machine or _setting(given, "sslmode") else _BY_DEFAULT
    for name, on, off in (("ssl", "true", "false"), ("requiressl", "1", "0")):
        value = given.pop(name, off)
        if value not in (on, off):
            raise StoreError(f"{_named(name)} is {on} or {off}; or use sslmode")
        if value == on and not (_setting(given, "sslmode") or "").startswith("verify"):
            given["sslmode"] = "require"

    binding = given.pop("channel_binding", "prefer")
    if binding not in ("disable", "prefer", "require"):
        raise StoreError(f"{_named('channel_binding')} is disable, prefer or require")
    # asyncpg has no channel binding. Its purpose is to shut out a man in the middle, which verify-full does too.
    if binding == "require":
        why_verified = _FOR_BINDING
    if why_verified and not _setting(given, "sslrootcert"):
        own_roots = os.path.expanduser("~/.postgresql/root.crt")
        given["sslrootcert"] = own_roots if os.path.exists(own_roots) else "system"
    system_roots = _setting(given, "sslrootcert") == "system"
    if why_verified or system_roots:
        if _setting(given, "sslmode") == "disable":
            raise StoreError("channel_binding=require and sslrootcert=system need TLS, which sslmode=disable forbids")
        given["sslmode"] = "verify-full"
    if system_roots:
        if not (bundle := ssl.get_default_verify_paths().cafile):
            raise StoreError("this system has no file of root certificates; name one in the database URL's sslrootcert")
        given["sslrootcert"] = bundle

    if _setting(given, "sslmode") not in (None, "disable", "allow", "prefer"):
        for name in _FILES:
            if (file := _setting(given, name)) and not (os.path.isfile(file) or os.access(file, os.R_OK)):
                raise StoreError(f"cannot connect to the database: the file that {name} names does not exist")
    return why_verified


def _hosts(hosts: str, given: dict[str, str]) -> list[str]:
    """Each `HOST:PORT` to try, or just "" to leave them to asyncpg."""
    if addresses := given.pop("hostaddr", None):
        if hosts or "host" in given:
            raise StoreError("cutcard cannot use the database URL's hostaddr beside a host; give only one of them")
        given["host"] = addresses
    if hosts:
        return hosts.split(",")
    if usual_hosts := os.environ.get("PGHOST"):
        given.setdefault("host", usual_hosts)
    names, ports = given.get("host", "").split(","), given.get("port", "").split(",")
    if len(ports) == 1:
        ports *= len(names)
    if not all(names) or len(ports) != len(names):
        return [""]
    return [_address(name, port) for name, port in zip(names, ports, strict=True)]


def _address(name: str, port: str) -> str:
    if name.count(":") > 1 and name[0] not in "[/":
        name = f"[{name}]"
    has_port = re.search(r":[0-9]+$", name)
    return quote(name, safe="[]:") + (f":{port}" if port and not has_port else "")
