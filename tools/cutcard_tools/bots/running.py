"""Plays a bot's seat at a table, among people."""

from __future__ import annotations

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from cutcard.errors import Conflict, IllegalAction, NotAllowed, NotSeated, NotYourTurn
from cutcard.turns import Action, Bot, Turn, checked
from cutcard_tools.bots.faults import illegal, raised

if TYPE_CHECKING:  # A match starts many processes that load a bot and have no use for the client.
    from cutcard_client import Table

Report = Callable[[str], object]


async def run_bot(table: Table, bot: Bot, report: Report) -> None:
    """Play until the game ends or the seat is given up. `report` is called with unsanitized text for each fault."""
    if table.view.state is None or table.seat is None:
        raise NotAllowed("a bot needs a seat at a table with a game, such as holdem")
    thread = _BotThread(bot)
    tasks = [asyncio.create_task(_take_turns(table, thread, report)), asyncio.create_task(_stay_in_chips(table))]
    try:
        # `_stay_in_chips` notices the end of the game even while the bot hangs.
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        with suppress(NotSeated):
            done.pop().result()
    finally:
        thread.stop()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _take_turns(table: Table, thread: _BotThread, report: Report) -> None:
    async for turn in table.turns():
        action, fault = await thread.decide(turn)
        if fault:
            report(f"{fault}; playing {action.action} instead")
        try:
            await table.act(action)
        except (Conflict, NotYourTurn):
            report("the answer came too late, and the clock had played")


async def _stay_in_chips(table: Table) -> None:
    """Rebuy whenever the seat has too little to be dealt in. Returns when the game is over."""
    judged = None
    while True:
        state = table.view.state
        assert state and table.seat is not None
        if state.over or state.stopped:
            return
        # With no pause the next hand may already have begun, without this seat.
        resting = state.to_act is None or table.seat not in state.playing
        if resting and state.chips[table.seat] < _stake(table) and judged != state.hand:
            judged = state.hand
            with suppress(NotAllowed):
                await table.rebuy()
        else:
            await table.until(lambda seen=state: table.view.state is not seen)  # type: ignore[misc]


def _stake(table: Table) -> int:
    """The chips needed to be dealt in."""
    view = table.view
    return view.state.stake if view.state and not view.options["top_up"] else 0


class _BotThread:
    """Calls a bot on its own thread, so that the client can answer pings and send cuts meanwhile.

    The thread is a daemon, because an executor's thread would keep the process alive for as long as a bot hangs.
    """

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._asked: SimpleQueue[tuple[Turn[Any], Future[tuple[Any, str | None]]] | None] = SimpleQueue()
        threading.Thread(target=self._answer, name="bot", daemon=True).start()

    def stop(self) -> None:
        self._asked.put(None)

    def _answer(self) -> None:
        while asked := self._asked.get():
            turn, future = asked
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result((self._bot(turn), None))
                except BaseException as error:
                    future.set_result((None, raised(error)))

    async def decide(self, turn: Turn[Any]) -> tuple[Action, str | None]:
        """Return the bot's action and None. If the bot fails, return the default action and what went wrong."""
        legal, default = turn.legal, turn.default
        # Give the bot copies, because these belong to the client's view and a bot may change them.
        turn.legal, turn.default, turn.chips, turn.public = deepcopy((legal, default, turn.chips, turn.public))
        future: Future[tuple[Any, str | None]] = Future()
        self._asked.put((turn, future))
        answer, fault = await asyncio.wrap_future(future)
        try:
            if inspect.isawaitable(answer):
                answer = await answer
        except (Exception, SystemExit) as error:
            fault = raised(error)
        try:
            return (default, fault) if fault else (checked(answer, legal), None)
        except IllegalAction as error:
            return default, illegal(error, self._bot)
