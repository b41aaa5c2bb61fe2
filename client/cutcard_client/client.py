"""`connect` and `Client`: convenience methods for finding, creating and joining tables."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from ssl import SSLContext
from typing import Any, Literal, Self

from msgspec.structs import replace

from cutcard import Card, commands
from cutcard.codecs import JSON, MSGPACK, Entry
from cutcard.fairness.commitment import SecretCut
from cutcard.limits import Limits
from cutcard.links import DEFAULT_SERVER, Link, parse_link, parse_server
from cutcard.replies import GameListing, Listing, Ok
from cutcard.view import View
from cutcard_client.fairness.cutter import Cutter
from cutcard_client.fairness.shuffle_check import ShuffleCheck
from cutcard_client.hand_so_far import HandSoFar
from cutcard_client.network.dialing import dial
from cutcard_client.protocol.channel import Channel
from cutcard_client.protocol.table_session import TableSession
from cutcard_client.record import read_record
from cutcard_client.table import Ledger, Table
from cutcard_client.turn_clock import TurnClock


@dataclass(frozen=True)
class Preview:
    """What anyone may see of a table. `name` and `place` are those that the asking player has there, if any."""

    view: View
    name: str | None
    place: int | None
    may_buy_in: bool
    """Whether a `buy_in` would count if that player sat down now."""
    ledger: Ledger | None


class Client:
    """A client of one dealer, made by `connect`. It holds one place at a time.

    Closing the client keeps the place, and `join(token=...)` gets it back.
    """

    def __init__(self, channel: Channel, link: Link, *, cuts: bool = True) -> None:
        self._channel = channel
        self._link = link
        self._cuts = cuts
        self._joining = asyncio.Lock()

    async def __aenter__(self) -> Self:
        await self._channel.open()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def close(self) -> None:
        await self._channel.close()

    @property
    def limits(self) -> Limits:
        """The limits that this dealer announced."""
        return self._channel.limits

    @property
    def connected(self) -> bool:
        """False while the client is reconnecting, and after it has stopped."""
        return self._channel.connected

    async def create(
        self,
        name: str,
        *,
        seats: int | None = None,
        pack: str | int | Iterable[Card | str] = "standard",
        decks: int = 1,
        jokers: int = 0,
        listed: bool = False,
        watch: bool = False,
        practice: bool = False,
        seed: int | str | None = None,
        audit: commands.Audit | None = None,
        key: str | None = None,
        game: str | None = None,
        options: Mapping[str, commands.NoteValue | None] | None = None,
        referee: bool = False,
        player: str | None = None,
        buy_in: int | None = None,
    ) -> Table:
        """Open a table and host it. `player` and `buy_in` are as in `join`."""
        if not isinstance(pack, str | int):
            pack = [card.code if isinstance(card, Card) else card for card in pack]
        command = commands.Create(
            name=name,
            seats=seats,
            pack=pack,
            decks=decks,
            jokers=jokers,
            listed=listed,
            watch=watch,
            practice=practice,
            seed=seed,
            audit=audit,
            key=key,
            game=game,
            options=None if options is None else dict(options),
            referee=referee,
            player=player,
            buy_in=buy_in,
            new_token=_new_token(),
        )
        return await self._take_place(command)

    async def join(
        self,
        table: str | None = None,
        name: str | None = None,
        *,
        seat: int | None = None,
        watch: bool = False,
        token: str | None = None,
        move: bool = False,
        player: str | None = None,
        buy_in: int | None = None,
    ) -> Table:
        """Join the table with this code or link, or return to the place that `token` holds.

        Without `table`, join the table in the link that was given to `connect`, or else any listed table with room.

        With `move`, the token's place gets a new token, and the old one raises `PlaceMoved` from then on. `player` is a
        secret of 22 characters or more. Whoever joins with it again gets the same seat, or the same chips in a new one.
        """
        link = self._find(table)
        token = token or link.token
        if move and not token:
            raise ValueError("move needs the token of the place to move")
        command = commands.Join(table=link.table, token=token)
        if move or not token:
            command = replace(command, new_token=_new_token(), player=player)
        if not token:
            command = replace(command, name=name, seat=seat, watch=watch, buy_in=buy_in)
        return await self._take_place(command)

    async def tables(self) -> list[Listing]:
        """The listed tables."""
        return (await self._channel.request(commands.Tables())).tables or []

    async def games(self) -> list[GameListing]:
        """The games that this dealer can referee."""
        return (await self._channel.request(commands.Games())).games or []

    async def preview(self, table: str | None = None, *, player: str | None = None) -> Preview:
        """A table as it is now, without taking a place. With the secret of a `player` whom it knows, its ledger too."""
        if (code := self._find(table).table) is None:
            raise ValueError("preview needs a table's code or link")
        reply = await self._channel.request(commands.Preview(table=code, player=player))
        assert reply.view
        ledger = None if reply.players is None else Ledger(reply.players, reply.payments or [])
        return Preview(reply.view, reply.name, reply.place, reply.may_buy_in, ledger)

    def record(
        self, table: str | None = None, token: str | None = None, *, times: bool = False, player: str | None = None
    ) -> AsyncIterator[Entry]:
        """Yield a table's history as the token's holder saw it, or its public history if there is no token.

        This does not take over the token's place. With `times`, each event has the time at which it happened in `at`.
        The public history of a locked table needs the secret of a `player` who may come in.
        """
        link = self._find(table)
        if link.table is None:
            raise ValueError("record needs a table's code or link")
        command = commands.Record(table=link.table, token=token or link.token, times=times, player=player)
        return read_record(self._channel, command)

    def _find(self, table: str | None) -> Link:
        link = self._link if table is None else parse_link(table, self._link.server)
        if table is not None and link.table is None:
            raise ValueError("that link names no table; an invite link ends in /t/CODE")
        return link

    async def _take_place(self, command: commands.Create | commands.Join) -> Table:
        """Send a `create` or `join`, and build the `Table` from its reply.

        If the call is cancelled, the caller gets no `Table` with which to leave, so the place is released here.
        """
        channel, cancelled = self._channel, False
        joined: tuple[TableSession, ShuffleCheck, TurnClock, HandSoFar] | None = None
        # A new place is left. One that the caller's token or secret may have held already is only detached.
        may_be_held = isinstance(command, commands.Join) and (command.token or command.player)
        release = channel.detach if may_be_held else channel.leave
        secret = SecretCut() if self._cuts else None
        if secret:
            command = replace(command, pledge=secret.pledge)

        def on_joined(reply: Ok) -> None:
            nonlocal joined
            if channel.session:  # The client has joined its current place again, by token.
                if cancelled:
                    return
                channel.session.end(None)
            session = TableSession(channel, reply)
            joined = session, (shuffle_check := ShuffleCheck(session)), TurnClock(session, reply), HandSoFar(session)
            if cancelled:
                release(session)
            elif secret:
                Cutter(session, shuffle_check.round_log.evidence, secret)

        # The lock makes a cancelled call arrange its release before the next `create` or `join` is queued.
        async with self._joining:
            try:
                await channel.request(command, on_joined)
            except asyncio.CancelledError:
                cancelled = True
                if joined:
                    release(joined[0])
                raise
        assert joined
        return Table(*joined, self._server_for_links())

    def _server_for_links(self) -> str:
        """Links are for other people and devices, so they carry the dealer's public address if it has one."""
        try:
            return parse_server(self._channel.public_url or self._link.server).server
        except ValueError:
            return self._link.server


def connect(
    url: str = DEFAULT_SERVER,
    *,
    codec: Literal["msgpack", "json"] = "msgpack",
    reconnect_s: float = 120,
    cuts: bool = True,
    ssl: SSLContext | None = None,
    on_connection: Callable[[bool], None] | None = None,
) -> Client:
    """Make a client for a dealer's address or an invite link. Use it with `async with`, or `await` it.

    After a break, the client tries to reconnect for `reconnect_s` seconds. It calls `on_connection` with False at the
    break, and with True once it is back. With `cuts`, it pledges and reveals a cut for every shuffle.
    """
    if codec not in ("msgpack", "json"):
        raise ValueError('codec is "msgpack" or "json"')
    link, chosen = parse_server(url), JSON if codec == "json" else MSGPACK
    channel = Channel(partial(dial, f"{link.server}/", chosen, ssl), chosen, reconnect_s)
    if on_connection:
        channel.on_connection = on_connection
    return Client(channel, link, cuts=cuts)


def _new_token() -> str:
    """The client chooses the token, so that a `create` or `join` that is sent twice gives only one place."""
    return secrets.token_hex(16)
