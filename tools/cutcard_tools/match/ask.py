"""Asks a bot in this process for its action."""

import asyncio
import inspect
from collections.abc import Awaitable
from functools import cache
from typing import Any

from msgspec.structs import replace

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Answer, Bot, Turn, checked
from cutcard_tools.bots.faults import illegal, raised


def ask(bot: Bot, turn: Turn[Any]) -> Action | str:
    """Return the bot's action if it is legal, or else a description of what went wrong."""
    legal = turn.legal
    # The bot may change the lists that it is given, so check its answer against the originals.
    turn.legal = [replace(each, cards=each.cards.copy()) if each.cards else each for each in legal]
    try:
        answer = bot(turn)
        if not isinstance(answer, str | Action) and inspect.isawaitable(answer):
            answer = _runner().run(_awaited(answer))
    except BaseException as error:  # Ctrl-C never reaches this process, so the bot raised this.
        return writable(raised(error))
    try:
        return checked(answer, legal)
    except IllegalAction as error:
        return writable(illegal(error, bot))


def writable(text: str) -> str:
    """Escape lone surrogates, which no encoding can carry."""
    return text.encode(errors="backslashreplace").decode()


@cache
def _runner() -> asyncio.Runner:
    """One loop for all turns, so that a bot can keep a connection open."""
    return asyncio.Runner()


async def _awaited(answer: Awaitable[Answer]) -> Answer:
    return await answer
