"""Runs a neighbour: it learns the limits, sets up its workloads, runs them, and leaves its tables."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from cutcard_tools.load.neighbour.client import NeighbourClient, NeighbourState, Refused
from cutcard_tools.load.neighbour.kinds import KINDS, Kind
from cutcard_tools.load.neighbour.messages import NeighbourPlan, NeighbourReport
from cutcard_tools.load.neighbour.workload import Workload
from cutcard_tools.load.plan import MIX

SETTING_UP = 8
"""How many copies of a kind set up at once. If all did, none might be ready in time."""

LATE_S = 30
"""How much longer than the set-up time to wait for the first workload of each kind."""

OVERRUN_S = 2
"""Unless it is stopped, work continues this much longer than planned, because measuring starts a little later."""

LEAVING = 16
"""Connections that give up places at the end."""


class Neighbour:
    def __init__(self, plan: NeighbourPlan) -> None:
        self.shared = NeighbourState(plan)
        self.stop = asyncio.Event()
        """Set this to end early and still get a report."""
        self._start = asyncio.Event()

    async def run(self, started: Callable[[], None] = lambda: None) -> NeighbourReport:
        """`started` is called when the set-up is over."""
        shared, plan = self.shared, self.shared.plan
        async with asyncio.TaskGroup() as tasks:
            working = tasks.create_task(self._work(started))
            await self.stop.wait()
            done, errors = dict(shared.done.most_common()), dict(shared.errors.most_common())
            connections, dropped, shared.stopping = shared.most_connections, shared.dropped, True
            while shared.arriving and (await asyncio.wait(shared.arriving, timeout=plan.leave_s))[0]:
                pass
            working.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(plan.leave_s) as patience, asyncio.TaskGroup() as tasks:
                tokens = list(shared.tokens)
                for first in range(LEAVING if plan.leave_s else 0):
                    tasks.create_task(self._leave(tokens[first::LEAVING], patience))
        return NeighbourReport(
            kind=plan.kind,
            spread=plan.spread,
            address=plan.source,
            connections=connections,
            done=done,
            errors=errors,
            dropped=dropped,
            not_left=len(shared.tokens),
        )

    async def _work(self, started: Callable[[], None]) -> None:
        plan = self.shared.plan
        async with asyncio.TaskGroup() as tasks:
            with suppress(TimeoutError):
                async with asyncio.timeout(plan.set_up_s + LATE_S):
                    await self._set_up(tasks)
            self._start.set()
            started()
            await asyncio.sleep(plan.seconds + OVERRUN_S)
            self.stop.set()

    async def _set_up(self, tasks: asyncio.TaskGroup) -> None:
        """Start the workloads and wait until all are ready. Once set-up time is over, one of each kind is enough."""
        plan, client = self.shared.plan, NeighbourClient(self.shared)
        try:
            await client.connect()  # Its `hello` has the limits.
        finally:
            client.drop()
        kinds = list(KINDS.values()) if plan.kind == MIX else [KINDS[plan.kind]]
        groups = [self._workloads(kind, kinds) for kind in kinds]

        async def start(kind: Kind, workloads: list[Workload]) -> None:
            for workload in workloads:
                tasks.create_task(workload.run(kind.work))
                await workload.is_set_up.wait()

        starting = [
            tasks.create_task(start(kind, workloads[first::SETTING_UP]))
            for kind, workloads in zip(kinds, groups, strict=True)
            for first in range(SETTING_UP)
        ]
        await asyncio.wait(starting, timeout=plan.set_up_s)
        for workloads in groups:
            await workloads[0].is_set_up.wait()

    def _workloads(self, kind: Kind, kinds: list[Kind]) -> list[Workload]:
        """Make as many copies of one kind as fit in its share of the address's connections."""
        plan, limits = self.shared.plan, self.shared.limits
        allowed = min(limits.connections_per_address, limits.connections) - plan.spare_connections
        if plan.spread:
            share = allowed // len(kinds)
            most_watchers = share - kind.connections
        else:
            share = 0
            most_watchers = (allowed - sum(each.connections for each in kinds)) // max(1, sum(k.watched for k in kinds))
        watchers = max(1, min(limits.watchers, most_watchers)) if kind.watched else 0
        copies = max(1, share // (kind.connections + watchers))
        return [Workload(self.shared, self._start, number, copies, watchers) for number in range(copies)]

    async def _leave(self, tokens: list[str], patience: asyncio.Timeout) -> None:
        client = NeighbourClient(self.shared)
        try:
            for token in tokens:
                with suppress(Refused):  # The place is gone already.
                    await client.ask({"type": "join", "token": token})
                    client.token = token
                    await client.leave()
                    if not patience.expired():
                        patience.reschedule(asyncio.get_running_loop().time() + self.shared.plan.leave_s)
                client.token = None
                self.shared.tokens.discard(token)
        finally:
            client.drop()
