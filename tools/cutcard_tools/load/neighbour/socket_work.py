"""The kinds of work below the commands: frames, connections and HTTP."""

import asyncio
from contextlib import suppress
from itertools import cycle, product

from websockets.uri import parse_uri

from cutcard_tools.load.generator.raw_websocket import BINARY, FINAL, PING, TEXT, frame, tls
from cutcard_tools.load.neighbour.client import RETRY_S
from cutcard_tools.load.neighbour.workload import Workload
from cutcard_tools.load.plan import Encoding

FLOOD_FRAMES, FLOODS_AT_ONCE = 100, 100
HOLD_S = 0.5
"""How long an unfinished frame or request waits for its last byte."""

ROUTES = ("/healthz", "/readyz", "/where", "/", "/t/K7QM2XWD", "/web/main.js", "/web/grain.png", "/none")
HEADERS = 120
"""websockets reads at most 128."""

_CONTINUATION = 0


async def unreadable(workload: Workload) -> None:
    """Send invalid frames of the largest size, whose error is found late or takes long to describe."""
    client, size = workload.client(Encoding.JSON), workload.limits.frame_bytes
    fields = b",".join(b'"f%04x":0' % number for number in range(size // 10 - 2))
    texts = [
        b'{"type":"deal",' + fields + b"}",
        b'{"type":"' + b"deal" * (size // 4 - 3) + b'"}',
        b'{"cards":[' + b"[]," * (size // 3 - 4),
        b"[" * size,
    ]
    frames = [*(frame(FINAL | TEXT, text.ljust(size)) for text in texts), frame(FINAL | BINARY, b"\x91" * size)]
    await workload.ready()
    for each in cycle(frames):
        await client.flood(each, "frame", 1, len(frames))


async def _flood(workload: Workload, frames: bytes, name: str) -> None:
    await (client := workload.client()).connect()
    await workload.ready()
    while True:
        await client.flood(frames, name, FLOOD_FRAMES, FLOODS_AT_ONCE)


async def empty(workload: Workload) -> None:
    """Flood the dealer with empty frames. Half are whole messages, and the other half are fragments of one message."""
    half = FLOOD_FRAMES // 2
    fragments = frame(TEXT, b"") + frame(_CONTINUATION, b"") * (half - 2) + frame(FINAL | _CONTINUATION, b"")
    await _flood(workload, frame(FINAL | TEXT, b"") * half + fragments, "frame")


async def pings(workload: Workload) -> None:
    await _flood(workload, frame(FINAL | PING, b"") * (FLOOD_FRAMES - 1) + frame(FINAL | PING, b"p" * 125), "ping")


async def unfinished(workload: Workload) -> None:
    client, whole = workload.client(), frame(FINAL | TEXT, b" " * workload.limits.frame_bytes)
    await client.connect()
    await workload.ready()
    while True:
        (websocket := await client.connect()).write(whole[:-1])
        await asyncio.sleep(HOLD_S)
        if websocket.alive:
            await client.flood(whole[-1:], "frame", 1)


async def connections(workload: Workload) -> None:
    client = workload.client()
    await workload.ready()
    while True:
        await client.connect()
        workload.shared.done["connection"] += 1
        client.drop()


async def http(workload: Workload, *, hold_s: float = 0) -> None:
    """Request every route with the smallest and the largest request.

    With `hold_s`, send only the largest, and hold its last byte back for that long.
    """
    shared, uri = workload.shared, parse_uri(workload.shared.plan.url)
    source = (shared.plan.source, 0) if shared.plan.source else None
    header = "Accept-Encoding: ".ljust(min(8000, (workload.limits.frame_bytes - 512) // HEADERS - 2), "x") + "\r\n"
    largest = header * HEADERS + "Accept-Encoding: gzip\r\n"
    await workload.ready()
    for route, headers in cycle(product(ROUTES, [largest] if hold_s else ["", largest])):
        request = f"GET {uri.path.rstrip('/')}{route} HTTP/1.1\r\nHost: {uri.host}\r\n{headers}\r\n".encode()
        answer = b""
        with suppress(OSError):
            secure = tls() if uri.secure else None
            reader, writer = await asyncio.open_connection(uri.host, uri.port, ssl=secure, local_addr=source)
            shared.count_connection(1)
            try:
                writer.write(request[:-1])
                await asyncio.sleep(hold_s)
                writer.write(request[-1:])
                answer = await reader.read()
            finally:
                shared.count_connection(-1)
                writer.transport.abort()
        status = answer[9:12].decode("ascii", "replace")
        if status in ("200", "404"):
            shared.done["request"] += 1
        else:
            shared.errors[f"http_{status}" if status.isdigit() else "no_connection"] += 1
            await asyncio.sleep(RETRY_S)
