"""Holds the table that a person is shown at a game's pauses, while the client's own view goes on."""

import asyncio
from contextlib import suppress

from cutcard.events import Announced, Event
from cutcard_client import Table
from cutcard_tools.terminal.drawing.boards.turn_line import HURRY_S

LONGEST_PAUSE_S = 10

MOST_EVENTS_BEHIND = 60
"""Further behind than this, as after a reconnection or among bots that never wait, there are no pauses."""


class Pauses:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.is_pausing = False
        self._skip_until = 0
        self._skipped = asyncio.Event()

    def pause_s(self, event: Event) -> float:
        """How long to leave the table as it is after this event. No pause uses up the last of the seat's clock."""
        table, state = self._table, self._table.view.state
        self._skip_until = min(self._skip_until, table.seq)  # After a restore, the table's seq may be lower.
        if not isinstance(event, Announced) or event.seq <= max(self._skip_until, table.seq - MOST_EVENTS_BEHIND):
            return 0
        seconds = min(event.pause_ms / 1000, LONGEST_PAUSE_S)
        left = table.seconds_left if state and state.legal else None
        return 0 if left is not None and left - seconds < HURRY_S else seconds

    async def pause(self, seconds: float) -> None:
        self._skipped.clear()
        self.is_pausing = True
        with suppress(TimeoutError):
            await asyncio.wait_for(self._skipped.wait(), seconds)
        self.is_pausing = False

    def skip(self) -> None:
        """Show all that has happened so far, without its pauses."""
        self._skip_until = self._table.seq
        self._skipped.set()
