"""Each thing that `network.websocket` relies on in the websockets library, and its fast path against the parser."""

import gc
import random
import weakref

import pytest
from websockets.frames import Frame, Opcode

from cutcard_server.network.websocket import WebSocket

HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def opened(most_bytes=1000):
    websocket = WebSocket(most_bytes)
    (request,) = websocket.receive(HANDSHAKE)
    assert websocket.accept(request) is None and not request.headers
    assert websocket.has_output and websocket.take_output().startswith(b"HTTP/1.1 101") and not websocket.has_output
    return websocket


def frame(data, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def test_what_is_no_http_request_is_noticed():
    websocket = WebSocket(1000)
    assert websocket.receive(b"hello\r\n\r\n") == [] and websocket.got_no_request
    assert not opened().got_no_request


@pytest.mark.parametrize("most_bytes", [10, 1000])
def test_a_message_past_the_limit_closes_with_the_limit_named(most_bytes):
    websocket = opened(most_bytes)
    assert websocket.receive(frame(bytes(most_bytes + 1))) == []
    assert websocket.take_output().endswith(b"\x03\xf1the limit frame_bytes is %d" % most_bytes) and websocket.finished


def test_nothing_is_read_after_text_that_is_not_utf_8():
    websocket = opened()
    assert websocket.receive(frame(b"\xff", Opcode.TEXT) + frame(b"a")) == []
    assert websocket.finished and websocket.receive(frame(b"a")) == []


def test_a_released_websocket_is_freed_without_the_collector():
    websocket = opened()
    websocket.receive(frame(b"a" * 2000))
    protocol = weakref.ref(websocket._protocol)
    gc.disable()
    try:
        websocket.release()
        del websocket
        assert protocol() is None
    finally:
        gc.enable()


def test_a_lone_short_frame_skips_the_parser():
    websocket = opened()
    websocket._protocol.receive_data = None
    assert websocket.receive(frame(b"hi", Opcode.TEXT)) == [(b"hi", True)]


@pytest.mark.parametrize("seed", range(20))
def test_messages_are_the_same_however_the_bytes_arrive(seed):
    rng, websocket, pieces, sent = random.Random(seed), opened(), [], []
    for _ in range(50):
        # With a mask of zeros, a payload can itself look like a short frame.
        data = rng.choice([rng.randbytes(rng.choice([0, 5, 125, 126])), frame(b"decoy")])
        sent.append((data, False))
        if len(data) < 126 and rng.random() < 0.5:
            pieces += [bytes([0x82, 0x80 + len(data)]) + bytes(4), data]
        elif rng.random() < 0.5:
            pieces += [frame(data[:2], fin=False), frame(b"", Opcode.PING), frame(data[2:], Opcode.CONT)]
        else:
            pieces.append(frame(data))
    received, pending = [], b""
    for piece in filter(None, pieces):
        pending += piece
        if rng.random() < 0.7:
            received, pending = received + websocket.receive(pending), b""
    assert [each for each in received + websocket.receive(pending + frame(b"", Opcode.PING)) if each] == sent
