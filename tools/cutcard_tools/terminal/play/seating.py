"""How `cutcard play` gets a place: at a new table, by invitation, by a seat's link, or by coming back."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from cutcard.about import About
from cutcard.links import Link
from cutcard.replies import GameListing
from cutcard.text import sanitize
from cutcard.wording import counted
from cutcard_client import BadToken, Client, NoSuchTable, NotAllowed, PlaceMoved, Table, TableFull
from cutcard_tools.output.messages import fail
from cutcard_tools.terminal.play.saved_seats import SavedSeats, current_token, replacements

USUAL_SEATS = 6

_MOVED = "your seat has moved to another device. To bring it here, get its link on that device, and play that link"


@dataclass
class PlayOptions:
    """Which table and seat to take. `create` holds a new table's options, or is None when joining a table."""

    link: Link
    name: str
    seat: int | None
    watch: bool
    create: dict[str, Any] | None
    bots: int = 0
    buy_in: int | None = None
    for_people: bool = False
    """Whether a person plays at a screen, and not a bot or a pipe."""
    games: list[GameListing] = field(default_factory=list)
    """The dealer's games. They are asked for first, so that no event is missed while the reply is awaited."""


@dataclass
class Arrival:
    """A place at a table, and what to tell the person about it."""

    table: Table
    remarks: list[str] = field(default_factory=list)
    resumed: bool = False


async def arrive(client: Client, options: PlayOptions, seats: SavedSeats) -> Arrival:
    """Create, join or resume a table."""
    link = options.link
    if options.create is not None:
        arrival = Arrival(await open_table(client, options, seats.player))
        if earlier := seats.latest_table():
            back = play_command(str(Link(link.server, earlier)), options.name, options.watch)
            arrival.remarks.append(f"This is a new table. For your last one: {sanitize(back)}")
        return arrival
    if link.token:
        return Arrival(await _by_token(client, link, link.token), resumed=True)
    try:
        return await resume_or_join(client, link.table, options, seats)
    except NoSuchTable as error:
        if link.table is None:
            fail("no listed table has room; `cutcard play --listed` opens one")
        seats.forget(link.table)
        fail(f"{error} (the dealer asked was {link.server})")
    except PlaceMoved as error:
        fail(error)
    except TableFull as error:
        fail(f"{error}; --watch needs no seat")


async def resume_or_join(client: Client, code: str | None, options: PlayOptions, seats: SavedSeats) -> Arrival:
    remarks = []
    if code and (token := seats.token(code)):
        try:
            return Arrival(await client.join(code, token=token), ["Welcome back."], resumed=True)
        except PlaceMoved:  # The token stays saved, or the next run would take the seat back with the player's secret.
            raise PlaceMoved(_MOVED) from None
        except BadToken:
            seats.forget(code)
            remarks.append("Your earlier place here was taken away, so this is a new one.")
    table = await client.join(
        code, options.name, seat=options.seat, watch=options.watch, buy_in=options.buy_in, player=seats.player
    )
    return Arrival(table, remarks + _namesake(table, options.name))


async def join_once_admitted(
    client: Client, code: str, options: PlayOptions, seats: SavedSeats, on_waiting: Callable[[], None]
) -> Arrival:
    """For a program, which has no use for the watcher's place that it gets where the host approves newcomers."""
    while (table := (arrival := await resume_or_join(client, code, options, seats)).table).seat is None:
        on_waiting()
        await table.until(lambda: table.place not in table.view.asking or not table.view.person(table.place))
        await table.leave()
    return arrival


async def listed_game_with_room(client: Client) -> str:
    """The code of any such table."""
    if code := next((each.table for each in await client.tables() if each.game and each.free), None):
        return code
    raise NoSuchTable("no listed game has room; `cutcard play --game NAME --listed` opens one")


async def _by_token(client: Client, link: Link, token: str) -> Table:
    """Move the token's place here, so that the device from which it came cannot take it back."""
    current = current_token(link.server, token)
    try:
        table = await client.join(link.table, token=current)
    except PlaceMoved:
        fail(_MOVED)
    if current != token:
        return table
    saved, player = replacements(link.server, token), SavedSeats(link.server, name_at(table), watching=False).player
    try:
        saved.remember(table.code, token)  # A new token that could not be saved would lose the seat.
    except OSError as error:
        fail(f"the seat has not moved here, because its token cannot be saved: {error}")
    table = await client.join(table.code, token=token, move=True, player=player)
    with suppress(OSError):  # The seat has moved, and the session says how to keep it.
        saved.remember(table.code, table.token)
    return table


def name_at(table: Table) -> str:
    return person.name if (person := table.view.person(table.place)) else ""


def _namesake(table: Table, name: str) -> list[str]:
    """Warn if an absent player has this name. It may be this person, who typed the address or name differently."""
    return [
        f"Seat {each.place}, also called {sanitize(each.name)}, is away. If that is you, type leave, and come back "
        "with exactly the address and --name that you used before, or with that seat's own link."
        for each in table.view.people
        if each.seat is not None and not each.present and each.name.casefold() == name.casefold()
    ][:1]


async def open_table(client: Client, options: PlayOptions, player: str) -> Table:
    """Create a table with enough seats for the bots, whose first hand waits until they have sat down."""
    own_seats = 0 if options.watch else 1
    create, players = dict(options.create or {}), options.bots + own_seats
    game = next((each for each in options.games if each.game == create.get("game", "").strip().lower()), None)
    if game and options.for_people:  # They get time to read a hand's result, and a say in whether there is a rematch.
        create["options"] = {"pause_s": game.about.pause_s, "manual_rematch": True} | create.get("options", {})
    if game and options.bots:
        if players > (most := create.get("seats", game.max_seats)):
            room = counted(most - own_seats, "bot")
            fail(f"--bots {options.bots} is too many: with {counted(most, 'seat')}, {game.game} has room for {room}", 2)
        if players > (game.about.usual_seats or max(USUAL_SEATS, game.min_seats)):
            create.setdefault("seats", players)
        create["options"] = {"players": players} | create.get("options", {})
    try:
        return await client.create(options.name, watch=options.watch, buy_in=options.buy_in, player=player, **create)
    except NotAllowed:
        # A missing or wrong key has the same error code as options that contradict each other.
        if ("audit" if create.get("practice") else "seed") in create:
            raise
        fail("this dealer is private; to open a table, give its key with --create-key")


def seats_for_bots(table: Table, about: About, count: int) -> list[int | None]:
    """Bots fill the other teams first, which leaves the partner's seat for a friend. None is any free seat."""
    opponents = [seat for seat in range(table.view.seats) if about.teams > 0 and seat % about.teams]
    return [*opponents, *[None] * count][:count]


def play_command(link: str, name: str, watching: bool) -> str:
    words = ["cutcard", "play", link, "--name", name]
    if watching:
        words.append("--watch")
    return shlex.join(words)
