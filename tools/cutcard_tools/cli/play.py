"""`cutcard play`: checks the flags, then joins or creates a table."""

import asyncio
import getpass
import re
from contextlib import suppress
from typing import Annotated, Any

from typer import Argument, Option

from cutcard import parse_cards
from cutcard.commands import Audit
from cutcard.links import DEFAULT_SERVER
from cutcard_tools.address import Server, locate, unreachable
from cutcard_tools.output.messages import fail


def _new(name: str, help: str, **more: Any) -> Any:
    return Option(f"--{name}", help=help, rich_help_panel="For a new table", **more)


def play(
    link: Annotated[
        str | None,
        Argument(
            metavar="[LINK]", help="An invite link or a code to join. None, or a dealer's address, opens a table."
        ),
    ] = None,
    name: Annotated[str | None, Option(help="What the others call you.", show_default="your login name")] = None,
    server: Server = DEFAULT_SERVER,
    seat: Annotated[int | None, Option(help="Join in this seat, not the lowest free one.", min=0, max=11)] = None,
    watch: Annotated[bool, Option("--watch", help="Take no seat.")] = False,
    buy_in: Annotated[
        int | None, Option(help="Sit down with this many chips, within the table's range.", min=1, max=10**15)
    ] = None,
    token: Annotated[str | None, Option(help="Move the place that this token holds to this machine.")] = None,
    bot: Annotated[
        str | None,
        Option(metavar="FILE.py", help="Let a bot play this seat: FILE.py, a program, house, search or random."),
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Join any listed table with room.")] = False,
    show_list: Annotated[bool, Option("--list", help="Print the listed tables, and stop.")] = False,
    show_games: Annotated[bool, Option("--games", help="Print the dealer's games, and stop.")] = False,
    game: Annotated[str | None, _new("game", "The game that the dealer referees; --games lists them.")] = None,
    option: Annotated[
        list[str] | None, _new("option", "One of the game's options; may be repeated.", metavar="NAME=VALUE")
    ] = None,
    bots: Annotated[int | None, _new("bots", "Seat this many house bots in the game.", min=0, max=12)] = None,
    seats: Annotated[int | None, _new("seats", "How many seats.", min=1, max=12, show_default="6")] = None,
    pack: Annotated[str | None, _new("pack", "standard, pinochle, short36, short32, short24, or cards.")] = None,
    decks: Annotated[int | None, _new("decks", "Copies of the pack.", min=1, max=20)] = None,
    jokers: Annotated[int | None, _new("jokers", "Jokers for each copy.", min=0, max=2)] = None,
    listed: Annotated[bool, _new("listed", "Let strangers find the table.")] = False,
    practice: Annotated[bool, _new("practice", "Shuffle only when asked, and allow stack.")] = False,
    seed: Annotated[str | None, _new("seed", "Make a practice table's shuffles repeat.")] = None,
    audit: Annotated[Audit | None, _new("audit", "What a finished round opens.", show_default="seen")] = None,
    create_key: Annotated[
        str | None, _new("create-key", "A private dealer's key.", envvar="CUTCARD_CREATE_KEY")
    ] = None,
) -> None:
    """Sit at a table, new or by invitation, and play by typing."""
    from cutcard_client import Unreachable
    from cutcard_tools.output.style import at_terminal
    from cutcard_tools.terminal.play.arguments import options_of
    from cutcard_tools.terminal.play.run import list_games, list_tables, run_session
    from cutcard_tools.terminal.play.seating import PlayOptions

    where = locate(link, server, token)
    if link and where.table is None and re.search(r"#[0-9a-f]{32}\b", link):
        fail('that is an entrant\'s link for a contest; run `cutcard enter "LINK" BOT` with it', 2)
    table_flags = {
        "game": game,
        "option": option or None,
        "bots": bots,
        "seats": seats,
        "pack": None if pack is None else _pack(pack),
        "decks": decks,
        "jokers": jokers,
        "listed": listed or None,
        "practice": practice or None,
        "seed": None if seed is None else _number_or_text(seed),
        "audit": audit,
    }
    given: dict[str, Any] = {flag: value for flag, value in table_flags.items() if value is not None}
    creating = not (where.table or where.token or quick or show_list)
    if given and not creating:
        fail(f"--{next(iter(given))} is for a new table; leave out the code, --token, --quick and --list", 2)
    if quick + show_list + bool(where.table or where.token) > 1:
        fail("choose one of a table, --quick and --list", 2)
    if seat is not None and (watch or (creating and seat)):
        fail("--seat is for joining a table as a player; whoever opens one sits in seat 0", 2)
    if game is None and (needy := next((flag for flag in ("option", "bots") if flag in given), None)):
        fail(f"--{needy} needs a game: give --game, with a name from --games", 2)
    if bot is not None and (watch or show_list or bot.isdecimal()):
        fail("--bot takes FILE.py, a program, house, search or random, and plays a seat; --bots N seats house bots", 2)
    if bot is not None and creating and game is None:
        fail("a bot needs a game: give a table's link, or open one with --game NAME", 2)
    if buy_in is not None and (watch or show_list or where.token or (creating and game is None)):
        fail("--buy-in is for taking a new seat at a table with a game", 2)
    given.pop("bots", None)
    if given.pop("option", None):
        given["options"] = options_of(option or [])
    create = given | {"key": create_key} if creating else None
    unnamed = _login_name() if bot is None else ""
    options = PlayOptions(where, unnamed if name is None else name.strip(), seat, watch, create, bots or 0, buy_in)
    options.for_people = bot is None and at_terminal()
    try:
        if show_games:
            asyncio.run(list_games(where))
        elif bot is None:
            asyncio.run(list_tables(where) if show_list else run_session(options))
        else:
            from cutcard_tools.terminal.play.bot_seat import seat_bot

            asyncio.run(seat_bot(options, bot))
    except Unreachable as error:
        fail(unreachable(error, where))


def _pack(text: str) -> str | int | list[str]:
    try:
        return [card.code for card in parse_cards(text)] or text
    except ValueError as error:
        if len(text.replace(",", " ").split()) > 1:
            fail(f"--pack: {error}", 2)
    return _number_or_text(text)


def _number_or_text(text: str) -> int | str:
    """Read digits as a number, so that `--seed 7` deals the same cards as a program's `seed=7`."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,15}", text) else text


def _login_name() -> str:
    with suppress(KeyError, OSError, ImportError):
        return getpass.getuser()
    return "player"
