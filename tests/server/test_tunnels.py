"""With `--trust-proxy`, a real proxy is believed and a TCP tunnel is not. Every address here is on loopback."""

import asyncio
import socket
import subprocess
from contextlib import AsyncExitStack, suppress

import pytest
from websockets.exceptions import InvalidStatus

from cutcard_server.cluster.peer_link import link_context
from cutcard_server.network.self_signed import self_signed
from tests.support.haproxy import PROGRAM
from tests.support.http import exchange
from tests.support.loads import until
from tests.support.postgres import free_port
from tests.support.tunnel import Tunnel
from tests.support.wire import Wire

TRUSTING = {"limits": {"connections_per_address": 2}, "proxies": ["127.0.0.1"]}
REPLACES, APPENDS = "http-request set-header X-Forwarded-For %[src]", "option forwardfor"


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def tunnel(stack):
    return await stack.enter_async_context(Tunnel())


@pytest.fixture
def visit(stack):
    """A wire, or None if its address has too many. It goes to a port on loopback, whatever `host` it names."""

    async def visit(port, claims=None, *, host="cards.example", source="127.0.0.2", headers=(), tls=None):
        sock = socket.create_connection(("127.0.0.1", port), source_address=(source, 0))
        headers = [*headers, *([("X-Forwarded-For", claims)] if claims is not None else [])]
        try:
            url = f"{'wss' if tls else 'ws'}://{host}"
            wire = await Wire.open(url, sock=sock, additional_headers=headers, **{"ssl": tls} if tls else {})
        except InvalidStatus as refused:
            assert refused.response.status_code == 429
            return None
        stack.callback(wire.drop)
        return wire

    return visit


@pytest.fixture
def haproxy(stack, tmp_path):
    if not PROGRAM:
        pytest.skip("HAProxy is not installed")

    async def start(port, rule, far_port):
        timeouts = [f"timeout {kind} 60s" for kind in ("connect", "client", "server")]
        checked = ["option httpchk GET /readyz", f"server one 127.0.0.1:{far_port} check inter 50ms"]
        lines = ["listen players", "mode http", f"bind 127.0.0.1:{port}", rule, *timeouts, *checked, ""]
        (file := tmp_path / f"{port}.cfg").write_text("\n".join(lines))
        stack.callback(stack.enter_context(subprocess.Popen([PROGRAM, "-db", "-f", file])).kill)
        async with asyncio.timeout(20):
            while True:
                with suppress(OSError):
                    return await exchange(port, b"GET /healthz HTTP/1.0\r\n\r\n")
                await asyncio.sleep(0.02)

    return start


async def forged(visit, port, **options):
    """How many of three visitors from one address get in, if each claims another."""
    return sum([bool(await visit(port, f"192.0.2.{number}", **options)) for number in (1, 2, 3)])


@pytest.mark.parametrize("host", ["cards.example", "203.0.113.5:8000", "[2001:db8::5]:8000"])
async def test_an_ordinary_visitor_gives_a_tcp_tunnel_away(open_venue, tunnel, visit, caplog, host):
    tunnel.far_port = (await open_venue(**TRUSTING)).port
    forger, ordinary = await visit(tunnel.port, "192.0.2.9"), await visit(tunnel.port, host=host)
    assert (await forger.closed())[0] == 1012
    assert await forged(visit, tunnel.port) == 1
    await ordinary.ok("games")
    assert caplog.text.count("127.0.0.1 does not set X-Forwarded-For") == 1


async def test_it_does_so_too_where_the_dealer_cannot_reach_its_public_url(open_venue, tunnel, visit):
    host = f"127.0.0.1:{free_port()}"
    tunnel.far_port = (await open_venue(**TRUSTING, public_url=f"http://{host}")).port
    await visit(tunnel.port, host=host)
    assert await forged(visit, tunnel.port) == 1


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_the_dealer_finds_a_tcp_tunnel_out_though_only_a_forger_visits(open_venue, tunnel, visit, scheme):
    serving = trusting = None
    if scheme == "https":
        serving, trusting = self_signed(bytes(16))[0], link_context(bytes(16), dialing=True)
    tunnel.far_port = (await open_venue(**TRUSTING, tls=serving, public_url=f"{scheme}://127.0.0.1:{tunnel.port}")).port
    assert not tunnel.carried
    assert (await (await visit(tunnel.port, "192.0.2.9", tls=trusting)).closed())[0] == 1012
    assert await forged(visit, tunnel.port, tls=trusting) == 2


