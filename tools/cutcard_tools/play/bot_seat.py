"""`cutcard play --bot`: a bot takes a seat of its own, and what happens is printed."""

import asyncio
import secrets
from contextlib import ExitStack, suppress
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.records import Start
from cutcard.turns import Bot
from cutcard_client import Client, NoSuchTable, TableFull, connect
from cutcard_tools.bots import load_bot, run_bot
from cutcard_tools.bots.loading import split_spec
from cutcard_tools.display import table_view
from cutcard_tools.display.game_info import listed_game
from cutcard_tools.display.style import Style, show
from cutcard_tools.display.terminal import fail, sanitize
from cutcard_tools.play.run import connection_notice, welcome_lines
from cutcard_tools.play.saved_seats import SavedSeats
from cutcard_tools.play.seating import Arrival, PlayOptions, open_table, resume_or_join
from cutcard_tools.play.session import PlaySession

LEAVING_S = 3
"""How long a stopped bot waits for the dealer to take its seat back."""

MOST_COPIES = 12
"""So many bots of one name can sit at one table, and each finds its own seat again."""

_NO_GAME = "a bot needs a game, and this table has none; `cutcard play --game NAME` opens one"


async def seat_bot(options: PlayOptions, spec: str) -> None:
    """Play with a bot in its own seat, and leave it at the end. A seat that was given by its token is kept instead."""
    with ExitStack() as held:
        await _play(options, spec, held)


async def _play(options: PlayOptions, spec: str, held: ExitStack) -> None:
    style = Style.for_output()
    async with connect(options.link.server, on_connection=lambda on: show(connection_notice(on, style))) as client:
        file, function = split_spec(spec)
        name = function or (Path(file).stem if file.lower().endswith(".py") else f"{spec} bot")
        options.name = options.name or name[: client.limits.name_chars]
        options.games = await client.games()
        arrival, bot, seats = await _sit(client, options, spec, held)
        table = arrival.table
        if seats:
            with suppress(OSError):
                seats.remember(table.code, table.token)
        session = PlaySession(
            client, table, style, resumed=arrival.resumed, game=listed_game(table.view.game, options.games)
        )
        show(*welcome_lines(table, style))
        show(*table_view.table_lines(table.code, table.view, table.place, style, game=session.game))

        async def play() -> None:
            for _ in range(options.bots):
                await table.add_bot()
            await run_bot(table, bot, lambda fault: show(style.paint(sanitize(f"{options.name}: {fault}"), "yellow")))

        with suppress(asyncio.CancelledError):  # Ctrl-C, which is no failure.
            await session.run_beside(play())
        if seats and client.connected:
            with suppress(CutcardError, TimeoutError):
                await asyncio.wait_for(table.leave(), LEAVING_S)
                seats.forget(table.code)


async def _sit(
    client: Client, options: PlayOptions, spec: str, held: ExitStack
) -> tuple[Arrival, Bot, SavedSeats | None]:
    """Load the bot before joining, so that a bot that fails to load never takes a seat."""
    code, token = options.link.table, options.link.token
    if options.create is not None:
        bot = load_bot(spec, options.create["game"].strip().lower())
        table = await open_table(client, options, _seats_of(options, 0).player)
        return Arrival(table), bot, _claim_seats(options, table.code, held)
    try:
        if code is None and token:
            table = await client.join(token=token)
            return Arrival(table, resumed=True), load_bot(spec, table.view.game or fail(_NO_GAME)), None
        code = code or next((each.table for each in await client.tables() if each.game and each.free), None)
        if code is None:
            fail("no listed game has room; `cutcard play --game NAME --listed` opens one")
        start = await anext(client.record(code))
        bot = load_bot(spec, (isinstance(start, Start) and start.view.game) or fail(_NO_GAME))
        if token:
            return Arrival(await client.join(code, token=token), resumed=True), bot, None
        seats = _claim_seats(options, code, held)
        return await _join_once_admitted(client, code, options, seats), bot, seats
    except (NoSuchTable, TableFull) as error:
        fail(f"{error} (the dealer asked was {options.link.server})")


async def _join_once_admitted(client: Client, code: str, options: PlayOptions, seats: SavedSeats) -> Arrival:
    while (table := (arrival := await resume_or_join(client, code, options, seats)).table).seat is None:
        show("Waiting for the host to admit this bot.")
        await table.until(lambda: table.place not in table.view.asking or not table.view.person(table.place))
        await table.leave()
    return arrival


def _claim_seats(options: PlayOptions, code: str, held: ExitStack) -> SavedSeats:
    """Be the first copy of this bot that is not running at this table. After a crash, that is the one that crashed."""
    copies = (_seats_of(options, copy) for copy in range(MOST_COPIES))
    return next((each for each in copies if each.claim(code, held)), None) or _seats_of(options, secrets.randbits(64))


def _seats_of(options: PlayOptions, copy: int) -> SavedSeats:
    # No person's name holds a newline, so a bot never gets the seat of a person with its name.
    return SavedSeats(options.link.server, f"{options.name}\nbot {copy}", watching=False)
