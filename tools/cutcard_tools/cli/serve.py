"""`cutcard serve`: checks the flags and runs a dealer."""

import asyncio
import gc
import logging
import sys
from contextlib import AsyncExitStack, suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from typer import Option

from cutcard.errors import CutcardError, quoted
from cutcard.limits import Limits
from cutcard_tools import process
from cutcard_tools.address import checked_public_url
from cutcard_tools.admin import key as admin_key
from cutcard_tools.child_dealer import READY
from cutcard_tools.cli.certificate import serving_context
from cutcard_tools.cli.serve_signals import Hangups, stop_when_asked
from cutcard_tools.output.messages import fail

LIFTED = 1_000_000_000
_LIFTED_FOR_LOAD = (
    "commands_per_s",
    "command_burst",
    "creates_per_min",
    "failed_joins_per_min",
    "connections_per_address",
)
LIFTED_BYTES = 2**50
_BYTES_LIFTED_FOR_LOAD = ("stored_bytes_per_address", "unread_bytes_per_address", "table_bytes_per_address")

SPARE_FILES = 64

Preset = Literal["default", "load"]


def _flag(name: str, help: str, **more: Any) -> Any:
    return Option(f"--{name}", envvar=f"CUTCARD_{name.upper().replace('-', '_')}", help=help, **more)


