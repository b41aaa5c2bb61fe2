"""The same client without `await`.

The asynchronous client runs in a background thread, so it answers pings and sends cuts while the program is busy.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from copy import deepcopy
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from cutcard import Card, Hand
from cutcard.codecs import Entry
from cutcard.events import Event
from cutcard.hand_result import HandResult
from cutcard.limits import Limits
from cutcard.turns import Turn
from cutcard.view import View
from cutcard_client import client, table
from cutcard_client.loop_thread import LoopThread

P = ParamSpec("P")
R = TypeVar("R")
Inner = TypeVar("Inner")


class _Blocking(Generic[Inner]):
    def __init__(self, inner: Inner, thread: LoopThread) -> None:
        self._inner = inner
        self._thread = thread


def _blocking(
    method: Callable[Concatenate[Inner, P], Coroutine[Any, Any, R]],
) -> Callable[Concatenate[_Blocking[Inner], P], R]:
    @wraps(method)
    def call(self: _Blocking[Inner], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._thread.run(method(self._inner, *args, **kwargs))

    return call


class Table(_Blocking[table.Table]):
    """See `cutcard_client.Table`."""

    def __init__(self, inner: table.Table, thread: LoopThread) -> None:
        super().__init__(inner, thread)
        self.code, self.token = inner.code, inner.token
        self.link, self.seat_link = inner.link, inner.seat_link

    @property
    def place(self) -> int:
        return self._inner.place

    @property
    def seat(self) -> int | None:
        return self._inner.seat

    @property
    def view(self) -> View:
        """A copy of the view as it is now."""
        return self._thread.read(lambda: deepcopy(self._inner.view))

    @property
    def seq(self) -> int:
        return self._inner.seq

    @property
    def hand(self) -> Hand:
        return self._thread.read(lambda: self._inner.hand)

    def pile(self, name: str) -> list[Card | None]:
        return self._thread.read(lambda: self._inner.pile(name))

    def events(self, timeout: float | None = None) -> Iterator[Event]:
        """Each event not yet read. Raises `TimeoutError` if none comes for `timeout` seconds."""
        return self._thread.each(self._inner.events(), timeout)

    @property
    def turn(self) -> Turn[Any] | None:
        return self._thread.read(lambda: self._inner.turn)

    @property
    def seconds_left(self) -> float | None:
        return self._thread.read(lambda: self._inner.seconds_left)

    @property
    def level_seconds_left(self) -> float | None:
        return self._thread.read(lambda: self._inner.level_seconds_left)

    def turns(
        self, timeout: float | None = None, *, hand_over: Callable[[HandResult], object] | None = None
    ) -> Iterator[Turn[Any]]:
        """Each of this seat's turns. Raises `TimeoutError` if none comes for `timeout` seconds.

        `hand_over` is called in this thread, before the next turn and at the end, for each hand that has finished.
        """
        results: list[HandResult] = []
        turns = self._thread.each(self._inner.turns(results.append if hand_over else None), timeout)
        while True:
            try:
                turn = next(turns, None)
            finally:  # A hand that has finished is handed over even if the wait fails.
                while hand_over and results:
                    hand_over(results.pop(0))
            if turn is None:
                return
            yield turn

    def until(self, condition: Callable[[], object], timeout: float | None = None) -> None:
        """Wait for something to be true of the view. Raises `TimeoutError` after `timeout` seconds."""

        async def wait() -> None:
            await asyncio.wait_for(self._inner.until(condition), timeout)

        self._thread.run(wait())

    send = _blocking(table.Table.send)
    look = _blocking(table.Table.look)
    shuffle = _blocking(table.Table.shuffle)
    gather = _blocking(table.Table.gather)
    deal = _blocking(table.Table.deal)
    move = _blocking(table.Table.move)
    draw = _blocking(table.Table.draw)
    play = _blocking(table.Table.play)
    discard = _blocking(table.Table.discard)
    give = _blocking(table.Table.give)
    show = _blocking(table.Table.show)
    restore = _blocking(table.Table.restore)
    stack = _blocking(table.Table.stack)
    note = _blocking(table.Table.note)
    say = _blocking(table.Table.say)
    button = _blocking(table.Table.button)
    kick = _blocking(table.Table.kick)
    undo = _blocking(table.Table.undo)
    act = _blocking(table.Table.act)
    sit_out = _blocking(table.Table.sit_out)
    sit_in = _blocking(table.Table.sit_in)
    rebuy = _blocking(table.Table.rebuy)
    hold = _blocking(table.Table.hold)
    skip = _blocking(table.Table.skip)
    reseat = _blocking(table.Table.reseat)
    rename = _blocking(table.Table.rename)
    add_bot = _blocking(table.Table.add_bot)
    ledger = _blocking(table.Table.ledger)
    hint = _blocking(table.Table.hint)
    start = _blocking(table.Table.start)
    pause = _blocking(table.Table.pause)
    finish = _blocking(table.Table.finish)
    configure = _blocking(table.Table.configure)
    host = _blocking(table.Table.host)
    access = _blocking(table.Table.access)
    admit = _blocking(table.Table.admit)
    leave = _blocking(table.Table.leave)
    record = _blocking(table.Table.record)
    verify = _blocking(table.Table.verify)


def _returning_table(
    method: Callable[Concatenate[client.Client, P], Coroutine[Any, Any, table.Table]],
) -> Callable[Concatenate[_Blocking[client.Client], P], Table]:
    @wraps(method)
    def call(self: _Blocking[client.Client], /, *args: P.args, **kwargs: P.kwargs) -> Table:
        return Table(self._thread.run(method(self._inner, *args, **kwargs)), self._thread)

    return call


class Client(_Blocking[client.Client]):
    """See `cutcard_client.Client`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._thread.stop()

    @property
    def limits(self) -> Limits:
        return self._inner.limits

    @property
    def connected(self) -> bool:
        return self._inner.connected

    def record(
        self, table: str | None = None, token: str | None = None, *, times: bool = False, player: str | None = None
    ) -> list[Entry]:
        async def entries() -> list[Entry]:
            return [entry async for entry in self._inner.record(table, token, times=times, player=player)]

        return self._thread.run(entries())

    create = _returning_table(client.Client.create)
    join = _returning_table(client.Client.join)
    games = _blocking(client.Client.games)
    preview = _blocking(client.Client.preview)
    tables = _blocking(client.Client.tables)


def _connecting(make: Callable[P, client.Client]) -> Callable[P, Client]:
    @wraps(make)
    def call(*args: P.args, **kwargs: P.kwargs) -> Client:
        inner = make(*args, **kwargs)
        thread = LoopThread(inner.close)
        try:
            return Client(thread.run(inner.__aenter__()), thread)
        except BaseException:
            thread.stop()
            raise

    return call


connect = _connecting(client.connect)
