"""A client that knows only websockets, JSON and msgpack, as an outside program would."""

import asyncio
import json

import msgpack
from websockets.asyncio.client import connect

PATIENCE_S = 20


class Wire:
    """`frames` keeps every frame received, decoded; `events` those that were events."""

    def __init__(self, socket, codec):
        self.socket, self.codec = socket, codec
        self.frames, self.events = [], []
        self.seat = self.place = self.token = self.table = None

    @classmethod
    async def open(cls, url, codec="json", **options):
        """Connect and read `hello`. With `codec=None` no subprotocol is offered."""
        offered = [f"cutcard.v1.{codec}"] if codec else None
        options = {"max_queue": None, "max_size": None, "close_timeout": 1} | options
        wire = cls(await connect(url, subprotocols=offered, proxy=None, **options), codec)
        wire.hello = await wire.receive()
        return wire

    async def send(self, type, **fields):
        """`source` stands for `from`, which Python keeps for itself."""
        message = {"type": type} | {"from" if name == "source" else name: value for name, value in fields.items()}
        await self.socket.send(msgpack.packb(message) if self.codec == "msgpack" else json.dumps(message))

    async def receive(self):
        async with asyncio.timeout(PATIENCE_S):
            data = await self.socket.recv()
        frame = json.loads(data) if isinstance(data, str) else msgpack.unpackb(data)
        self.frames.append(frame)
        if frame["type"] not in ("hello", "ok", "error"):
            self.events.append(frame)
        return frame

    async def wait_for(self, *types):
        while (frame := await self.receive())["type"] not in types:
            pass
        return frame

    async def reply(self):
        reply = await self.wait_for("ok", "error")
        if "token" in reply:
            self.seat, self.place, self.token, self.table = (reply[key] for key in ("seat", "place", "token", "table"))
        return reply

    async def ask(self, type, **fields):
        """The reply, whichever it is."""
        await self.send(type, **fields)
        return await self.reply()

    async def ok(self, type, **fields):
        reply = await self.ask(type, **fields)
        assert reply["type"] == "ok", reply
        return reply

    async def refused(self, code, type, **fields):
        """The error's message."""
        reply = await self.ask(type, **fields)
        assert reply.get("code") == code, reply
        return reply["message"]

    async def view(self):
        return (await self.ok("look"))["view"]

    async def record_pages(self, **fields):
        pages = [await self.ok("record", **fields)]
        while pages[-1]["more"]:
            pages.append(await self.ok("record", after=pages[-1]["seq"], **fields))
        return pages

    async def whole_record(self, **fields):
        return [entry for page in await self.record_pages(**fields) for entry in page["entries"]]

    async def pile(self, name):
        return (await self.view())["piles"][name]

    async def hand(self):
        return await self.pile(f"hand:{self.seat}")

    async def closed(self):
        """The close code and reason, once the dealer has closed the connection."""
        async with asyncio.timeout(PATIENCE_S):
            await self.socket.wait_closed()
        return self.socket.close_code, self.socket.close_reason

    def drop(self):
        """Lose the connection without a goodbye."""
        self.socket.transport.abort()
