"""What a table sends, and when: after each reply (closed loop), or by a timetable (open loop)."""

import asyncio
import random
from collections.abc import Iterator
from itertools import cycle
from math import ceil, inf
from time import perf_counter

from cutcard_tools.load.generator.checks import DISCARD, Checker
from cutcard_tools.load.generator.messages import Message
from cutcard_tools.load.generator.player import WINDOW, Fields, LoadPlayer
from cutcard_tools.load.generator.stats import micros
from cutcard_tools.load.generator.table import LoadTable
from cutcard_tools.load.plan import Scenario

PlannedCommand = tuple[LoadPlayer, Fields, str]
"""The player that sends a command, the command's fields, and the type of the last event that it causes."""

RETRY_CODES = ("rate_limited", "unavailable", "stale_id")

RETRY_S = 0.05
"""How long to wait after a refusal that has no `retry_after_ms`."""

UNSENT_GROUPS = 100
"""There may be millions of unsent commands, so a table counts them in this many groups of similar age."""


def _dealing(table: LoadTable) -> list[PlannedCommand]:
    host = table.players[0]
    return [
        (host, {"type": "shuffle", "gather": True}, "shuffled"),
        (host, {"type": "deal", "count": table.stats.plan.hand}, "dealt"),
    ]


def _people(table: LoadTable) -> Iterator[PlannedCommand]:
    seats = table.stats.plan.seats
    while True:
        yield from _dealing(table)
        for seat in [*range(1, seats), 0]:
            player, hand = table.players[seat], f"hand:{seat}"
            yield player, {"type": "move", "from": "deck", "to": hand, "count": 1}, "moved"
            if isinstance(player.checker, Checker) and player.checker.hand:
                card = random.choice(player.checker.hand)
                yield player, {"type": "move", "from": hand, "to": DISCARD, "cards": [card], "face": "up"}, "moved"


class ClosedLoop:
    """Sends each command after the reply to the previous one. The `people` scenario adds a pause for thought."""

    def __init__(self, table: LoadTable) -> None:
        self._table = table
        self._stats = table.stats
        people = table.stats.plan.scenario is Scenario.PEOPLE
        self._think = table.stats.plan.think if people else 0
        self._moves = _people(table) if people else cycle(_dealing(table))
        self._move = next(self._moves)
        # Tables that began together would otherwise think in step.
        self._wait(random.uniform(0, self._think))

    def _wait(self, seconds: float) -> None:
        if seconds:
            asyncio.get_running_loop().call_later(seconds, self._send)
        else:
            self._send()

    def _send(self) -> None:
        now = perf_counter()
        if now < self._stats.end and self._table.playing:
            player, fields, event = self._move
            player.send(fields, now, event, self._answered)

    def _answered(self, reply: Message, now: float) -> None:
        if reply.type == "error" and reply.code in RETRY_CODES:
            return self._wait(reply.retry_after_ms / 1000 or RETRY_S)
        self._move = next(self._moves)
        return self._wait(self._think and self._think * random.uniform(0.5, 1.5))


class Timetable:
    """Sends a command every `period`, whether or not earlier ones were answered.

    If a command has to wait, its latency still counts from the time at which it was due.
    """

    def __init__(self, table: LoadTable) -> None:
        self.table = table
        self._stats = table.stats
        self._host = table.players[0]
        self._moves = cycle(_dealing(table))
        self._first, self._period, self._sent = inf, 1.0, 0

    def set(self, first: float, period: float) -> None:
        self._first, self._period, self._sent = first, period, 0
        # The request to measure arrives just after the period starts. Keep the ramp's last commands out of the period.
        before = self._stats.start - 1e-6
        self._host.pending = [sent._replace(due=min(sent.due, before)) for sent in self._host.pending]

    @property
    def due(self) -> float:
        """When the next command is, or was, to be sent."""
        return self._first + self._sent * self._period

    def catch_up(self, reply: Message | None, now: float) -> None:
        while (due := self.due) <= now and due < self._stats.end:
            if len(self._host.pending) >= WINDOW or not self.table.playing:
                break
            _, fields, event = next(self._moves)
            self._sent += 1
            self._host.send(fields, due, event, self.catch_up)

    def count_unanswered(self, now: float) -> None:
        """Count the commands that fell due and could not even be sent."""
        if self.due < self._stats.end:
            owed = ceil((self._stats.end - self.due) / self._period)
            group = ceil(owed / UNSENT_GROUPS)
            for done in range(0, owed, group):
                size = min(group, owed - done)
                waited = now - self.due - (done + (size - 1) / 2) * self._period
                self._stats.report.unanswered.append((micros(waited), size))
        self._first = inf
