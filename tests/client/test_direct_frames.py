"""The fast path reads what the library would, however the bytes are cut up."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol

from cutcard_client.direct_frames import DirectConnection

MESSAGES = [bytes([size % 251]) * size for size in (0, 1, 125, 126, 127, 65_535, 65_536, 3, 70_000, 5)]


def frame(opcode, data, fin=True):
    return Frame(opcode, data, fin).serialize(mask=False)


@asynccontextmanager
async def connected(early, late, seed):
    """`early` follows the handshake at once, and `late` the client's first frame. Both arrive in random pieces."""
    rng, heard = Random(seed), []

    class Chopped(DirectConnection):
        def data_received(self, data):
            while data:
                size = rng.choice([1, 2, 3, 9, 200, 100_000])
                super().data_received(data[:size])
                data = data[size:]

    async def serve(reader, writer):
        protocol = ServerProtocol()
        protocol.receive_data(await reader.readuntil(b"\r\n\r\n"))
        protocol.send_response(protocol.accept(protocol.events_received()[0]))
        writer.write(b"".join(protocol.data_to_send()) + early)
        while not any(each.opcode is Opcode.CLOSE for each in heard) and (data := await reader.read(2**20)):
            protocol.receive_data(data)
            writer.write(b"" if heard else late)
            heard.extend(protocol.events_received())
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(url, create_connection=Chopped, proxy=None, max_size=100_000, close_timeout=1) as socket:
            yield socket, heard


async def read_all(socket):
    direct, every = [], []
    socket.on_message = lambda message: (direct.append(message), every.append(message))
    await socket.send(b"go" * 100, text=True)
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            every.append(await socket.recv(decode=False))
    return direct, every, closed.value


@pytest.mark.parametrize("seed", range(5))
async def test_messages_keep_their_order_among_pings_and_fragments(seed):
    whole = b"".join(frame(Opcode.BINARY, each) + frame(Opcode.PING, b"p") for each in MESSAGES)
    fragments = frame(Opcode.TEXT, b"in ", fin=False) + frame(Opcode.CONT, b"parts") + frame(Opcode.TEXT, b"last")
    late = whole + fragments + frame(Opcode.CLOSE, (4001).to_bytes(2))
    async with connected(frame(Opcode.TEXT, b"hello"), late, seed) as (socket, heard):
        direct, every, closed = await read_all(socket)
    assert (direct, every, closed.rcvd.code) == (MESSAGES, [b"hello", *MESSAGES, b"in parts", b"last"], 4001)
    assert (heard[0].opcode, heard[0].data) == (Opcode.TEXT, b"go" * 100)
    assert sum(each.opcode is Opcode.PONG for each in heard) == len(MESSAGES)


@pytest.mark.parametrize(
    ("bad", "code"), [(b"\x82\x7f" + (2**40).to_bytes(8), 1009), (b"\x82\x81abcde", 1002), (b"\xc2\x01a", 1002)]
)
async def test_the_library_refuses_a_frame_that_is_too_large_masked_or_compressed(bad, code):
    async with connected(b"", frame(Opcode.BINARY, b"good") + bad, 1) as (socket, _):
        _, every, closed = await read_all(socket)
    assert (every, closed.sent.code) == ([b"good"], code)


async def test_a_failure_of_the_listener_comes_out_of_recv():
    async with connected(b"", frame(Opcode.BINARY, b"a") * 2, 1) as (socket, _):
        socket.on_message = lambda message: 1 / 0
        await socket.send(b"go", text=False)
        with pytest.raises(ZeroDivisionError):
            await socket.recv()


async def test_messages_that_are_held_for_the_next_leave_in_order():
    async with connected(b"", b"", 1) as (socket, heard):
        for at, message in enumerate(MESSAGES, 1):
            socket.more_follows = at < len(MESSAGES)
            await socket.send(message)
    assert [each.data for each in heard[:-1]] == MESSAGES
