"""Logs the work that kept every table waiting, and dates the frames that arrived meanwhile."""

import asyncio
import logging
from collections import Counter
from typing import Literal

from cutcard_server.engine.state import Table

Step = Literal["command", "bot", "timer", "commit", "maintenance"]

SLOW_S = 0.1
WARNING_S = 0.25
QUIET_S = 10
"""One kind of step in one game is logged at most so often."""

NOTICEABLE_S = 0.002
"""The sockets may go unread for so long without that counting towards a command's wait."""

LOGGED_LETTERS = 3

_WORDS: dict[Step, str] = {
    "command": "a command",
    "bot": "a house bot's turn",
    "timer": "a timer",
    "commit": "a commit",
    "maintenance": "maintenance",
}

log = logging.getLogger("cutcard.slow")


def for_the_log(code: str) -> str:
    """Enough of a table's code for an operator to find it in a list, and too little for a reader to join it."""
    return f"{code[:LOGGED_LETTERS]}..."


class SlowSteps:
    """One for each dealer."""

    def __init__(self) -> None:
        self.unread_since: float | None = None
        """While the event loop catches up after a long batch: when that batch began."""
        self._quiet_until: dict[tuple[Step, str], float] = {}
        self._unlogged: Counter[tuple[Step, str]] = Counter()

    def report(self, step: Step, table: Table | None, began: float, ended: float) -> None:
        """For a step that took at least `SLOW_S`."""
        key = step, (table and table.game) or ""
        if ended < self._quiet_until.get(key, ended):
            self._unlogged[key] += 1
            return
        self._quiet_until[key] = ended + QUIET_S
        where = f" at {table.game or 'a free table'} ({for_the_log(table.code)})" if table else ""
        more = f", as did {others} more since the last such line" if (others := self._unlogged.pop(key, 0)) else ""
        level = logging.WARNING if ended - began >= WARNING_S else logging.INFO
        log.log(
            level, "slow step: %s%s kept every table waiting for %.2f s%s", _WORDS[step], where, ended - began, more
        )

    def sockets_went_unread(self, began: float, ended: float) -> None:
        """Nothing says when a frame reached its socket, so what is read next counts as having come at `began`."""
        if ended - began > NOTICEABLE_S:
            self.unread_since, loop = began, asyncio.get_running_loop()
            loop.call_soon(loop.call_soon, self._caught_up, began)  # Every event loop reads between these two.

    def _caught_up(self, began: float) -> None:
        if self.unread_since == began:
            self.unread_since = None
