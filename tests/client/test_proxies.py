"""The proxy that the environment names. The dealer's name is never looked up: only the test's own proxy is dialled."""

import asyncio
import os
import socket
import sys

import pytest

import cutcard_client

DEALER = "dealer.invalid:8765"


@pytest.fixture(autouse=True)
def no_other_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def refusing():
    """An address at which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("https_proxy", "socks5h://ada:secret@{}", "python-socks"),
        ("socks_proxy", "http://{}", "python-socks"),
        ("ws_proxy", "socks4a://{}", "python-socks"),
        ("HTTPS_PROXY", "http://ada:secret@{}", "refused"),
        ("http_proxy", "ada:secret@{}", "refused"),
        ("https_proxy", "ftp://ada:secret@{}", "is not of the form"),
        ("https_proxy", "http://ada:secret@{}/path", "is not of the form"),
        ("https_proxy", "http://ada:secret@{}x", "is not of the form"),
    ],
)
async def test_a_proxy_that_fails_is_named_without_its_password(monkeypatch, refusing, variable, value, cause):
    monkeypatch.setenv(variable, value.format(refusing))
    with pytest.raises(cutcard_client.Unreachable) as caught:
        await cutcard_client.connect(DEALER)
    assert refusing in str(caught.value) and "secret" not in str(caught.value)
    assert cause in str(caught.value) or (cause == "python-socks" and "python_socks" in sys.modules)


@pytest.mark.parametrize("scheme", ["http://", ""])
async def test_a_table_is_played_through_an_http_proxy(venue, monkeypatch, scheme):
    async def copy(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        assert (await reader.readuntil(b"\r\n\r\n")).startswith(f"CONNECT {DEALER}".encode())
        dealer_reader, dealer_writer = await asyncio.open_connection("127.0.0.1", venue.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(copy(reader, dealer_writer), copy(dealer_reader, writer))

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as proxy:
        monkeypatch.setenv("https_proxy", f"{scheme}127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        async with cutcard_client.connect(DEALER) as client:
            assert len(await (await client.create("ada")).draw()) == 1


@pytest.mark.parametrize("command", ["play", "play --list", "play ABCD2345 --bot random", "export ABCD2345"])
def test_each_command_says_in_one_line_that_a_socks_proxy_failed(cutcard, refusing, command):
    done = cutcard(*command.split(), "--server", DEALER, env={"https_proxy": f"socks5h://{refusing}"})
    assert done.returncode == 1 and refusing in done.stderr and len(done.stderr.splitlines()) == 1, done.stderr
