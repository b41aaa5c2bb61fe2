"""Takes the model's seat at its first call, and holds it in the background from then on."""

import asyncio
import logging
from contextlib import suppress

from cutcard.errors import CutcardError
from cutcard_client import Client, NoSuchTable, TableFull, Unreachable, connect
from cutcard_tools.address import unreachable
from cutcard_tools.mcp.seat import ModelSeat
from cutcard_tools.terminal.drawing.game_info import listed_game
from cutcard_tools.terminal.play.saved_seats import SavedSeats, current_token
from cutcard_tools.terminal.play.seating import Arrival, PlayOptions, join_once_admitted, listed_game_with_room

SITTING_S = 15
"""How long a call waits for the seat. The attempt goes on after that."""

RECONNECT_S = 86_400
"""A host keeps its servers running unattended, so this is far longer than a person would wait."""

_NO_GAME = "this table has no game; `cutcard play --game NAME` opens one that has"


class Sitting:
    """A host starts its servers long before they are used, and a table would wait for a seat that nobody plays.

    If sitting down fails, the next call tries again. A seat that was left or lost is not taken again.
    """

    def __init__(self, options: PlayOptions) -> None:
        self._options, self._link = options, options.link
        # No person's name holds a newline, so the model never gets the seat of a person with its name.
        self._saved = SavedSeats(self._link.server, f"{options.name}\nmcp", watching=False)
        self._seat: ModelSeat | None = None
        self._holding: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._failure: CutcardError | None = None
        self._awaits_the_host = False
        self._code = self._link.table or ""

    async def seat(self) -> ModelSeat:
        if not self._seat and (not self._holding or self._holding.done()):
            self._settled.clear()
            self._failure, self._awaits_the_host = None, False
            self._holding = asyncio.create_task(self._hold())
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), SITTING_S)
        if self._seat:
            return self._seat
        awaited = "the host has yet to admit you" if self._awaits_the_host else "the dealer has yet to answer"
        raise CutcardError(f"You have no seat: {self._failure or f'{awaited}. Call wait again'}.")

    async def leave(self) -> str:
        if not self._seat and not self._saved.token(self._code or self._saved.latest_table() or ""):
            await self.close()
            return "You have no seat."
        seat = await self.seat()
        if self._link.token:
            await self.close()
            return seat.after_news("You have stopped playing. The seat was lent to you, and its owner keeps it.")
        await seat.leave()
        self._saved.remember_leaving(self._code)
        await seat.log.until(lambda: False, 1)
        return seat.after_news("You have left the table.")

    async def close(self) -> None:
        """Disconnect. The dealer keeps the seat."""
        if self._holding:
            self._holding.cancel()
            await asyncio.wait([self._holding])

    async def _hold(self) -> None:
        try:
            async with connect(self._link.server, reconnect_s=RECONNECT_S, on_connection=self._wake) as client:
                games = await client.games()
                arrival = await self._arrive(client)
                game = listed_game(arrival.table.view.game, games)
                self._seat = seat = ModelSeat(client, arrival.table, game, resumed=arrival.resumed)
                self._settled.set()
                await asyncio.gather(seat.log.follow(), seat.spare_others_the_pause())
        except Unreachable as error:
            self._failure = CutcardError(unreachable(error, self._link))
        except (NoSuchTable, TableFull) as error:
            self._failure = CutcardError(f"{error} (the dealer asked was {self._link.server})")
        except CutcardError as error:
            self._failure = error
        except Exception:
            logging.exception("holding the seat failed")
            self._failure = CutcardError("cutcard has failed, and its standard error says how")
        finally:
            self._settled.set()

    async def _arrive(self, client: Client) -> Arrival:
        link, saved = self._link, self._saved
        if link.token:
            table = await client.join(link.table, token=current_token(link.server, link.token))
            if not table.view.game or table.seat is None:
                raise CutcardError("that link is for no seat in a game")
            return Arrival(table, resumed=True)
        self._code = code = link.table or saved.latest_table() or await listed_game_with_room(client)
        try:
            # Only a seat in a game is ever saved.
            if not saved.token(code) and not (await client.preview(code, player=saved.player)).view.game:
                raise CutcardError(_NO_GAME)
            arrival = await join_once_admitted(client, code, self._options, saved, self._note_waiting)
        except NoSuchTable:
            saved.forget(code)
            raise
        with suppress(OSError):
            saved.remember(code, arrival.table.token)
        return arrival

    def _wake(self, _connected: bool) -> None:
        if self._seat:
            self._seat.log.wake()

    def _note_waiting(self) -> None:
        self._awaits_the_host = True
