"""When a table sends: after each reply (closed loop), or by a timetable (open loop). And what a free table sends."""

import asyncio
import random
from collections.abc import Iterator
from itertools import cycle
from math import ceil
from time import perf_counter

from cutcard_tools.load.generator.checks import DISCARD, Checker
from cutcard_tools.load.generator.messages import Message
from cutcard_tools.load.generator.player import WINDOW, Fields, LoadPlayer
from cutcard_tools.load.generator.stats import micros
from cutcard_tools.load.generator.table import LoadTable, Play
from cutcard_tools.load.plan import LoadPlan, Scenario
from cutcard_tools.load.schedule import Schedule

PlannedCommand = tuple[LoadPlayer, Fields, str]
"""The player that sends a command, the command's fields, and the type of the last event that it causes."""

RETRY_CODES = ("rate_limited", "unavailable", "stale_id")

RETRY_S = 0.05
"""How long to wait after a refusal that has no `retry_after_ms`."""

UNSENT_GROUPS = 100
"""There may be millions of unsent commands, so a table counts them in this many groups of similar age."""


def thinking_s(plan: LoadPlan) -> float:
    return plan.think * random.uniform(0.5, 1.5) if plan.think and plan.thinks else 0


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


class FreePlay(Play):
    """At its own pace, it sends each command after the reply to the previous one. `people` adds a pause for thought."""

    def __init__(self, table: LoadTable) -> None:
        self._table = table
        self._plan = table.stats.plan
        self._moves = _people(table) if self._plan.scenario is Scenario.PEOPLE else cycle(_dealing(table))
        self._move = next(self._moves)

    def start(self) -> None:
        if self._plan.scenario is not Scenario.IDLE:
            self._wait(random.random() * thinking_s(self._plan))  # Tables that began together would think in step.

    def send(self, due: float) -> bool:
        player, fields, event = self._move
        if len(player.pending) >= WINDOW:
            return False
        self._move = next(self._moves)
        player.send(fields, due, event, self._made_room)
        return True

    def _made_room(self, reply: Message, now: float) -> None:
        self.on_ready(now)

    def _wait(self, seconds: float) -> None:
        if seconds:
            asyncio.get_running_loop().call_later(seconds, self._send_now)
        else:
            self._send_now()

    def _send_now(self) -> None:
        if self._table.may_send(now := perf_counter()):
            player, fields, event = self._move
            player.send(fields, now, event, self._answered)

    def _answered(self, reply: Message, now: float) -> None:
        if reply.type == "error" and reply.code in RETRY_CODES:
            return self._wait(reply.retry_after_ms / 1000 or RETRY_S)
        self._move = next(self._moves)
        return self._wait(thinking_s(self._plan))


class Timetable:
    """Sends a table's share of a schedule's commands, whether or not earlier ones were answered.

    If a command has to wait, for a reply or for its turn, its latency still counts from the time at which it was due.
    """

    def __init__(self, table: LoadTable) -> None:
        self._table = table
        self._stats = table.stats
        self._step = table.stats.plan.tables
        self._schedule: Schedule | None = None
        self._next = 0
        """The number of its next command, among those of all tables."""
        table.play.on_ready = self.catch_up

    def follow(self, schedule: Schedule, since: float) -> None:
        laps = ceil((schedule.count(since) - self._table.number) / self._step)
        self._schedule, self._next = schedule, self._table.number + laps * self._step
        # The request to measure arrives just after the period starts. Keep the ramp's last commands out of the period.
        before = self._stats.start - 1e-6
        for player in self._table.players:
            if player.pending:
                player.pending = [sent._replace(due=min(sent.due, before)) for sent in player.pending]

    @property
    def is_behind(self) -> bool:
        """Whether it has commands to send before the end."""
        return bool(self._schedule and self._table.may_send(self._schedule.due(self._next)))

    def catch_up(self, now: float) -> None:
        while self._schedule and (due := self._schedule.due(self._next)) <= now:
            if not (self._table.may_send(due) and self._table.play.send(due)):
                break
            self._next += self._step

    def count_unanswered(self, now: float) -> None:
        """Count the commands that fell due and could not even be sent."""
        if schedule := self._schedule:
            owed = range(self._next, ceil(schedule.count(self._stats.end)), self._step)
            size = ceil(len(owed) / UNSENT_GROUPS)
            for group in (owed[first : first + size] for first in range(0, len(owed), size or 1)):
                due = schedule.due(group[len(group) // 2])
                self._table.audit.tally(due).unanswered.append((micros(now - due), len(group)))
        self._schedule = None
