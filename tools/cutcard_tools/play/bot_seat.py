"""`cutcard play --bot`: a bot takes a seat of its own, and what happens is printed."""

import asyncio
from contextlib import suppress
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.records import Start
from cutcard.turns import Bot
from cutcard_client import Client, NoSuchTable, Table, TableFull, connect
from cutcard_tools.bots import load_bot, run_bot
from cutcard_tools.bots.loading import split_spec
from cutcard_tools.display import table_view
from cutcard_tools.display.style import Style, show
from cutcard_tools.display.terminal import fail, sanitize
from cutcard_tools.play.run import PlayOptions, connection_notice, open_table, welcome_lines
from cutcard_tools.play.session import PlaySession

LEAVING_S = 3
"""How long a stopped bot waits for the dealer to take its seat back."""

_NO_GAME = "a bot needs a game, and this table has none; `cutcard play --game holdem` opens one"


async def seat_bot(options: PlayOptions, spec: str) -> None:
    """Play with a bot in a new seat, and leave it at the end. A seat that was given by its token is kept instead."""
    style = Style.for_output()
    async with connect(options.link.server, on_connection=lambda on: show(connection_notice(on, style))) as client:
        file, function = split_spec(spec)
        name = function or (Path(file).stem if file.lower().endswith(".py") else f"{spec} bot")
        options.name = options.name or name[: client.limits.name_chars]
        table, bot = await _sit(client, options, spec)
        session = PlaySession(client, table, style, resumed=bool(options.link.token))
        show(*welcome_lines(table, style), *table_view.table_lines(table.code, table.view, table.place, style))

        async def play() -> None:
            for _ in range(options.bots):
                await table.add_bot()
            await run_bot(table, bot, lambda fault: show(style.paint(sanitize(f"{options.name}: {fault}"), "yellow")))

        with suppress(asyncio.CancelledError):  # Ctrl-C, which is no failure.
            await session.run_beside(play())
        if not options.link.token and client.connected:
            with suppress(CutcardError, TimeoutError):
                await asyncio.wait_for(table.leave(), LEAVING_S)


async def _sit(client: Client, options: PlayOptions, spec: str) -> tuple[Table, Bot]:
    """Load the bot before joining, so that a bot that fails to load never takes a seat."""
    code = options.link.table
    if options.create is not None:
        bot = load_bot(spec, options.create["game"].strip().lower())
        return await open_table(client, options), bot
    try:
        if code is None and options.link.token:
            table = await client.join(token=options.link.token)
            return table, load_bot(spec, table.view.game or fail(_NO_GAME))
        code = code or next((each.table for each in await client.tables() if each.game and each.free), None)
        if code is None:
            fail("no listed game has room; `cutcard play --game holdem --listed` opens one")
        start = await anext(client.record(code))
        bot = load_bot(spec, (isinstance(start, Start) and start.view.game) or fail(_NO_GAME))
        return await client.join(code, options.name, seat=options.seat, token=options.link.token), bot
    except (NoSuchTable, TableFull) as error:
        fail(f"{error} (the dealer asked was {options.link.server})")
