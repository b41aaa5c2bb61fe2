"""Runs `cutcard play`: it connects, finds a place, plays, and finally says how to come back."""

from asyncio import CancelledError
from contextlib import AsyncExitStack

from cutcard.errors import Refusal
from cutcard.limits import FIRST_WATCHER
from cutcard.links import Link
from cutcard.text import sanitize
from cutcard.wording import counted
from cutcard_client import Client, Kicked, Table, TableGone, connect
from cutcard_tools.output.style import Style, at_terminal, show
from cutcard_tools.terminal.drawing import table_view
from cutcard_tools.terminal.drawing.cautions import cautions
from cutcard_tools.terminal.drawing.words import is_for_chips
from cutcard_tools.terminal.play.piped import piped_lines
from cutcard_tools.terminal.play.preview import preview_of, unused_buy_in, wants_to_sit
from cutcard_tools.terminal.play.saved_seats import SavedSeats
from cutcard_tools.terminal.play.seat_request import SeatRequest
from cutcard_tools.terminal.play.seating import PlayOptions, arrive, name_at, play_command, seats_for_bots
from cutcard_tools.terminal.play.session import PlaySession


async def list_tables(link: Link) -> None:
    async with connect(link.server) as client:
        tables = await client.tables()
    for each in tables:
        kind = each.game or (f"{each.playing}, at a free table" if each.playing else f"{each.pack} pack")
        if each.referee:
            kind += ", with a referee"
        if each.practice:
            kind += ", practice"
        host = f"hosted by {each.host}" if each.host else "no host"
        line = f"{each.table}  {each.free} of {counted(each.seats, 'seat')} free, {kind}, {host}"
        show(sanitize("; ".join([line, *cautions(each)])))
    if not tables:
        show("No table is listed. `cutcard play --listed` opens one.")


async def list_games(link: Link) -> None:
    async with connect(link.server) as client:
        games = await client.games()
    width = max((len(each.game) for each in games), default=0)
    for each in games:
        seats = f"{each.min_seats} to {each.max_seats}" if each.min_seats < each.max_seats else str(each.max_seats)
        show(sanitize(f"{each.game:{width}}  {seats:>7} seats  {each.about.summary or each.title}"))


class _WayBack:
    """Saves the token of the person's current place, and knows how to return to it."""

    def __init__(self, server: str, name: str, session: PlaySession) -> None:
        self._server, self._name, self._session = server, name, session
        self._seats: SavedSeats | None = None
        self.instruction = ""

    def save(self, table: Table, *, watching: bool = False) -> None:
        earlier, self._seats = self._seats, SavedSeats(self._server, self._name, watching=watching)
        self.instruction = play_command(str(Link(self._server, table.code)), self._name, watching)
        try:
            self._seats.remember(table.code, table.token)
            if earlier and earlier.token(table.code) != table.token:
                earlier.forget(table.code)
        except OSError as error:
            self._session.warn(
                f"Your seat cannot be remembered ({error.strerror}). `link seat` gives a way back to it."
            )
            self.instruction = "open the link that `link seat` gave"

    def forget(self, table: Table) -> None:
        if self._seats:
            self._seats.remember_leaving(table.code)


async def run_session(options: PlayOptions) -> None:
    style, session, server = Style.for_output(), None, options.link.server

    def notice(connected: bool) -> None:
        if session:
            session.out(connection_notice(connected, style))

    async def new_client() -> Client:
        return await stack.enter_async_context(connect(server, on_connection=notice))

    async with AsyncExitStack() as stack:
        client, seats = await new_client(), SavedSeats(server, options.name, watching=options.watch)
        options.games = await client.games()
        code = options.link.table
        is_new_here = not (options.watch or options.link.token or (code and seats.token(code)))
        asks = is_new_here and options.for_people
        preview = await preview_of(client, code, seats.player) if code and (asks or options.buy_in) else None
        if asks and not await wants_to_sit(preview, options, style):
            return
        arrival = await arrive(client, options, seats)
        arrival.remarks += unused_buy_in(preview, options)
        table, name = arrival.table, options.name
        if options.link.token:
            name = name_at(table)
            seats = SavedSeats(server, name, watching=table.seat is None)
        # Where the host approves newcomers, whoever asks for a seat is given a watcher's place first.
        awaits_seat = table.place >= FIRST_WATCHER and not (options.watch or options.link.token)
        session = PlaySession(client, table, style, options.games, resumed=arrival.resumed)
        way_back = _WayBack(server, name, session)
        way_back.save(table, watching=table.seat is None and not awaits_seat)
        request = SeatRequest(session, new_client, seats.player, way_back.save)
        session.ask_for_seat = request.ask
        _welcome(session, arrival.remarks)
        try:
            for seat in seats_for_bots(table, session.game.about, options.bots):
                await table.add_bot(seat)
            try:
                if awaits_seat:
                    await request.ask(options.seat, options.buy_in)
            except Refusal as refusal:
                session.warn(f"Refused: {refusal}")
            await _play(session)
        except CancelledError:  # Ctrl-C, which is no failure.
            pass
        except (Kicked, TableGone):
            way_back.forget(table)
            raise
        finally:
            await request.cancel()
        if session.has_place:
            show(f"Your place is kept. To return: {sanitize(way_back.instruction)}")
        else:
            way_back.forget(table)
            if (state := session.table.view.state) and state.hand and is_for_chips(session.table.view):
                watch = play_command(str(Link(server, table.code)), name, watching=True)
                show(f"The ledger is kept. To read it, type ledger after: {sanitize(watch)}")


def connection_notice(connected: bool, style: Style) -> str:
    return style.faint("Connected again." if connected else "The connection is away; trying to return.")


def welcome_lines(table: Table, style: Style) -> list[str]:
    place = "watching" if table.seat is None else f"in seat {table.seat}"
    return [
        f"You are {sanitize(name_at(table))}, {place} at table {style.bold(sanitize(table.code))}.",
        f"Invite link: {style.paint(sanitize(table.link), 'cyan')}",
    ]


def _welcome(session: PlaySession, remarks: list[str]) -> None:
    table, style = session.table, session.style
    show(*welcome_lines(table, style), *(style.faint(remark) for remark in remarks))
    if at_terminal():
        first = "deal 5" if table.view.host == table.place and not table.view.game else "say hello"
        if session.game.about.rules:
            first = "rules"
        show(f"Try {style.bold(first)}, or {style.bold('help')}. Tab completes.")
    else:
        show(*table_view.table_lines(session.scene()))


async def _play(session: PlaySession) -> None:
    if at_terminal():
        from cutcard_tools.terminal.play.screen import Screen

        await Screen(session).run()
    else:
        await session.run(piped_lines())
