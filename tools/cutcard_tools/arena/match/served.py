"""Plays a match at a real dealer: a seeded table for each rotation, and a process for each seat of each.

The tables play each deal side by side, so a match that is cut short has whole deals. Only one bot thinks at a time.
This process holds the connections, so a seat outlives its bot.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack
from typing import TypeVar

from cutcard_tools.arena.match.bot_process import ProcessLink
from cutcard_tools.arena.match.forfeit_limit import ABSENT, CONNECTION_BROKE, NOT_CONNECTED, NOT_LOADED, ForfeitLimit
from cutcard_tools.arena.match.in_step import out_of_step
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seated_bot import Link, SeatedBot
from cutcard_tools.arena.match.served_table import ServedTable
from cutcard_tools.arena.match.updates import Forfeit, OnUpdate, PlayedDeal
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.process import shorten_gc_pauses, usable_cores

SERVER_FLAGS = ("--memory", "--limits", "load", "--limit", "ping_s=1e9")
"""Without pings, a match that is suspended for a while keeps its connections."""

T = TypeVar("T")


async def play_served(
    plan: MatchPlan, on_update: OnUpdate, links: Mapping[int, Callable[[], Link]] | None = None
) -> None:
    """`links` makes the copies of those bots that run somewhere else."""
    limits, thinking = [ForfeitLimit() for _ in plan.specs], asyncio.Lock()

    def seated(rotation: int, seat: int, bot: int) -> SeatedBot:
        link = links[bot]() if links and bot in links else ProcessLink(plan.specs[bot], plan.output_of(rotation, seat))
        return SeatedBot(plan, rotation, seat, link, limits[bot], thinking)

    players = [[seated(number, *each) for each in enumerate(plan.lineup(number))] for number in plan.rotations]
    everyone = [player for table in players for player in table]
    async with AsyncExitStack() as stack:
        server = asyncio.create_task(asyncio.to_thread(LocalServer, *SERVER_FLAGS))
        stack.push_async_callback(_stop, server, everyone)
        await _start(plan, everyone, on_update)
        url = (await asyncio.shield(server)).url
        tables = [ServedTable(plan, number, players[number], on_update) for number in plan.rotations]
        for table in tables:
            await table.connect(url, stack)
        shorten_gc_pauses()
        await _play(plan, tables, on_update)


async def _play(plan: MatchPlan, tables: list[ServedTable], on_update: OnUpdate) -> None:
    for deal in range(1, plan.deals + 1):
        if deal == 1 or out_of_step(plan, [each.dealt for each in tables], [each.new_game for each in tables]):
            await _together(table.sit_down(deal) for table in tables)
        played = await _together(table.play(deal) for table in tables)
        on_update(PlayedDeal([winnings for winnings, _ in played], [hand for _, hand in played if hand]))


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


async def _start(plan: MatchPlan, players: list[SeatedBot], on_update: OnUpdate) -> None:
    """Start a few processes at a time, so that competing for cores does not make them time out while loading."""
    cores = asyncio.Semaphore(usable_cores())

    async def start(player: SeatedBot) -> None:
        async with cores:
            try:
                if not player.limit.benched:
                    await player.start()
            except BadBot as error:
                if not plan.benches_unloadable:
                    raise
                player.limit.benched = ABSENT if str(error) in (NOT_CONNECTED, CONNECTION_BROKE) else NOT_LOADED
                on_update(Forfeit(player.bot, str(error), of_turn=False))

    await _together(map(start, players))


async def _stop(server: asyncio.Task[LocalServer], players: list[SeatedBot]) -> None:
    async def stop_server() -> None:
        await asyncio.to_thread((await server).stop)

    await asyncio.gather(stop_server(), *(player.link.stop() for player in players), return_exceptions=True)
