"""A watcher takes a seat: it joins on a second connection, and then gives up its watcher's place."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from cutcard.errors import CutcardError, TableFull
from cutcard_client import Client, Table
from cutcard_tools.terminal.play.seating import name_at
from cutcard_tools.terminal.play.session import PlaySession


class SeatRequest:
    """Gets a seat at once if it can. Otherwise it waits in the background, for the host or for the hand's end."""

    def __init__(
        self, session: PlaySession, connect: Callable[[], Awaitable[Client]], player: str, save: Callable[[Table], None]
    ) -> None:
        self._session, self._connect, self._player, self._save = session, connect, player, save
        self._waiting: asyncio.Task[None] | None = None

    async def ask(self, seat: int | None, buy_in: int | None) -> None:
        await self.cancel()
        if self._session.table.seat is None and (worth_retrying := await self._try(seat, buy_in)):
            self._waiting = asyncio.create_task(self._retry(worth_retrying, seat, buy_in))

    async def cancel(self) -> None:
        if waiting := self._waiting:
            waiting.cancel()
            await asyncio.wait([waiting])

    async def _retry(self, condition: Callable[[], bool] | None, seat: int | None, buy_in: int | None) -> None:
        try:
            while condition:
                await self._session.table.until(condition)
                if not name_at(self._session.table):  # The watcher has left, or was turned away.
                    return
                condition = await self._try(seat, buy_in)
        except CutcardError as error:
            self._session.warn(f"You did not get a seat: {error}. Type seat to try again.")

    async def _try(self, seat: int | None, buy_in: int | None) -> Callable[[], bool] | None:
        """Return None once seated, or else the condition under which to try again."""
        session, old = self._session, self._session.table
        if old.place not in old.view.asking:
            state = old.view.state
            try:
                await self._change_place(seat, buy_in)
            except TableFull:
                if not state or state.to_act is None or all(map(old.view.person, _wanted(old, seat))):
                    raise
                session.warn("No seat is free during this hand. You will be seated after it, if one is free then.")
                return partial(_hand_is_over, old, state.hand)
        table = session.table
        if table.seat is not None:
            return None
        session.warn("You are watching until the host admits you.")
        return lambda: table.place not in table.view.asking

    async def _change_place(self, seat: int | None, buy_in: int | None) -> None:
        session, client = self._session, await self._connect()
        old_client, old = session.client, session.table
        try:
            new = await client.join(old.code, name_at(old), seat=seat, buy_in=buy_in, player=self._player)
        except BaseException:
            await client.close()
            raise
        self._save(new)
        await session.continue_at(client, new)
        with suppress(CutcardError):
            if old.view.host == old.place:
                await old.host(new.place)
            await old.leave()
        await old_client.close()


def _wanted(table: Table, seat: int | None) -> list[int]:
    return list(range(table.view.seats)) if seat is None else [seat]


def _hand_is_over(table: Table, hand: int) -> bool:
    state = table.view.state
    return state is None or state.to_act is None or state.hand != hand
