"""SIGHUP makes a dealer load its certificate again. Only the end of its terminal stops it."""

import asyncio
import os
import signal
import ssl
import subprocess
import sys

import pytest
import trustme

from cutcard_tools.cli.serve_signals import TERMINAL_S
from tests.support.wire import Wire


def issue(path):
    """Write a certificate of a new authority, and return a context that trusts only that."""
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(path)
    authority.configure_trust(trusting)
    return trusting


async def test_new_connections_get_the_renewed_certificate_and_a_broken_one_changes_nothing(serve_process, tmp_path):
    old = issue(path := tmp_path / "cert.pem")
    server = serve_process("--memory", "--cert", path, stderr=subprocess.PIPE)
    seated = await Wire.open(server.url, ssl=old)
    await seated.ok("create", name="ada")
    path.write_text("half written")
    server.process.send_signal(signal.SIGHUP)
    assert "the earlier certificate stays in use" in await asyncio.to_thread(server.process.stderr.readline)
    (await Wire.open(server.url, ssl=old)).drop()
    new = issue(path)
    server.process.send_signal(signal.SIGHUP)
    async with asyncio.timeout(20):
        while True:
            try:
                (await Wire.open(server.url, ssl=new)).drop()
                break
            except ssl.SSLCertVerificationError:
                await asyncio.sleep(0.01)
    await seated.ok("deal", count=1)
    seated.drop()


@pytest.mark.slow
@pytest.mark.parametrize("long_after", [False, True])
async def test_in_a_terminal_only_the_sighup_that_comes_with_its_closing_stops_it(long_after):
    screen, terminal = os.openpty()
    serve = [sys.executable, "-m", "cutcard_tools", "serve", "--port", "0", "--memory"]
    env = os.environ | {"CUTCARD_ADMIN_KEY": "x" * 16}
    dealer = await asyncio.create_subprocess_exec(*serve, stdin=terminal, stdout=subprocess.PIPE, env=env)
    try:
        url = (await dealer.stdout.readline()).split()[-1].decode()
        dealer.send_signal(signal.SIGHUP)
        await (wire := await Wire.open(url)).ok("create", name="ada")
        os.close(screen)
        await asyncio.sleep(3 * TERMINAL_S * long_after)
        dealer.send_signal(signal.SIGHUP)
        if long_after:
            await asyncio.sleep(0.3)
            await wire.ok("deal", count=1)
            dealer.terminate()
        assert (await wire.closed())[0] == 1012 and await dealer.wait() == 0
    finally:
        os.close(terminal)
        if dealer.returncode is None:
            dealer.kill()
