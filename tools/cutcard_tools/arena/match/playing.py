"""The loop of every match. Whether a bot runs in this process, in another or on another machine is up to its link."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.benching import Bench
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.rotation import Position, Rotation
from cutcard_tools.arena.match.seated_bot import Link, SeatedBot
from cutcard_tools.arena.match.updates import OnUpdate, PartOfDeal, PlayedDeal
from cutcard_tools.bots.faults import BadBot, raised
from cutcard_tools.output.files import CannotCreate
from cutcard_tools.process import usable_cores

DEALS_IN_TURN = 5_000
"""Rotations that play in turn play so many deals at a time, as the first one's positions are kept for the others."""

NewLink = Callable[[int, int, int], Link]
"""It is given the rotation, the first seat and the bot."""


class Match:
    def __init__(self, plan: MatchPlan, new_link: NewLink, on_update: OnUpdate) -> None:
        benches = [Bench() for _ in plan.specs]

        def seated(rotation: int, seat: int, bot: int) -> SeatedBot:
            return SeatedBot(plan, rotation, seat, new_link(rotation, seat, bot), benches[bot])

        self._plan, self._on_update = plan, on_update
        self._rotations = [Rotation(plan, number, seated, on_update) for number in plan.rotations]

    async def play(self) -> None:
        with ExitStack() as records:
            try:
                await self._play(records)
            except (OSError, CannotCreate, BadBot):
                raise
            except BaseException as error:
                task = None if self._plan.local else asyncio.current_task()
                if type(error) is CutcardError or (task and task.cancelling()):
                    raise
                raise CutcardError(f"the game stopped: its rules raised {raised(error)}") from None
            finally:
                await self._stop(self._rotations)

    async def _play(self, records: ExitStack) -> None:
        """The first rotation leads. Another takes over its position wherever it would not have had the same deal.

        That happens when a game ends at one table and goes on at another, or if a deal depends on the hands before.
        """
        plan, rotations, orders = self._plan, self._rotations, self._plan.orders()
        stretch = DEALS_IN_TURN if plan.in_turn else 1
        await self._load(rotations[:1] if plan.in_turn else rotations)
        needs_events = plan.keeps_logs or any(bot.has_hand_over for each in rotations for bot in each.bots)
        for first in range(1, plan.deals + 1, stretch):
            count = min(stretch, plan.deals + 1 - first)
            deals = [(order, PlayedDeal.empty(len(rotations))) for order in islice(orders, count)]
            leads: list[Position] = []
            for number, rotation in enumerate(rotations):
                if plan.in_turn and (first, number) != (1, 0):
                    await self._load([rotation])
                if first == 1 and needs_events:
                    rotation.open_records(records)
                for at, (order, played) in enumerate(deals):
                    position = rotation.begin(order, needs_events)
                    if plan.independent or len(rotations) == 1:
                        pass
                    elif number == 0:
                        leads.append(position._replace(table=position.table.twin()))
                    elif position[:2] != leads[at][:2]:
                        rotation.take_over(leads[at])
                    await rotation.play(first + at, played)
                    if rotation is rotations[-1]:
                        self._on_update(played)
                    elif plan.in_turn:
                        self._on_update(PartOfDeal())
                if plan.in_turn:
                    await self._stop([rotation])

    async def _load(self, rotations: Sequence[Rotation]) -> None:
        seats = [partial(each.load, seat) for each in rotations for seat in range(self._plan.seats)]
        await self._do(seats, usable_cores())  # Processes that competed for cores could time out while loading.

    async def _stop(self, rotations: Sequence[Rotation]) -> None:
        stops = [bot.stop for rotation in rotations for bot in rotation.bots]
        await self._do(stops, len(stops))

    async def _do(self, work: Iterable[Callable[[], Awaitable[None]]], at_once: int) -> None:
        waiting = iter(work)

        async def worker() -> None:
            for each in waiting:
                await each()

        if self._plan.local:  # There is no event loop then.
            return await worker()
        tasks = [asyncio.create_task(worker()) for _ in range(at_once)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        return None
