"""Plays a match at a real dealer: a seeded table for each rotation, and a process for each seat of each.

The tables take turns, a hand at a time. So only one bot thinks at once, and a match that is cut short has whole deals.
This process holds the connections, so a seat outlives its bot.
"""

import asyncio
import os
from contextlib import AsyncExitStack
from copy import deepcopy

import cutcard_client
from cutcard.errors import CutcardError
from cutcard.events import Event, StateChanged
from cutcard.turns import GameState
from cutcard.view import fold
from cutcard_client import Refreshed, Table
from cutcard_tools.match.forfeit_limit import ForfeitLimit
from cutcard_tools.match.plan import MatchPlan
from cutcard_tools.match.seated_bot import SeatedBot
from cutcard_tools.match.updates import Forfeit, LoggedAction, OnUpdate, PlayedDeal, PlayedHand, on_the_table

SERVER_FLAGS = ("--memory", "--limits", "load")
RECONNECT_S = 1
"""The dealer is local and stores nothing, so there is no point in waiting long for it to return."""


async def play_served(plan: MatchPlan, url: str, on_update: OnUpdate) -> None:
    limits = [ForfeitLimit() for _ in plan.specs]
    players = [[SeatedBot(plan, number, seat, limits) for seat in range(plan.seats)] for number in plan.rotations]
    everyone = [player for table in players for player in table]
    async with AsyncExitStack() as stack:
        stack.push_async_callback(_stop, everyone)
        await _start(everyone)
        rotations = []
        for number in plan.rotations:
            rotations.append(rotation := _Rotation(plan, number, players[number], on_update))
            await rotation.sit_down(url, stack)
        for _ in range(plan.deals):
            hands = [await rotation.play() for rotation in rotations]
            on_update(PlayedDeal([hand.winnings for hand in hands], hands))


async def _start(players: list[SeatedBot]) -> None:
    """Start a few processes at a time, so that competing for cores does not make them time out while loading."""
    cores = os.cpu_count() or 1
    for first in range(0, len(players), cores):
        starting = (player.start() for player in players[first : first + cores])
        for outcome in await asyncio.gather(*starting, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome


async def _stop(players: list[SeatedBot]) -> None:
    await asyncio.gather(*(player.stop() for player in players))


class _Rotation:
    """One table. It folds seat 0's events itself, because a client's view may already show the next hand."""

    def __init__(self, plan: MatchPlan, number: int, players: list[SeatedBot], on_update: OnUpdate) -> None:
        self._plan, self._number, self._players, self._on_update = plan, number, players, on_update
        self._seats: list[Table] = []
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()

    async def sit_down(self, url: str, stack: AsyncExitStack) -> None:
        plan, seed = self._plan, self._plan.seed_for("deals")
        host, *guests = [
            await stack.enter_async_context(cutcard_client.connect(url, reconnect_s=RECONNECT_S))
            for _ in range(plan.seats)
        ]
        table = await host.create(
            "seat 0", game=plan.game, seats=plan.seats, options=plan.options, practice=True, seed=seed
        )
        self._view = deepcopy(table.view)
        if (state := self._view.state) and state.hand:  # A lone seat is dealt in at once.
            self._events.put_nowait(StateChanged(seq=table.seq, state=state))
        stack.callback(asyncio.create_task(self._listen(table, table.seq)).cancel)
        self._seats = [table] + [await guest.join(table.code, f"seat {seat}") for seat, guest in enumerate(guests, 1)]

    async def _listen(self, table: Table, after: int) -> None:
        try:
            async for event in table.events():
                if event.seq > after:
                    self._events.put_nowait(event)
        except CutcardError:
            pass
        self._events.put_nowait(None)

    async def _next_state(self) -> GameState:
        while (event := await self._events.get()) and not isinstance(event, Refreshed):
            fold(self._view, event)
            if isinstance(event, StateChanged):
                if event.state.stopped:
                    raise CutcardError(f"the game stopped: {event.state.stopped}")
                if event.state.hand:
                    return event.state
        raise CutcardError("the match lost its dealer")

    async def _caught_up(self, seat: int, state: GameState) -> Table:
        table = self._seats[seat]
        await table.until(lambda: table.view.state and table.view.state.turn >= state.turn)
        return table

    async def play(self) -> PlayedHand:
        state, moves, cards = await self._next_state(), [], []
        for seat in range(self._plan.seats):
            # If nobody is to act, the next hand may have begun, so only the cards that seat 0 saw are known.
            view = self._view if state.to_act is None else (await self._caught_up(seat, state)).view
            cards.append(view.piles[f"hand:{seat}"].copy())
        while state.to_act is not None:
            moves.append(await self._take_turn(await self._caught_up(state.to_act, state), state.to_act))
            state = await self._next_state()
        assert state.winnings is not None
        return PlayedHand(
            deal=state.hand,
            rotation=self._number,
            bots=[self._plan.names[player.bot] for player in self._players],
            button=self._view.button,
            cards=cards,
            actions=moves,
            piles=on_the_table(self._view.piles),
            public=state.public,
            winnings=state.winnings,
        )

    async def _take_turn(self, table: Table, seat: int) -> LoggedAction:
        player = self._players[seat]
        answer = await player.answer(table.view)
        if not isinstance(answer, str):
            await table.act(answer)
            return LoggedAction.of(seat, answer, None)
        self._on_update(Forfeit(player.bot, answer))
        default = table.view.state.default if table.view.state else None
        assert default
        await table.act(default)
        return LoggedAction.of(seat, default, answer)
