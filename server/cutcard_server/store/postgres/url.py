"""A database URL is libpq's, except that a server on another machine must by default prove who it is."""

import configparser
import os
import re
import ssl
from urllib.parse import parse_qsl

from psycopg import ProgrammingError, pq
from psycopg.conninfo import conninfo_to_dict

from cutcard_server.store import StoreError

_FORM = "a database URL looks like postgresql://USER:PASSWORD@HOST:5432/DATABASE, with @ / ? # in a password escaped"

# libpq would take the rest of a password with a bare @ or / for a host or a database, and quote it in its errors.
_URL = re.compile(r"(postgres(?:ql)?://(?:[^@/?#]*@)?[^@?#]*)(?:\?([^@#]*))?(?:#[^@]*)?")
_THIS_MACHINE = re.compile(r"|/.*|localhost|127(\.[0-9]+){3}|::1", re.IGNORECASE)


def parameters_of(url: str) -> dict[str, str]:
    """What to give libpq. Raises `StoreError`, whose text quotes no value from the URL."""
    try:
        if not (found := _URL.fullmatch(url)) or "%00" in url:  # libpq would ignore all that follows a NUL.
            raise ValueError
        given = dict(parse_qsl(found[2], strict_parsing=True))
        given |= {name: str(value) for name, value in conninfo_to_dict(found[1]).items()}
    except (ValueError, ProgrammingError):
        raise StoreError(_FORM) from None
    given = _service(given.get("service") or os.environ.get("PGSERVICE")) | given
    if given.get("target_session_attrs") in ("standby", "read-only"):
        raise StoreError("a node must write, so leave the database URL's target_session_attrs out")
    _settle_tls(given)
    for name in given.keys() - {each.keyword.decode() for each in pq.Conninfo.get_defaults()}:
        setting = re.sub(r"[\s\\]", r"\\\g<0>", f"{name}={given.pop(name)}")
        given["options"] = f"{given.get('options', '')} -c {setting}"
    fixed = {"target_session_attrs": "read-write", "client_encoding": "UTF8"}
    return {"fallback_application_name": "cutcard"} | given | fixed


def _service(name: str | None) -> dict[str, str]:
    """libpq reads the service file only as it connects, which is too late to see where that leads."""
    if name is None:
        return {}
    services = configparser.ConfigParser(interpolation=None)
    try:
        services.read(os.environ.get("PGSERVICEFILE") or os.path.expanduser("~/.pg_service.conf"))
        return dict(services[name])
    except (configparser.Error, UnicodeError, KeyError):
        raise StoreError("cannot read the database's service from ~/.pg_service.conf or PGSERVICEFILE") from None


def _settle_tls(given: dict[str, str]) -> None:
    def setting(name: str) -> str:
        return given.get(name) or os.environ.get(f"PG{name.upper()}", "")

    hosts = f"{setting('host')},{setting('hostaddr')}".split(",")
    if not setting("sslmode") and not all(map(_THIS_MACHINE.fullmatch, hosts)):
        given["sslmode"] = "verify-full"
        if not (setting("sslrootcert") or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))):
            given["sslrootcert"] = "system"
    demands = given.pop("ssl", "false"), given.pop("requiressl", os.environ.get("PGREQUIRESSL") or "0")
    if demands != ("false", "0") and not setting("sslmode").startswith("verify"):
        given["sslmode"] = "require"
    if setting("sslrootcert") == "system":
        if setting("sslmode") == "disable":
            raise StoreError("sslrootcert=system needs TLS, which sslmode=disable forbids")
        # The OpenSSL that comes with psycopg does not know where this system keeps its roots.
        given |= {"sslmode": "verify-full", "sslrootcert": ssl.get_default_verify_paths().cafile or "system"}
