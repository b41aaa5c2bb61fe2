"""Asks a bot in this process for its action, or tells it how a hand ended."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from msgspec.structs import replace

from cutcard.errors import IllegalAction
from cutcard.hand_result import HandResult
from cutcard.turns import Action, Bot, Turn, checked
from cutcard_tools.bots.faults import ProgramEnded, illegal, raised
from cutcard_tools.bots.loading import HandOver
from cutcard_tools.bots.messages import Reply


def ask(bot: Bot, turn: Turn[Any]) -> Reply:
    """The reply holds the bot's action if it is legal, or else a description of what went wrong."""
    legal = turn.legal
    # The bot may change the lists that it is given, so check its answer against the originals.
    turn.legal = [replace(each, cards=each.cards.copy()) if each.cards else each for each in legal]
    try:
        answer = _call(bot, turn)
    except BaseException as error:  # Ctrl-C never reaches this process, so the bot raised this.
        return _failure(error)
    try:
        return Reply(checked(answer, legal))
    except IllegalAction as error:
        return Reply(fault=writable(illegal(error, bot)))


def tell(hand_over: HandOver, result: HandResult) -> Reply:
    try:
        _call(hand_over, result)
    except BaseException as error:
        return _failure(error)
    return Reply()


def writable(text: str) -> str:
    """Escape lone surrogates, which no encoding can carry."""
    return text.encode(errors="backslashreplace").decode()


def _failure(error: BaseException) -> Reply:
    return Reply(fault=writable(raised(error)), stalled=isinstance(error, ProgramEnded))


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
