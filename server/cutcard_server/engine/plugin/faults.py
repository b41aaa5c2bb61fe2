"""Runs a game's code so that whatever goes wrong in it comes out as one exception, `GameFault`."""

import logging
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

from msgspec import ValidationError

from cutcard_server.engine.plugin.interrupting import TimeLimit

T = TypeVar("T")

STEP_S = 2.0
"""The time that a game has to set a table up, to begin a hand or to play one action, and its house bot to choose."""

IMPORT_S = 10.0
"""The time that a game's module has to be imported."""

SLOW_S = 0.1
"""An import or a listing that takes this long to fail is not tried again."""

_passes_on = ContextVar("passes_on", default=False)

_FIELD_PATH = re.compile(r" - at `\$\.([\w.]{1,80})[^`]*`$", re.ASCII)

log = logging.getLogger("cutcard")


class GameFault(Exception):
    """`cause` and `where` may be shown. The text of what the game raised is left out, as it could name a card."""

    def __init__(self, cause: str, where: str, *, hung: bool, slow: bool) -> None:
        super().__init__(cause)
        self.cause, self.where, self.hung, self.slow = cause, where, hung, slow


def guarded(call: Callable[[], T], limit_s: float | None = None) -> T:
    """The result of a call into a game, which has `STEP_S` unless a limit is given."""
    limit = TimeLimit(limit_s or STEP_S)
    try:
        return limit.run(call)
    except BaseException as error:
        cause = f"its rules took longer than {limit.limit_s:g} s" if limit.exceeded else _cause(error)
        if _passes_on.get():
            if limit.exceeded or not isinstance(error, Exception | KeyboardInterrupt):
                raise AssertionError(f"a real table would stop: {cause}") from error
            raise
        where = "".join(traceback.format_tb(error.__traceback__, -20)).rstrip()
    # Raised out here, the fault does not keep the game's frames, and the memory that they hold, alive.
    raise GameFault(cause, where, hung=limit.exceeded, slow=limit.used_s >= SLOW_S)


def _cause(error: BaseException) -> str:
    """A value of the wrong type is found outside the game's code, so its field is named in place of a line."""
    cause = f"its rules raised {type(error).__name__[:80]}"
    if type(error) is ValidationError and (path := _FIELD_PATH.search(str(error))):
        return f"{cause}: a wrong value in the field {path[1]}"
    return cause


@lru_cache(maxsize=256)
def log_once(what: str, cause: str, where: str) -> None:
    """For a fault that any client can bring about again at no cost."""
    log.error("%s: %s\n%s", what, cause, where)


@contextmanager
def passing_exceptions_on() -> Iterator[None]:
    """For a game's own tests: in this block `guarded` raises what the game raised, with its text and traceback.

    An exit, or running out of time, is raised as an `AssertionError`.
    """
    token = _passes_on.set(True)
    try:
        yield
    finally:
        _passes_on.reset(token)
