"""Follows a table between the model's calls, and words what happens as the terminal does."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from cutcard.errors import CutcardError
from cutcard.events import Event, Gathered, Noted, Said
from cutcard.turn_text import in_quotes
from cutcard_client import Disconnected, Refreshed, Table
from cutcard_tools.mcp.backlog import Backlog
from cutcard_tools.mcp.marking import WholeNames, marked_event, marked_view
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.event_text import EventFormatter
from cutcard_tools.terminal.drawing.game_info import GameInfo
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.play.verdicts import Verdicts

PLAIN = Style(unicode=False)


class TableLog:
    def __init__(self, table: Table, game: GameInfo, *, resumed: bool) -> None:
        self._table, self._game = table, game
        self.backlog = Backlog()
        self.restores = 0
        """How often the dealer has come back from a backup. After that, a turn's number may be used again."""
        self.ended = ""
        """Why the seat is gone, once it is."""
        self._formatter = EventFormatter(self.scene(), table.seq)
        self._verdicts = Verdicts(table, resumed=resumed)
        self._changed = asyncio.Event()

    def scene(self) -> Scene:
        """The table as it is now, with what people have written in quotes."""
        table, game = self._table, self._game
        return WholeNames(table.code, marked_view(table.view, game.about), table.place, PLAIN, game)

    async def follow(self) -> None:
        """Run until the seat is gone."""
        why = "You have left the table."
        try:
            async for event in self._table.events():
                await self._tell(event)
        except Disconnected as error:
            why = f"You have lost your seat: {error}."
        except Exception:
            logging.exception("following the table failed")
            why = "cutcard has failed, and its standard error says how."
        finally:
            self.ended = why
            self.wake()

    async def until(self, condition: Callable[[], object], seconds: float) -> None:
        """Wait until this is true and all before it is in the backlog, or the seat is gone, or the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self.ended or (self._formatter.seq >= self._table.seq and condition())):
                    await self._changed.wait()

    def wake(self) -> None:
        """Have `until` ask its condition again."""
        self._changed.set()
        self._changed.clear()

    async def _tell(self, event: Event) -> None:
        self._verdicts.saw(event)
        if isinstance(event, Refreshed) or event.seq > self._formatter.seq + 1:
            self._formatter = EventFormatter(self.scene(), self._table.seq)
            if isinstance(event, Refreshed) and event.restored:
                self.restores += 1
                self.backlog.add("The dealer was restored from a backup, and the table has gone back.")
            else:
                self.backlog.add("Too much happened while you were away to tell it all.")
        else:
            lines = self._formatter.tell(marked_event(event, self._formatter.scene))
            self.backlog.add(*lines, is_chat=isinstance(event, Said | Noted))
        if isinstance(event, Gathered) and not self._table.view.practice:
            await self._tell_verdict(event.round - 1)
        self.wake()

    async def _tell_verdict(self, round: int) -> None:
        with suppress(CutcardError):  # The next event says so if the seat is lost.
            for verdict in await self._verdicts.all(round):
                if verdict.round == round:
                    why = "" if verdict.ok else f": {in_quotes('; '.join(verdict.reasons))}"
                    self.backlog.add(f"Shuffle of round {round}: {verdict.status}{why}.")
