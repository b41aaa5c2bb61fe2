"""When a game goes on by itself: the pause before a hand, a house bot's turn, and the turn clock.

No time is stored. A clock starts when its turn is first seen here, and runs only while someone is connected, so
after a restart the seat to act has its whole time again.
"""

import heapq
from itertools import count

from cutcard.errors import Unavailable
from cutcard_server.dealer.floor import Floor
from cutcard_server.dealer.session import Room, Timer
from cutcard_server.dealer.upkeep import RECONNECT_S
from cutcard_server.table import refereeing

RETRY_S = 1
"""The least wait while the store fails, or the game is not installed."""


class Clocks:
    """The next due time of each room with a game."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._due: list[tuple[float, int, Room]] = []
        self._tickets = count()

    def next_due(self) -> float | None:
        return self._due[0][0] if self._due else None

    def restart(self) -> None:
        """After a time in which nobody could act, every seat has its whole time again."""
        for room in self._floor.rooms.values():
            if room.table.play:
                room.waiting_for = None
                self._floor.stirred.add(room)

    def due(self) -> list[Timer]:
        """Set the clocks of the rooms that have changed, and return a timer for each room that has become due."""
        floor, now = self._floor, self._floor.context.now
        self.wind()
        timers = []
        while self._due and self._due[0][0] <= now:
            when, _, room = heapq.heappop(self._due)
            if room.due == when and room.sessions and room.timer is None:
                room.timer = Timer(room, floor.context.limits, now)
                timers.append(room.timer)
        return timers

    def fire(self, timer: Timer, *, in_charge: bool) -> None:
        """Move the game on by one step, unless somebody has acted since the timer became due."""
        floor, room, now = self._floor, timer.room, self._floor.context.now
        room.timer = None
        self.wind()
        if in_charge and room.due is not None and room.due <= now and floor.rooms.get(room.table.code) is room:
            room.due = room.waiting_for = None
            try:
                floor.enact(room, refereeing.proceed(room.table, floor.context))
            except Unavailable:
                self._set(room, now + RETRY_S)

    def wind(self) -> None:
        """Set the clocks of the rooms that have changed. One that runs is never shortened: players know of it."""
        floor, now = self._floor, self._floor.context.now
        for room in floor.stirred:
            play = room.table.play
            wait = refereeing.wait_s(room.table) if room.sessions else None
            waiting_for = None if play is None or wait is None else (play.turn, wait)
            if waiting_for != room.waiting_for or wait is None:
                room.waiting_for, room.due = waiting_for, None
                if wait is not None:
                    # People who were here before the table was loaded get a moment to find their way back.
                    returning = now < room.loaded + RECONNECT_S and _awaits_a_return(room)
                    start = room.loaded + RECONNECT_S if returning else now
                    self._set(room, start + max(wait, RETRY_S if floor.failing else 0))
        floor.stirred.clear()

    def _set(self, room: Room, when: float) -> None:
        room.due = when
        if len(self._due) > 64 + 4 * len(self._floor.rooms):  # Most clocks are beaten, and leave their entry behind.
            self._due = [entry for entry in self._due if entry[2].due == entry[0]]
            heapq.heapify(self._due)
        heapq.heappush(self._due, (when, next(self._tickets), room))


def _awaits_a_return(room: Room) -> bool:
    return any(
        member.away_since is None and not member.bot and place not in room.sessions
        for place, member in room.table.members.items()
        if place < room.table.seats
    )