@pytest.mark.parametrize("rule", [f"{APPENDS} if-none", APPENDS], ids=["keeps the visitor's", "adds the tunnel's"])
async def test_nor_does_a_proxy_behind_a_tcp_tunnel_make_forgery_work(open_venue, tunnel, haproxy, visit, rule):
    venue, tunnel.far_port = await open_venue(**TRUSTING, public_url=f"http://127.0.0.1:{tunnel.port}"), free_port()
    await haproxy(tunnel.far_port, rule, venue.port)
    assert (await (await visit(tunnel.port, "192.0.2.9")).closed())[0] == 1012
    assert await forged(visit, tunnel.port) == 2


@pytest.mark.parametrize("public", [True, False], ids=["a public URL", "none"])
@pytest.mark.parametrize("rule", [REPLACES, APPENDS])
async def test_a_real_proxy_stays_believed_whatever_visitors_send(open_venue, haproxy, visit, caplog, rule, public):
    host = f"127.0.0.1:{(port := free_port())}"
    venue = await open_venue(**TRUSTING, public_url=f"http://{host}" if public else None)
    await haproxy(port, rule, venue.port)
    hop_by_hop = [("Connection", "X-Forwarded-For")]
    sent = [(None, ()), ("", ()), ("127.0.0.1", ()), ("2001:db8::1", ()), (None, hop_by_hop)]
    wires = [
        await visit(port, claims, host=name, source=f"127.0.0.{10 + number}", headers=headers)
        for number, (claims, headers) in enumerate(sent)
        for name in (host, "cards.example")
    ]
    assert await forged(visit, port) == 2
    for wire in wires:
        await wire.ok("games")
    assert not caplog.records


async def test_two_real_proxies_in_a_row_stay_believed(open_venue, haproxy, visit):
    outer, inner = free_port(), free_port()
    venue = await open_venue(**TRUSTING, public_url=f"http://127.0.0.1:{outer}")
    await haproxy(inner, APPENDS, venue.port)
    async with Tunnel(inner) as between:
        await haproxy(outer, APPENDS, between.port)
        first = await visit(outer, source="127.0.0.3")
        await until(lambda: b"2001:db8" in between.carried)
        await first.ok("games")
        assert await forged(visit, outer) == 2
        await first.ok("games")


@pytest.mark.parametrize("host", ["127.0.0.1:8765", "localhost", "[::1]:8765", "0.0.0.0:8765", "dealer:8765"])
async def test_programs_and_health_checks_at_the_proxys_address_change_nothing(open_venue, visit, host):
    venue = await open_venue(**TRUSTING)
    await visit(venue.port, host=host, source="127.0.0.1")
    await exchange(venue.port, b"GET /readyz HTTP/1.1\r\nHost: cards.example\r\n\r\n")
    assert await forged(visit, venue.port, source="127.0.0.1") == 3


async def test_a_tunnel_at_one_address_costs_no_other_proxy_its_trust(open_venue, visit):
    venue = await open_venue(**TRUSTING | {"proxies": ["127.0.0.0/24"]})
    await visit(venue.port, source="127.0.0.2")
    assert [await forged(visit, venue.port, source=source) for source in ("127.0.0.2", "127.0.0.3")] == [1, 3]


async def test_a_proxy_that_is_not_trusted_gets_one_line_and_pretenders_cannot_fill_the_log(venue, caplog):
    await venue.wire()
    assert not caplog.records
    for last in [1, 1, 1, *range(2, 12)]:
        await venue.wire(additional_headers={"X-Forwarded-For": "203.0.113.7"}, local_addr=(f"127.0.0.{last}", 0))
    assert [line.split()[0] for line in caplog.messages] == [f"127.0.0.{last}" for last in range(1, 6)]
    assert "--trust-proxy" in caplog.messages[0] and "203.0.113.7" not in caplog.text
