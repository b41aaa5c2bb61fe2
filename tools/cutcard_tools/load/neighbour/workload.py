"""One copy of a kind of work, with its connections and watchers."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from time import perf_counter
from typing import Any, TypeVar

from cutcard_tools.load.generator.raw_websocket import FINAL, PONG
from cutcard_tools.load.neighbour.client import RETRY_S, Command, Message, NeighbourClient, NeighbourState, Refused
from cutcard_tools.load.plan import Encoding

T = TypeVar("T")

CHECK_S = 0.5
"""How often a watcher finds out whether it was dropped."""

WIDE = "\N{PLAYING CARD ACE OF SPADES}"
"""A character that takes four bytes, in UTF-8 and in memory."""


class Workload:
    """This is copy `number`, from 0, of `copies`. It has enough connections for `watchers` watchers."""

    def __init__(self, shared: NeighbourState, start: asyncio.Event, number: int, copies: int, watchers: int) -> None:
        self.shared, self.limits = shared, shared.limits
        self.number, self.copies, self.watchers = number, copies, watchers
        self.name = WIDE * self.limits.name_chars
        self.is_set_up = asyncio.Event()
        self._start = start
        self._set_up_by = perf_counter() + shared.plan.set_up_s
        self._clients: list[NeighbourClient] = []

    async def run(self, work: Callable[["Workload"], Awaitable[None]]) -> None:
        """Work until cancelled. Start again after a refusal that the work cannot recover from."""
        while True:
            try:
                async with asyncio.TaskGroup() as self._tasks:
                    await work(self)
            except* Refused:
                pass
            finally:
                while self._clients:
                    self._clients.pop().drop()
            await asyncio.sleep(10 * RETRY_S)

    @property
    def set_up_s(self) -> float:
        """The time left for setting up."""
        return max(0, self._set_up_by - perf_counter())

    async def ready(self) -> None:
        """End the set-up, and wait so that all workers start together."""
        self.is_set_up.set()
        await self._start.wait()

    async def together(self, steps: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        """Run these at the same time. Unlike `asyncio.gather`, a refusal of one ends them all."""
        return await asyncio.gather(*map(self._tasks.create_task, steps))

    def client(self, encoding: Encoding | None = None) -> NeighbourClient:
        """Clients take the codecs in turn, so that the dealer must encode each event in both."""
        in_turn = (Encoding.JSON, Encoding.MSGPACK)[(self.number + len(self._clients)) % 2]
        self._clients.append(client := NeighbourClient(self.shared, encoding or in_turn))
        return client

    def create(self, **fields: Any) -> Command:
        """Build a `create` command. A table without a game gets the most seats and the biggest pack."""
        plan = self.shared.plan
        biggest = {} if "game" in fields else {"seats": 12, "decks": plan.decks, "jokers": 2, "audit": "full"}
        return {"type": "create", "name": self.name, "key": plan.create_key} | biggest | fields

    async def host(self, **fields: Any) -> tuple[NeighbourClient, Message]:
        client = self.client()
        return client, await client.take_place(self.create(**fields))

    def watch(self, table: str) -> Command:
        return {"type": "join", "table": table, "name": self.name, "watch": True}

    async def add_watchers(self, table: str, *, reading: bool, asking: Command | None = None) -> None:
        """Add watchers that reconnect when dropped. Any that have not joined when set-up ends join during the work."""
        joining = [self._tasks.create_task(self._add_watcher(table, reading, asking)) for _ in range(self.watchers)]
        await asyncio.wait(joining, timeout=self.set_up_s)

    async def _add_watcher(self, table: str, reading: bool, asking: Command | None) -> None:
        await (client := self.client()).take_place(self.watch(table))
        self._tasks.create_task(self._keep_watching(client, reading, asking))

    async def _keep_watching(self, client: NeighbourClient, reading: bool, asking: Command | None) -> None:
        await self.is_set_up.wait()
        await self._start.wait()
        while True:
            websocket = await client.connect()
            if not reading:
                websocket.stop_reading()
            if asking:
                client.send_unread(asking, self.limits.command_burst)
                self.shared.done[f"unread {asking['type']}"] += self.limits.command_burst
            while websocket.alive:
                await asyncio.sleep(CHECK_S)
                if not reading:  # Without reading, only a write shows that the connection has ended.
                    websocket.send(b"", FINAL | PONG)
