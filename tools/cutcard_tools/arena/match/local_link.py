"""The link to a bot that runs in the process of the match."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from cutcard.hand_result import HandResult
from cutcard.turns import Turn
from cutcard_tools.arena.match.ask import LoadedBot
from cutcard_tools.arena.match.benching import too_slow
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.updates import UpdateBatcher
from cutcard_tools.bots.messages import LOAD_S, Reply, StartMessage, TurnMessage, own_copy
from cutcard_tools.bots.program import ProgramBot

T = TypeVar("T")


class _TimeIsUp(SystemExit):
    """Derives from `SystemExit`, so that neither a bot's `except Exception` nor an event loop swallows it."""


class Timer:
    """Interrupts a bot with an alarm signal, where the system has one."""

    def __init__(self) -> None:
        self._running = self._rang = False
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._ring)

    def _ring(self, *_: object) -> None:
        if self._running:
            self._running, self._rang = False, True
            raise _TimeIsUp

    def run(self, seconds: float, function: Callable[[T], Reply], argument: T) -> Reply:
        if sys.platform == "win32":
            return function(argument)
        try:
            self._rang = False
            signal.setitimer(signal.ITIMER_REAL, seconds)
            self._running = True
            reply = function(argument)
            self._running = False
        except _TimeIsUp:
            pass
        return Reply(fault=too_slow(seconds), stalled=True) if self._rang else reply


class LocalLink:
    def __init__(
        self, plan: MatchPlan, rotation: int, seat: int, bot: int, timer: Timer, batcher: UpdateBatcher
    ) -> None:
        self._launch, self._in_contest = plan.launch_of(bot), plan.in_contest
        self._output = plan.output_of(rotation, seat, bot)
        self._timer, self._batcher = timer, batcher
        self._bot = LoadedBot()

    async def start(self, message: StartMessage) -> Reply:
        if self._bot.function and type(self._bot.function) is not ProgramBot:
            return Reply()  # A function that was interrupted goes on, and keeps its memory.
        self._enter()
        self._batcher.send(loading=True)
        reply = self._timer.run(LOAD_S, lambda start: self._bot.load(self._launch.spec, start), message)
        self._batcher.send()
        return reply.to_a_start(self._launch.spec)

    async def request(self, message: Turn[Any] | HandResult, seconds: float) -> Reply:
        if type(message) is HandResult:
            message = own_copy(message)
        if self._in_contest:
            self._enter()
            if isinstance(message, Turn):  # The table's own turn leads to every card.
                message = TurnMessage.with_history(message).turn(message.rng)
        reply = self._timer.run(seconds, self._bot.answer, message)
        self._batcher.send_if_due()
        return reply

    async def stop(self, *, at_once: bool = False) -> None:
        self._bot.close()

    def _enter(self) -> None:
        if self._output:
            sys.stdout = sys.stderr = self._output
        if self._launch.folder:
            os.chdir(self._launch.folder)
