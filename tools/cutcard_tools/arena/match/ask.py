"""A bot in this process, which is asked for its action or told how a hand ended."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import cache
from random import Random
from typing import Any

from cutcard.errors import CutcardError, IllegalAction
from cutcard.hand_result import HandResult
from cutcard.turns import Action, Bot, Turn, checked, own_legal
from cutcard_tools.bots.faults import ProgramEnded, illegal, raised
from cutcard_tools.bots.loading import hand_over_of, load_bot
from cutcard_tools.bots.messages import Reply, StartMessage
from cutcard_tools.bots.program import ProgramBot


class LoadedBot:
    """Whatever the bot does wrong is the `fault` of a reply."""

    function: Bot | None = None

    def load(self, spec: str, start: StartMessage) -> Reply:
        self.rng = seeded(start.seed)[0]
        try:
            self.function = load_bot(spec, start.game)
        except CutcardError as error:
            return Reply(fault=writable(str(error)))
        self._hand_over = hand_over_of(self.function)
        return Reply(has_hand_over=self._hand_over is not None)

    def close(self) -> None:
        if type(self.function) is ProgramBot:
            self.function.close()

    def answer(self, message: Turn[Any] | HandResult) -> Reply:
        assert self.function is not None
        try:
            if isinstance(message, HandResult):
                if self._hand_over:
                    _call(self._hand_over, message)
                return Reply()
            legal = message.legal
            # The bot may change the lists that it is given, so check its answer against the originals.
            message.legal, message.rng = own_legal(legal), self.rng
            answer = _call(self.function, message)
        except BaseException as error:  # Ctrl-C never reaches this process, so the bot raised this.
            return Reply(fault=writable(raised(error)), stalled=isinstance(error, ProgramEnded))
        try:
            return Reply(checked(answer, legal))
        except IllegalAction as error:
            return Reply(fault=writable(illegal(error, self.function)))


def seeded(seed: int) -> tuple[Random, int]:
    """A bot's `turn.rng`, and a seed for the `random` module of its process."""
    rng = Random(seed)
    return rng, rng.getrandbits(64)


def writable(text: str) -> str:
    """Escape lone surrogates, which no encoding can carry."""
    return text.encode(errors="backslashreplace").decode()


def _call(function: Callable[[Any], object], argument: object) -> Any:
    answer = function(argument)
    if isinstance(answer, (Action, str)) or not inspect.isawaitable(answer):
        return answer
    return _runner().run(_awaited(answer))


@cache
def _runner() -> asyncio.Runner:
    """One loop for all turns, so that a bot can keep a connection open."""
    return asyncio.Runner()


async def _awaited(answer: Awaitable[object]) -> object:
    return await answer
