"""`cutcard play --bot`: a bot takes a seat of its own, and what happens is printed."""

import asyncio
import secrets
import shlex
from contextlib import AsyncExitStack, aclosing, suppress
from functools import partial
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.links import Link
from cutcard.records import Start
from cutcard.text import sanitize
from cutcard.turns import Bot
from cutcard.view import View
from cutcard_client import Client, NoSuchTable, PlaceMoved, Table, TableFull, connect
from cutcard_tools.bots import load_bot
from cutcard_tools.bots.running import run_bot
from cutcard_tools.output.files import replacing
from cutcard_tools.output.messages import fail
from cutcard_tools.output.style import Style, show
from cutcard_tools.records.download import json_lines, record_pages
from cutcard_tools.terminal.drawing import table_view
from cutcard_tools.terminal.play.bot_identity import MOST_COPIES, default_name, seats_of
from cutcard_tools.terminal.play.run import connection_notice, welcome_lines
from cutcard_tools.terminal.play.saved_seats import SavedSeats, current_token
from cutcard_tools.terminal.play.seating import (
    Arrival,
    PlayOptions,
    join_once_admitted,
    listed_game_with_room,
    open_table,
)
from cutcard_tools.terminal.play.session import PlaySession

LEAVING_S = 3
"""How long a stopped bot waits for the dealer to take its seat back."""

SAVING_S = 60
"""How long it waits for its record before that."""

_NO_GAME = "a bot needs a game, and this table has none; `cutcard play --game NAME` opens one"
_NO_START = (
    "this game would wait for its host to start it, which a bot does not do; "
    "say how many will play with --option players=N or --bots N, and leave out manual_start"
)


async def seat_bot(options: PlayOptions, spec: str) -> None:
    """Play with a bot in its own seat, and leave it at the end. A seat that is given by its token is only lent."""
    style = Style.for_output()
    connection = connect(options.link.server, on_connection=lambda on: show(connection_notice(on, style)))
    async with AsyncExitStack() as held, connection as client:
        options.name = options.name or default_name(spec)[: client.limits.name_chars]
        options.games = await client.games()
        arrival, bot, copy = await _sit(client, options, spec, held)
        table = arrival.table
        seats = None if copy is None else seats_of(options.link.server, spec, options.name, copy)
        if seats:
            with suppress(OSError):
                seats.remember(table.code, table.token)
        session = PlaySession(client, table, style, options.games, resumed=arrival.resumed)
        session.gives_hints = False
        show(*welcome_lines(table, style))
        if copy is not None:
            show(f"For this bot's own hands, now or later: {sanitize(_export_command(options, spec, table, copy))}")
        show(*table_view.table_lines(session.scene()))

        async def play() -> None:
            if table.view.state and table.seat in table.view.state.sitting_out:
                await table.sit_in()  # Whoever starts a bot means it to play, on the terms that are shown above.
            for _ in range(options.bots):
                await table.add_bot()
            await run_bot(table, bot, lambda fault: show(style.paint(sanitize(f"{options.name}: {fault}"), "yellow")))

        with suppress(asyncio.CancelledError):  # Ctrl-C, which is no failure.
            await session.run_beside(play())
        if seats and client.connected:
            await _leave(table, seats, options.link.server)


async def _leave(table: Table, seats: SavedSeats, server: str) -> None:
    """Save the seat's record first, since only a seat that is held can ask for it. If that fails, keep the seat."""
    file = seats.record_file(table.code)
    try:
        await asyncio.wait_for(_save_record(Link(server, table.code, table.token), file), SAVING_S)
    except (CutcardError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error) or "it took too long"
        show(f"The seat is kept, because its record could not be saved: {sanitize(cause)}")
        return
    with suppress(CutcardError, TimeoutError):
        await asyncio.wait_for(table.leave(), LEAVING_S)
        seats.forget(table.code)


async def _save_record(where: Link, file: Path) -> None:
    with replacing(file, private=True) as written:
        async with aclosing(record_pages(where)) as pages:
            async for page in pages:
                written.write(json_lines(page))


def _export_command(options: PlayOptions, spec: str, table: Table, copy: int) -> str:
    words = ["cutcard", "export", str(Link(options.link.server, table.code)), "--bot", spec]
    if options.name != default_name(spec):
        words += ["--name", options.name]
    return shlex.join([*words, "--copy", str(copy + 1)] if copy else words)


async def _sit(
    client: Client, options: PlayOptions, spec: str, held: AsyncExitStack
) -> tuple[Arrival, Bot, int | None]:
    """Load the bot before joining, so that a bot that fails to load never takes a seat.

    Also returns which copy of the bot this is, or None if its seat was given by a token.
    """
    code, token = options.link.table, options.link.token and current_token(options.link.server, options.link.token)
    if options.create is not None:
        bot = load_bot(spec, options.create["game"].strip().lower())
        table = await open_table(client, options, seats_of(options.link.server, spec, options.name, 0).player)
        if table.view.state and table.view.state.paused:
            await table.leave()
            fail(_NO_START, 2)
        return Arrival(table), bot, _claim_copy(options, spec, table.code, held)
    try:
        if code is None and token:
            table = await client.join(token=token)
            return Arrival(table, resumed=True), load_bot(spec, _game_of(table.view)), None
        code = code or await listed_game_with_room(client)
        if token:
            start = await anext(client.record(code, token))  # Unlike a preview, this needs no leave to come in.
            bot = load_bot(spec, _game_of(start.view if isinstance(start, Start) else None))
            return Arrival(await client.join(code, token=token), resumed=True), bot, None
        copy = _claim_copy(options, spec, code, held)
        seats = seats_of(options.link.server, spec, options.name, copy)
        bot = load_bot(spec, _game_of((await client.preview(code, player=seats.player)).view))
        waiting = partial(show, "Waiting for the host to admit this bot.")
        return await join_once_admitted(client, code, options, seats, waiting), bot, copy
    except PlaceMoved as error:
        fail(error)
    except (NoSuchTable, TableFull) as error:
        fail(f"{error} (the dealer asked was {options.link.server})")


def _game_of(view: View | None) -> str:
    return (view and view.game) or fail(_NO_GAME)


def _claim_copy(options: PlayOptions, spec: str, code: str, held: AsyncExitStack) -> int:
    """Be a copy of this bot that is not running at this table: one that has a seat there, if there is such a copy."""
    copies = {copy: seats_of(options.link.server, spec, options.name, copy) for copy in range(MOST_COPIES)}
    seated_first = sorted(copies, key=lambda copy: copies[copy].token(code) is None)
    return next((copy for copy in seated_first if copies[copy].claim(code, held)), secrets.randbits(64))
