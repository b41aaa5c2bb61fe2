"""Keeps commands in their order under the dealer's rate limit.

A command that is refused for its rate could be overtaken by one that is already on its way. So several are sent at once
only while the limit has room for them all, and otherwise one at a time.
"""

import asyncio
from collections.abc import Iterable

from cutcard.commands import Command, Record
from cutcard.limits import RECORD_COST, Limits

SPARE = 0.25
"""The share of a burst that is left unused, because the dealer's clock and this one differ."""


class Pace:
    """A copy of the dealer's token bucket. It counts a command when its reply comes, so it never holds more."""

    def __init__(self) -> None:
        self.limits = Limits()
        self._used, self._at = 0.0, 0.0

    def has_room_for(self, commands: Iterable[Command]) -> bool:
        return self._drain() + sum(map(_cost, commands)) <= (1 - SPARE) * self.limits.command_burst

    def answered(self, command: Command) -> None:
        self._used = self._drain() + _cost(command)

    def refused(self) -> None:
        self._used = max(self._drain(), self.limits.command_burst)

    def _drain(self) -> float:
        now = asyncio.get_running_loop().time()
        self._used, self._at = max(0, self._used - (now - self._at) * self.limits.commands_per_s), now
        return self._used


def _cost(command: Command) -> int:
    return RECORD_COST if type(command) is Record else 1
