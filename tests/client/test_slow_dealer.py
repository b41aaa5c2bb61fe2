"""A dealer that makes a client wait is not taken for a dead one, and a dead one is still noticed."""

import asyncio
import json

import pytest
from websockets.asyncio.server import serve
from websockets.frames import Frame, Opcode

import cutcard_client
from cutcard.codecs import JSON
from cutcard.limits import Limits
from cutcard.replies import PROTOCOL, Hello
from cutcard_client.network import keepalive
from cutcard_client.protocol import channel
from tests.support.wire import PATIENCE_S


def hold_back_resumes(client, wait):
    """Break the connection and delay each resume. Returns a list that gains an entry for each new connection."""
    dial, dialled = client._channel._dial, []

    async def slow_dial():
        dialled.append(socket := await dial())
        send = socket.send

        async def held_back(frame, text):
            if b"join" in frame:
                await wait()
            await send(frame, text=text)

        socket.send = held_back
        return socket

    client._channel._dial = slow_dial
    client._channel._socket.transport.abort()
    return dialled


async def test_a_resume_may_take_longer_than_a_greeting(venue, monkeypatch):
    client = await venue.client(reconnect_s=PATIENCE_S)
    table = await client.create("ada")
    monkeypatch.setattr(channel, "OPEN_S", 0.2)
    hold_back_resumes(client, lambda: asyncio.sleep(0.3))
    assert len(await table.draw()) == 1


async def test_a_resume_that_never_comes_ends_with_reconnect_s(venue, monkeypatch):
    client = await venue.client(reconnect_s=0.3)
    table = await client.create("ada")
    monkeypatch.setattr(channel, "OPEN_S", 0.3)
    dialled = hold_back_resumes(client, asyncio.Event().wait)
    with pytest.raises(cutcard_client.Unreachable, match="did not resume"):
        await table.draw()
    assert len(dialled) == 1


async def test_frames_keep_a_connection_alive_without_pongs_and_silence_ends_it(monkeypatch):
    monkeypatch.setattr(keepalive, "PING_S", 0.02)
    monkeypatch.setattr(keepalive, "SILENT_PINGS", 10)
    finished = asyncio.Event()

    async def dealer(connection):
        await connection.send(JSON.encode(Hello(PROTOCOL, Limits())).decode())
        command = json.loads(await connection.recv())
        connection.transport.pause_reading()
        for _ in range(20):
            connection.transport.write(Frame(Opcode.PING, b"").serialize(mask=False))
            await asyncio.sleep(0.02)
        await connection.send(json.dumps({"type": "ok", "id": command["id"], "tables": []}))
        await finished.wait()
        connection.transport.abort()

    async with serve(dealer, "127.0.0.1", 0) as server:
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            async with cutcard_client.connect(address, codec="json", reconnect_s=0) as client:
                assert await client.tables() == []
                with pytest.raises(cutcard_client.Unreachable):
                    await asyncio.wait_for(client.tables(), PATIENCE_S)
        finally:
            finished.set()
