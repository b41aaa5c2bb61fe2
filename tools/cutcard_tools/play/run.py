"""Runs `cutcard play`: it connects, finds a place, plays, and finally says how to come back."""

import shlex
from asyncio import CancelledError
from dataclasses import dataclass
from typing import Any

from cutcard.links import Link
from cutcard_client import BadToken, Client, Kicked, NoSuchTable, NotAllowed, Table, TableFull, TableGone, connect
from cutcard_tools.display import table_view
from cutcard_tools.display.style import Style, at_terminal, show
from cutcard_tools.display.terminal import fail, sanitize
from cutcard_tools.display.words import counted
from cutcard_tools.play.piped import piped_lines
from cutcard_tools.play.saved_seats import SavedSeats
from cutcard_tools.play.session import PlaySession

USUAL_SEATS = 6

_RETURNED = "Welcome back."


@dataclass
class PlayOptions:
    """Which table and seat to take. `create` holds a new table's options, or is None when joining a table."""

    link: Link
    name: str
    seat: int | None
    watch: bool
    create: dict[str, Any] | None
    bots: int = 0


async def list_tables(link: Link) -> None:
    async with connect(link.server) as client:
        tables = await client.tables()
    for each in tables:
        kind = each.game or f"{each.pack} pack"
        if each.referee:
            kind += ", with a referee"
        if each.practice:
            kind += ", practice"
        host = f"hosted by {each.host}" if each.host else "no host"
        show(sanitize(f"{each.table}  {each.free} of {counted(each.seats, 'seat')} free, {kind}, {host}"))
    if not tables:
        show("No table is listed. `cutcard play --listed` opens one.")


async def run_session(options: PlayOptions) -> None:
    style, session = Style.for_output(), None

    def notice(connected: bool) -> None:
        if session:
            session.out(connection_notice(connected, style))

    async with connect(options.link.server, on_connection=notice) as client:
        table, remarks = await _sit(client, options)
        session = PlaySession(client, table, style, resumed=bool(options.link.token) or _RETURNED in remarks)
        name = person.name if (person := table.view.person(table.place)) and options.link.token else options.name
        seats = SavedSeats(options.link.server, name, watching=table.seat is None)
        way_back = _command(table.link, name, table.seat is None)
        try:
            seats.remember(table.code, table.token)
        except OSError as error:
            remarks.append(f"Your seat cannot be remembered ({error.strerror}). `link seat` gives a way back to it.")
            way_back = "open the link that `link seat` gave"
        _welcome(table, remarks, style)
        try:
            # In pinochle the partner sits opposite, so bots fill the other seats first and leave that one for a friend.
            for seat in [1, 3, None, None][: options.bots] if table.view.game == "pinochle" else [None] * options.bots:
                await table.add_bot(seat)
            await _play(session)
        except CancelledError:  # Ctrl-C, which is no failure.
            pass
        except (Kicked, TableGone):
            seats.forget(table.code)
            raise
        if session.has_place:
            show(f"Your place is kept. To return: {sanitize(way_back)}")
        else:
            seats.forget(table.code)


def connection_notice(connected: bool, style: Style) -> str:
    return style.faint("Connected again." if connected else "The connection is away; trying to return.")


async def _sit(client: Client, options: PlayOptions) -> tuple[Table, list[str]]:
    """Create, join or resume a table. Return it with any remarks to show the person."""
    link, seats, remarks = options.link, SavedSeats(options.link.server, options.name, watching=options.watch), []
    if options.create is not None:
        if earlier := seats.latest_table():
            back = _command(str(Link(link.server, earlier)), options.name, options.watch)
            remarks.append(f"This is a new table. For your last one: {sanitize(back)}")
        return await open_table(client, options), remarks
    if link.token:
        return await client.join(link.table, token=link.token), remarks
    try:
        if link.table and (token := seats.token(link.table)):
            try:
                return await client.join(link.table, token=token), [_RETURNED]
            except BadToken:
                seats.forget(link.table)
                remarks.append("Your earlier place here was taken away, so this is a new one.")
        table = await client.join(link.table, options.name, seat=options.seat, watch=options.watch)
        return table, remarks + _namesake(table, options.name)
    except NoSuchTable as error:
        if link.table is None:
            fail("no listed table has room; `cutcard play --listed` opens one")
        seats.forget(link.table)
        fail(f"{error} (the dealer asked was {link.server})")
    except TableFull as error:
        fail(f"{error}; --watch needs no seat")


def _namesake(table: Table, name: str) -> list[str]:
    """Warn if an absent player has this name. It may be this person, who typed the address or name differently."""
    return [
        f"Seat {each.place}, also called {sanitize(each.name)}, is away. If that is you, type leave, and come back "
        "with exactly the address and --name that you used before, or with that seat's own link."
        for each in table.view.people
        if each.seat is not None and not each.present and each.name.casefold() == name.casefold()
    ][:1]


async def open_table(client: Client, options: PlayOptions) -> Table:
    """Create a table with enough seats for the bots, whose first hand waits until they have sat down."""
    own_seats = 0 if options.watch else 1
    create, players = dict(options.create or {}), options.bots + own_seats
    games = await client.games() if options.bots else []
    if game := next((each for each in games if each.game == create["game"].strip().lower()), None):
        if players > (most := create.get("seats", game.max_seats)):
            room = counted(most - own_seats, "bot")
            fail(f"--bots {options.bots} is too many: with {counted(most, 'seat')}, {game.game} has room for {room}", 2)
        if players > max(USUAL_SEATS, game.min_seats):
            create.setdefault("seats", players)
        create["options"] = {"players": players} | create.get("options", {})
    try:
        return await client.create(options.name, watch=options.watch, **create)
    except NotAllowed:
        # A missing or wrong key has the same error code as options that contradict each other.
        if ("audit" if create.get("practice") else "seed") in create:
            raise
        fail("this dealer is private; to open a table, give its key with --create-key")


def welcome_lines(table: Table, style: Style) -> list[str]:
    name = person.name if (person := table.view.person(table.place)) else ""
    place = "watching" if table.seat is None else f"in seat {table.seat}"
    return [
        f"You are {sanitize(name)}, {place} at table {style.bold(sanitize(table.code))}.",
        f"Invite link: {style.paint(sanitize(table.link), 'cyan')}",
    ]


def _welcome(table: Table, remarks: list[str], style: Style) -> None:
    show(*welcome_lines(table, style), *(style.faint(remark) for remark in remarks))
    if at_terminal():
        first = "deal 5" if table.view.host == table.place and not table.view.game else "say hello"
        show(f"Try {style.bold(first)}, or {style.bold('help')}. Tab completes.")
    else:
        show(*table_view.table_lines(table.code, table.view, table.place, style))


async def _play(session: PlaySession) -> None:
    if at_terminal():
        from cutcard_tools.play.screen import Screen

        await Screen(session).run()
    else:
        await session.run(piped_lines())


def _command(link: str, name: str, watching: bool) -> str:
    words = ["cutcard", "play", link, "--name", name]
    if watching:
        words.append("--watch")
    return shlex.join(words)
