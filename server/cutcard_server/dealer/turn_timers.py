"""When a game goes on by itself: the pause before a hand, a house bot's turn, and the turn clock.

No time is stored. A clock starts when its turn is first seen here, and runs only while someone is connected, so
after a restart the seat to act has its whole time again.
"""

import heapq
from itertools import count

from cutcard.errors import Unavailable
from cutcard_server.dealer.floor import Floor
from cutcard_server.dealer.maintenance import RECONNECT_S
from cutcard_server.dealer.session import LoadedTable, Timer
from cutcard_server.table.game import runner

RETRY_S = 1
"""The least wait while the store fails, or the game is not installed."""


class TurnTimers:
    """The next due time of each room with a game."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._due: list[tuple[float, int, LoadedTable]] = []
        self._tickets = count()

    def next_due(self) -> float | None:
        return self._due[0][0] if self._due else None

    def restart(self) -> None:
        """After a time in which nobody could act, every seat has its whole time again."""
        for loaded in self._floor.loaded_tables.values():
            if loaded.table.play:
                loaded.waiting_for = None
                self._floor.timers_dirty.add(loaded)

    def due(self) -> list[Timer]:
        """Set the clocks of the rooms that have changed, and return a timer for each room that has become due."""
        floor, now = self._floor, self._floor.context.now
        self.wind()
        timers = []
        while self._due and self._due[0][0] <= now:
            when, _, loaded = heapq.heappop(self._due)
            if loaded.due == when and loaded.sessions and loaded.timer is None:
                loaded.timer = Timer(loaded, floor.context.limits, now)
                timers.append(loaded.timer)
        return timers

    def fire(self, timer: Timer, *, in_charge: bool) -> None:
        """Move the game on by one step, unless somebody has acted since the timer became due."""
        floor, loaded, now = self._floor, timer.loaded, self._floor.context.now
        loaded.timer = None
        self.wind()
        if (
            in_charge
            and loaded.due is not None
            and loaded.due <= now
            and floor.loaded_tables.get(loaded.table.code) is loaded
        ):
            loaded.due = loaded.waiting_for = None
            try:
                floor.apply_and_journal(loaded, runner.proceed(loaded.table, floor.context))
            except Unavailable:
                self._set(loaded, now + RETRY_S)

    def wind(self) -> None:
        """Set the clocks of the rooms that have changed. One that runs is never shortened: players know of it."""
        floor, now = self._floor, self._floor.context.now
        for loaded in floor.timers_dirty:
            play = loaded.table.play
            wait = runner.wait_s(loaded.table) if loaded.sessions else None
            waiting_for = None if play is None or wait is None else (play.turn, wait)
            if waiting_for != loaded.waiting_for or wait is None:
                loaded.waiting_for, loaded.due = waiting_for, None
                if wait is not None:
                    # People who were here before the table was loaded get a moment to find their way back.
                    returning = now < loaded.loaded_at + RECONNECT_S and _awaits_a_return(loaded)
                    start = loaded.loaded_at + RECONNECT_S if returning else now
                    self._set(loaded, start + max(wait, RETRY_S if floor.failing else 0))
        floor.timers_dirty.clear()

    def _set(self, loaded: LoadedTable, when: float) -> None:
        loaded.due = when
        if len(self._due) > 64 + 4 * len(
            self._floor.loaded_tables
        ):  # Most clocks are beaten, and leave their entry behind.
            self._due = [entry for entry in self._due if entry[2].due == entry[0]]
            heapq.heapify(self._due)
        heapq.heappush(self._due, (when, next(self._tickets), loaded))


def _awaits_a_return(loaded: LoadedTable) -> bool:
    return any(
        member.away_since is None and not member.bot and place not in loaded.sessions
        for place, member in loaded.table.members.items()
        if place < loaded.table.seats
    )
