"""Says in one line what a bot did wrong, and where in its own code."""

import inspect
import os
import sysconfig
import traceback
from functools import cache

import cutcard
from cutcard.errors import CutcardError
from cutcard.turns import Bot

ERROR_CHARS = 300


class BadBot(CutcardError):
    """The bot cannot be loaded. The message is one line."""


class ProgramFault(Exception):
    """A bot that is a program of its own failed at one message."""


class ProgramEnded(ProgramFault):
    """Such a program is no longer running."""


def raised(error: BaseException) -> str:
    """Such as "ZeroDivisionError: division by zero (tight.py, line 4)"."""
    if isinstance(error, ProgramFault):
        return shortened(str(error))
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg}{_place(error.filename, error.lineno or 1)}"
    try:
        text = str(error)
    except Exception:
        text = ""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    # Prefer the bot's own frames, since a line inside a library seldom helps the bot's author.
    own = [place for place in places if not place[0].startswith(_not_the_bots())]
    where = _place(*(own or places)[-1]) if places else ""
    return f"{type(error).__name__}{': ' if text else ''}{shortened(text)}{where}"


def illegal(error: Exception | str, bot: Bot | None = None) -> str:
    """Describe an illegal answer. No line of the bot raised, so point to the line where its function starts."""
    code = getattr(inspect.unwrap(bot), "__code__", None) if bot is not None else None
    return f"illegal answer: {shortened(str(error))}{_place(code.co_filename, code.co_firstlineno) if code else ''}"


@cache
def _not_the_bots() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [os.path.dirname(cutcard.__file__), os.path.dirname(os.path.dirname(__file__))]
    return ("<", *(folder + os.sep for folder in folders))


def _place(file: str, line: int) -> str:
    return f" ({file.removeprefix(os.getcwd() + os.sep)}, line {line})"


def shortened(text: str) -> str:
    return text if len(text) <= ERROR_CHARS else text[:ERROR_CHARS] + "..."
