"""The course of a neighbour's run: learn the limits, set its workers up, let them work, and leave."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from cutcard_tools.load.neighbour.client import Client, Refused, Shared
from cutcard_tools.load.neighbour.kinds import KINDS, Kind
from cutcard_tools.load.neighbour.order import MIX, Order, Report
from cutcard_tools.load.neighbour.worker import Worker

SETTING_UP = 8
"""Copies of a kind that set up at once. If all did, none might be ready in time."""

LATE_S = 30
"""How long past the time for setting up to wait for a first worker of each kind."""

OVERRUN_S = 2
"""Work goes on for this much longer unless it is stopped, since whoever measures starts a little later."""

LEAVING = 16
"""Connections that give up places at the end."""


class Neighbour:
    def __init__(self, order: Order) -> None:
        self.shared = Shared(order)
        self.stop = asyncio.Event()
        """Set this to end early and still get a report."""
        self._start = asyncio.Event()

    async def run(self, started: Callable[[], None] = lambda: None) -> Report:
        """`started` is called when the set-up is over."""
        shared, order = self.shared, self.shared.order
        async with asyncio.TaskGroup() as tasks:
            working = tasks.create_task(self._work(started))
            await self.stop.wait()
            working.cancel()
        done, errors = dict(shared.done.most_common()), dict(shared.errors.most_common())
        connections, dropped = shared.most_connections, shared.dropped
        with suppress(TimeoutError):
            async with asyncio.timeout(order.leave_s), asyncio.TaskGroup() as tasks:
                tokens = list(shared.tokens)
                for first in range(LEAVING if order.leave_s else 0):
                    tasks.create_task(self._leave(tokens[first::LEAVING]))
        return Report(
            kind=order.kind,
            spread=order.spread,
            address=order.source,
            connections=connections,
            done=done,
            errors=errors,
            dropped=dropped,
            not_left=len(shared.tokens),
        )

    async def _work(self, started: Callable[[], None]) -> None:
        order = self.shared.order
        async with asyncio.TaskGroup() as tasks:
            with suppress(TimeoutError):
                async with asyncio.timeout(order.set_up_s + LATE_S):
                    await self._set_up(tasks)
            self._start.set()
            started()
            await asyncio.sleep(order.seconds + OVERRUN_S)
            self.stop.set()

    async def _set_up(self, tasks: asyncio.TaskGroup) -> None:
        """Start the workers, and wait until all are ready, or their time is over and one of each kind is."""
        order, client = self.shared.order, Client(self.shared)
        try:
            await client.connect()  # Its `hello` has the limits.
        finally:
            client.drop()
        kinds = list(KINDS.values()) if order.kind == MIX else [KINDS[order.kind]]
        groups = [self._workers(kind, kinds) for kind in kinds]

        async def start(kind: Kind, workers: list[Worker]) -> None:
            for worker in workers:
                tasks.create_task(worker.run(kind.work))
                await worker.is_set_up.wait()

        starting = [
            tasks.create_task(start(kind, workers[first::SETTING_UP]))
            for kind, workers in zip(kinds, groups, strict=True)
            for first in range(SETTING_UP)
        ]
        await asyncio.wait(starting, timeout=order.set_up_s)
        for workers in groups:
            await workers[0].is_set_up.wait()

    def _workers(self, kind: Kind, kinds: list[Kind]) -> list[Worker]:
        """The copies of one kind, within its share of the address's connections."""
        order, limits = self.shared.order, self.shared.limits
        allowed = min(limits.connections_per_address, limits.connections) - order.spare_connections
        if order.spread:
            share = allowed // len(kinds)
            most_watchers = share - kind.connections
        else:
            share = 0
            most_watchers = (allowed - sum(each.connections for each in kinds)) // max(1, sum(k.watched for k in kinds))
        watchers = max(1, min(limits.watchers, most_watchers)) if kind.watched else 0
        copies = max(1, share // (kind.connections + watchers))
        return [Worker(self.shared, self._start, number, copies, watchers) for number in range(copies)]

    async def _leave(self, tokens: list[str]) -> None:
        client = Client(self.shared)
        try:
            for token in tokens:
                reply = await client.burst({"type": "join", "token": token}, counted=False)
                if not reply.code:
                    client.token = token
                    with suppress(Refused):
                        await client.leave()
                    client.forget_place()
                elif reply.code == "bad_token":
                    self.shared.tokens.discard(token)
        finally:
            client.drop()
