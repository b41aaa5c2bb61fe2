"""While the dealer is away, the page's client polls /healthz and opens no websocket."""

import asyncio

import pytest

from tests.support.node import javascript

# Waits of up to 3 s, which are the pauses between attempts, pass a hundred times as fast.
SIT = """
    const { setTimeout, fetch } = globalThis;
    globalThis.ada = open(url);
    await ada.send({ type: "create", name: "ada" });
    const closed = () => sockets.at(-1).readyState > WebSocket.OPEN;
    globalThis.setTimeout = (action, ms) => setTimeout(action, closed() && ms <= 3000 ? ms / 100 : ms);
    globalThis.asked = 0;
    globalThis.fetch = (...request) => (asked++, fetch(...request));
"""
AFTER_FIVE_POLLS = """
    for (const from = asked; asked < from + 5; ) await new Promise((resolve) => setTimeout(resolve, 100));
    return sockets.length;
"""
BACK = "await ada.until(({ connection }) => connection.length > 2); return [sockets.length, ada.told.connection]"


@pytest.mark.slow
@pytest.mark.parametrize("answer", [None, b"", b"HTTP/1.0 502 Bad Gateway\r\n\r\n", b"HTTP/1.0 503 No Server\r\n\r\n"])
async def test_one_websocket_is_opened_and_only_once_the_dealer_is_back(venue, answer):
    """Meanwhile the port is closed, or silent, or held by a proxy that has no dealer behind it."""
    writers = []

    async def stand_in(reader, writer):
        writers.append(writer)
        await reader.read(4096)
        if answer:
            writer.write(answer)
            writer.close()

    async with javascript() as js:
        await js(SIT, url=venue.url)
        await venue.stop()
        proxy = answer is not None and await asyncio.start_server(stand_in, "127.0.0.1", venue.port)
        assert await js(AFTER_FIVE_POLLS) == 1
        if proxy:
            proxy.close()
        await venue.start()
        assert await js(BACK) == [2, [True, False, True]]
    for writer in writers:
        writer.close()


async def test_a_dealer_whose_store_has_failed_is_still_dialled(venue, monkeypatch):
    """Its /healthz is 503 until a commit succeeds, and nothing is committed while nobody connects."""
    async with javascript() as js:
        await js(SIT, url=venue.url)
        transaction = type(venue.server._dealer.transaction)
        monkeypatch.setattr(transaction, "store_is_failing", property(lambda _: True, lambda *_: None), raising=False)
        assert await js("return (await fetch(url)).status", url=f"http://127.0.0.1:{venue.port}/healthz") == 503
        await js("sockets.at(-1).close()")
        assert await js(BACK) == [2, [True, False, True]]
