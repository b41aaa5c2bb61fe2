"""Plays a bot's seat at a table, among people."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import msgspec

from cutcard.errors import Conflict, IllegalAction, NotAllowed, NotSeated, NotYourTurn
from cutcard.hand_result import HandResult
from cutcard.turns import Action, Bot, Legal, Turn, checked
from cutcard_client import Disconnected, Table
from cutcard_tools.bots.faults import illegal, raised, shortened
from cutcard_tools.bots.loading import HandOver, hand_over_of
from cutcard_tools.bots.messages import own_copy

LAST_HAND_OVER_S = 5
"""How long a bot has for hearing of the last hand, once the game is over."""

Report = Callable[[str], object]
_Outcome = tuple[Any, str | None]

_encode = msgspec.msgpack.encode
_decode_copies = msgspec.msgpack.Decoder(tuple[list[Legal], Action, list[int], dict[str, Any]]).decode


async def run_bot(table: Table, bot: Bot, report: Report) -> None:
    """Play until the game ends or the seat is given up. `report` is called with unsanitized text for each fault.

    After a fault in the game's rules the bot waits for the host to deal again, unless it is the host itself.
    """
    if table.view.state is None or table.seat is None:
        raise NotAllowed("a bot needs a seat at a table with a game, such as holdem")
    thread, hand_over = _BotThread(), hand_over_of(bot)
    playing = asyncio.create_task(_take_turns(table, bot, hand_over, thread, report))
    tasks = [playing, asyncio.create_task(_stay_in_chips(table, report))]
    try:
        # `_stay_in_chips` notices the end of the game even while the bot hangs.
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        with suppress(NotSeated):
            done.pop().result()
        if hand_over:
            await asyncio.wait([playing], timeout=LAST_HAND_OVER_S)
    finally:
        thread.stop()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _take_turns(table: Table, bot: Bot, hand_over: HandOver | None, thread: "_BotThread", report: Report) -> None:
    async def tell(result: HandResult) -> None:
        if hand_over and (fault := (await thread.call(hand_over, own_copy(result)))[1]):
            report(f"hand_over failed: {fault}")

    while True:
        async for turn in table.turns(tell if hand_over else None):
            default = turn.default
            action, fault = await _decide(bot, turn, thread)
            if fault:
                report(f"{fault}; playing {action.action} instead")
            try:
                await _act(table, action, default, report)
            except (Conflict, NotYourTurn):
                report("the answer came too late, and the clock had played")
            except Disconnected as error:  # If the place is lost as well, `turns` raises.
                report(str(error))
        if not _waits_for_the_host(table):
            return
        await table.until(lambda: not _waits_for_the_host(table))


async def _act(table: Table, action: Action, default: Action, report: Report) -> None:
    """A game may refuse an action that it has offered. The turn is then still open."""
    try:
        await table.act(action)
    except IllegalAction as refusal:
        if action == default:
            report(f"the game refused its own default: {shortened(str(refusal))}")
        else:
            report(f"the game refused {action.action}: {shortened(str(refusal))}; playing {default.action} instead")
            await _act(table, default, default, report)


def _waits_for_the_host(table: Table) -> bool:
    view = table.view
    stopped = view.state and view.state.stopped and not view.state.over
    return bool(stopped and view.host != table.place and view.person(table.place))


async def _decide(bot: Bot, turn: Turn[Any], thread: "_BotThread") -> tuple[Action, str | None]:
    """Return the bot's action and None. If the bot fails, return the default action and what went wrong."""
    legal, default = turn.legal, turn.default
    # Give the bot copies, because these belong to the client's view and a bot may change them.
    turn.legal, turn.default, turn.chips, turn.public = _decode_copies(
        _encode((legal, default, turn.chips, turn.public))
    )
    answer, fault = await thread.call(bot, turn)
    try:
        return (default, fault) if fault else (checked(answer, legal), None)
    except IllegalAction as error:
        return default, illegal(error, bot)


async def _stay_in_chips(table: Table, report: Report) -> None:
    """Rebuy whenever the seat has too little to be dealt in. Returns when the game is over."""
    judged, was_out = None, False
    while True:
        state = table.view.state
        assert state and table.seat is not None
        if state.over or (state.stopped and not _waits_for_the_host(table)):
            return
        if table.seat in state.sitting_out and not was_out:
            report("the seat sits out, and a bot accepts no new stakes for you. Stop it, and seat it again to go on.")
        was_out = table.seat in state.sitting_out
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

    def __init__(self) -> None:
        self._asked: SimpleQueue[tuple[Callable[[Any], object], object, Future[_Outcome]] | None] = SimpleQueue()
        threading.Thread(target=self._answer, name="bot", daemon=True).start()

    def stop(self) -> None:
        self._asked.put(None)

    def _answer(self) -> None:
        while asked := self._asked.get():
            function, argument, future = asked
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result((function(argument), None))
                except BaseException as error:
                    future.set_result((None, raised(error)))

    async def call(self, function: Callable[[Any], object], argument: object) -> _Outcome:
        """Return what the function gives and None, or None and what went wrong."""
        future: Future[_Outcome] = Future()
        self._asked.put((function, argument, future))
        answer, fault = await asyncio.wrap_future(future)
        try:
            return await answer if inspect.isawaitable(answer) else answer, fault
        except (Exception, SystemExit) as error:
            return None, raised(error)
