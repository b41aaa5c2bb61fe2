"""Plays a match at a real dealer: a seeded table for each rotation, and a process for each seat of each.

The tables play each deal side by side, and only one bot thinks at a time.
This process holds the connections, so a seat outlives its bot.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack
from typing import TypeVar

from cutcard_tools.arena.match.bot_process import ProcessLink
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.rotation import Match
from cutcard_tools.arena.match.seated_bot import Link, SeatedBot
from cutcard_tools.arena.match.served_table import ServedTable
from cutcard_tools.arena.match.updates import OnUpdate
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.process import shorten_gc_pauses, usable_cores

SERVER_FLAGS = ("--memory", "--limits", "load", "--limit", "ping_s=1e9")
"""Without pings, a match that is suspended for a while keeps its connections."""

T = TypeVar("T")


async def play_served(
    plan: MatchPlan, on_update: OnUpdate, links: Mapping[int, Callable[[], Link]] | None = None
) -> None:
    """`links` makes the copies of those bots that run somewhere else."""
    match, thinking, everyone = Match(plan, on_update), asyncio.Lock(), list[SeatedBot]()
    cores = asyncio.Semaphore(usable_cores())

    def seated(rotation: int, seat: int, bot: int) -> SeatedBot:
        link = links[bot]() if links and bot in links else ProcessLink(plan.specs[bot], plan.output_of(rotation, seat))
        everyone.append(SeatedBot(plan, rotation, seat, link))
        return everyone[-1]

    async def start(table: ServedTable, seat: int) -> None:
        async with cores:  # Processes that competed for cores could time out while loading.
            await table.start(seat)

    tables = [
        ServedTable(match, number, [seated(number, *each) for each in enumerate(plan.lineup(number))], thinking)
        for number in plan.rotations
    ]
    async with AsyncExitStack() as stack:
        server = asyncio.create_task(asyncio.to_thread(LocalServer, *SERVER_FLAGS))
        stack.push_async_callback(_stop, server, everyone)
        await _together(start(table, seat) for table in tables for seat in range(plan.seats))
        for seat in (seat for table in tables for seat in table.seats):
            await seat.open((await asyncio.shield(server)).url)
            stack.callback(seat.close)
        shorten_gc_pauses()
        await match.play(tables, _together)


async def _together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but a failure cancels the rest."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise


async def _stop(server: asyncio.Task[LocalServer], players: list[SeatedBot]) -> None:
    async def stop_server() -> None:
        await asyncio.to_thread((await server).stop)

    await asyncio.gather(stop_server(), *(player.link.stop() for player in players), return_exceptions=True)