def serve(
    host: Annotated[str, _flag("host", "Address to listen on; 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, _flag("port", "Port to listen on; 0 picks a free one.", min=0, max=65535)] = 8765,
    public_url: Annotated[
        str | None,
        _flag("public-url", "The address for invite links, such as a tunnel's https address.", metavar="URL"),
    ] = None,
    data: Annotated[Path | None, _flag("data", "Folder for the tables.", show_default="your data folder")] = None,
    memory: Annotated[bool, _flag("memory", "Keep tables in memory only.")] = False,
    database: Annotated[
        str | None, _flag("database", "Share tables with other servers, in PostgreSQL.", metavar="URL")
    ] = None,
    fsync: Annotated[
        bool | None,
        Option(
            "--fsync/--no-fsync",
            envvar="CUTCARD_FSYNC",
            help="Wait for the disk, so that a loss of power loses nothing.",
            show_default="on",
        ),
    ] = None,
    limits: Annotated[Preset, _flag("limits", "load lifts the rate and per-address limits.")] = "default",
    limit: Annotated[list[str] | None, _flag("limit", "Set one limit. Repeatable.", metavar="NAME=VALUE")] = None,
    origin: Annotated[list[str] | None, _flag("origin", "Let pages from this origin connect. Repeatable.")] = None,
    trust_proxy: Annotated[
        list[str] | None, _flag("trust-proxy", "Believe X-Forwarded-For from this address or network. Repeatable.")
    ] = None,
    cert: Annotated[Path | None, _flag("cert", "TLS certificate chain, in PEM. SIGHUP loads it again.")] = None,
    key: Annotated[Path | None, _flag("key", "The certificate's private key, in PEM.")] = None,
    create_key: Annotated[str | None, _flag("create-key", "Only those who give this key can create tables.")] = None,
    metrics_key: Annotated[str | None, _flag("metrics-key", "Let those who give this key read /metrics.")] = None,
    peer_host: Annotated[
        str | None,
        _flag("peer-host", "Address at which other servers reach this one.", show_default="as the database sees it"),
    ] = None,
    peer_port: Annotated[int, _flag("peer-port", "Port for other servers; 0 picks a free one.", min=0, max=65535)] = 0,
    lease: Annotated[
        float | None,
        _flag("lease", "Seconds before a silent server's tables are taken.", min=0.5, max=600, show_default="6"),
    ] = None,
    quiet: Annotated[bool, _flag("quiet", "Log only warnings and errors.")] = False,
    until_eof: Annotated[bool, _flag("until-eof", "Stop when standard input ends, as a child process should.")] = False,
) -> None:
    """Run a dealer.

    `cutcard admin` needs the key in CUTCARD_ADMIN_KEY. Without that, the dealer makes one in its data folder.
    """
    hangups = Hangups(cert, key)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    (log := logging.getLogger("cutcard")).setLevel(logging.WARNING if quiet else logging.INFO)
    if key and not cert:
        fail("--key needs --cert", 2)
    if create_key is not None and not 0 < len(create_key) <= 256:
        fail("--create-key takes 1 to 256 characters", 2)
    if metrics_key is not None and not admin_key.is_a_key(metrics_key):
        fail(f"--metrics-key takes {admin_key.KEY_RULE}", 2)
    try:
        tls = serving_context(cert, key) if cert else None
    except CutcardError as error:
        fail(error)
    options: dict[str, Any] = {
        "limits": _limits(limits, limit or []),
        "tls": tls,
        "origins": _origins(origin or []),
        "proxies": _proxies(trust_proxy or []),
        "create_key": create_key,
        "metrics_key": metrics_key,
        "admin_key": admin_key.given(),
        "peer_host": peer_host,
        "peer_port": peer_port,
        "public_url": checked_public_url(public_url),
    }

    async def run() -> None:
        import cutcard_server
        from cutcard_server.network.listener import listening_failure
        from cutcard_tools.cli.serve_directions import directions
        from cutcard_tools.cli.serve_storage import open_store

        store, where = await open_store(data, memory, database, fsync, lease, bool(peer_host or peer_port))
        async with AsyncExitStack() as stack:
            stack.push_async_callback(store.close)
            options["admin_key"] = options["admin_key"] or _own_admin_key(data)
            try:
                server = await stack.enter_async_context(cutcard_server.serve(host, port, store=store, **options))
            except (OSError, UnicodeError) as error:
                cause = f"cannot listen on {host} port {port}: {listening_failure(error)}"
                fail(f"{cause}; choose another with --host or --port")
            stop_when_asked(server.stop, until_eof)
            hangups.pass_on_to(server)
            gc.freeze()  # Imported modules never become garbage.
            stack.callback(asyncio.create_task(process.collect_garbage_in_small_steps()).cancel)
            print(f"{READY}{server.url}", flush=True)
            log.info("tables are kept in %s", where)
            if not quiet:
                print(directions(host, server, options["public_url"], bool(trust_proxy)), file=sys.stderr, flush=True)
            await server.wait()
        log.info("stopped")

    with suppress(KeyboardInterrupt):
        process.run(run())


def _own_admin_key(data: Path | None) -> str | None:
    """Players need no admin key, so the dealer starts without one rather than not at all."""
    path = admin_key.path_in(data)
    try:
        return admin_key.read_or_make(path)
    except (OSError, CutcardError) as error:
        cause = f"cannot keep a key in {path}: {error.strerror}" if isinstance(error, OSError) else error
        logging.getLogger("cutcard").warning("`cutcard admin` is off: %s; or set %s", cause, admin_key.VARIABLE)
        return None


def _limits(preset: Preset, settings: list[str]) -> dict[str, float]:
    # The system silently refuses connections past the open-file limit, so keep the dealer's own limit below it.
    values: dict[str, float] = {
        "connections": min(Limits().connections, max(1, process.raise_open_file_limit() - SPARE_FILES))
    }
    if preset == "load":
        values |= dict.fromkeys(_LIFTED_FOR_LOAD, LIFTED) | dict.fromkeys(_BYTES_LIFTED_FOR_LOAD, LIFTED_BYTES)
    kinds = {field.name: field.type for field in msgspec.structs.fields(Limits)}
    for setting in (each for group in settings for each in group.split(",") if each.strip()):
        name, _, text = (part.strip() for part in setting.partition("="))
        name = name.replace("-", "_")
        if name not in kinds:
            fail(f"there is no limit {quoted(name)}; the limits are: {', '.join(kinds)}", 2)
        try:
            value = kinds[name](text)
        except ValueError:
            value = 0
        if not 0 < value <= 2**53:
            kind = "whole number" if kinds[name] is int else "number"
            fail(f"the limit {name} takes a {kind} above 0, as in --limit {name}={getattr(Limits(), name)}", 2)
        values[name] = value
    return values


def _origins(origins: list[str]) -> list[str]:
    for origin in origins:
        if origin != "*" and ("://" not in origin or "/" in origin.partition("://")[2].rstrip("/")):
            fail(f"--origin takes a scheme and a host, such as https://cards.example, or *; not {quoted(origin)}", 2)
    return origins


def _proxies(proxies: list[str]) -> list[str]:
    for proxy in proxies:
        try:
            ip_network(proxy.strip(), strict=False)
        except ValueError:
            fail(f"--trust-proxy takes an IP address or network, such as 127.0.0.1; not {quoted(proxy)}", 2)
    return proxies
