"""An entrant's key and cards never cross the network in the clear."""

import asyncio
import re
import ssl
import sys
from contextlib import asynccontextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import pytest
import trustme
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.site import site
from tests.support.postgres import free_port
from tests.support.tunnel import Tunnel

KEY = "3f" * 16


@asynccontextmanager
async def contest_behind_a_forwarder(folder, tls):
    """Yields an entrant's link, and all that has passed between the forwarder and the contest."""
    async with Tunnel(free_port(), tls) as tunnel:
        public = f"http{'s' * bool(tls)}://127.0.0.1:{tunnel.port}"
        arguments = f"contest holdem remote:ada house --hands 4 --port {tunnel.far_port} --public-url {public}".split()
        contest = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "cutcard_tools", *arguments, cwd=folder, stderr=asyncio.subprocess.PIPE
        )
        try:
            yield re.search(r'enter "(\S+)"', (await contest.stderr.readuntil(b" BOT")).decode())[1], tunnel.carried
            assert b"Traceback" not in await contest.stderr.read() and await contest.wait() == 0
        finally:
            with suppress(ProcessLookupError):
                contest.kill()
            await contest.wait()


@pytest.mark.slow
async def test_the_network_sees_neither_the_key_nor_a_turn(cutcard, tmp_path):
    async with contest_behind_a_forwarder(tmp_path, None) as (link, passed):
        assert "Your place is" in (await asyncio.to_thread(cutcard, "enter", link, "random")).stderr
    assert len(passed) > 5_000 and link.partition("#")[2].encode() not in passed and b"holdem" not in passed


@pytest.mark.slow
async def test_a_tunnel_with_tls_is_trusted_by_its_own_certificate(cutcard, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    async with contest_behind_a_forwarder(tmp_path, tls) as (link, _):
        assert "not trusted" in (await asyncio.to_thread(cutcard, "enter", link, "random")).stderr
        done = await asyncio.to_thread(cutcard, "enter", link, "random", env={"SSL_CERT_FILE": "ca.pem"})
        assert "Your place is" in done.stderr


async def test_the_page_is_plain_and_an_entrant_needs_tls_and_a_server_that_knows_its_key(cutcard):
    page = "standings " * 500_000
    async with site("127.0.0.1", 0, {"ada": RemoteEntrant("ada", KEY, "holdem")}, lambda: page) as address:
        assert await asyncio.to_thread(lambda: build_opener(ProxyHandler({})).open(address).read()) == page.encode()
        with pytest.raises(InvalidStatus, match="426"):
            await connect(f"ws{address[4:]}/enter", additional_headers={"Authorization": f"Bearer {KEY}"}, proxy=None)
        done = await asyncio.to_thread(cutcard, "enter", f"{address}/#{'4e' * 16}", "random")
        assert done.returncode == 1 and "another server has that address" in done.stderr
