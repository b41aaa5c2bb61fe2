"""`cutcard export`: a table's record, as JSON Lines or as poker hand histories."""

import asyncio
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Argument, Option

from cutcard import codecs
from cutcard.errors import CutcardError
from cutcard.limits import Limits
from cutcard.links import DEFAULT_SERVER, Link
from cutcard_tools.address import Server, locate, unreachable
from cutcard_tools.output.messages import fail, say

_PUBLIC = (
    "cutcard: this is the public record, without anyone's hidden cards. For a seat that played from this machine, "
    "add the --name or --bot that `cutcard play` had. For any seat, type `link seat` there and export that link."
)
_EARLIER = "before that, this player had no place, or the dealer no longer keeps the play"
_PAGE_ENTRIES = 500


def export(
    link: Annotated[str, Argument(metavar="LINK", help="An invite link, perhaps with #TOKEN, or a table's code.")],
    token: Annotated[str | None, Option(help="Export what this token's holder saw, not the public record.")] = None,
    format: Annotated[
        str, Option(metavar="NAME", help="jsonl, or for the hands of a poker table, phh or pokerstars.")
    ] = "jsonl",
    server: Server = DEFAULT_SERVER,
    name: Annotated[str | None, Option(help="Export the seat that `cutcard play` had here under this name.")] = None,
    bot: Annotated[str | None, Option(metavar="FILE.py", help="Export the seat that this bot had here.")] = None,
    copy: Annotated[int, Option(help="Which copy of the bot, if several sat at the table.", min=1)] = 1,
) -> None:
    """Write a table's record to standard output. Nobody is unseated."""
    from cutcard_client import Unreachable
    from cutcard_tools.records.download import record_pages
    from cutcard_tools.terminal.play.saved_seats import current_token

    where, saved = locate(link, server, token), None
    if where.table is None:
        fail("that names no table; give its code, or its invite link, which ends in /t/CODE", 2)
    if name is not None or bot is not None:
        where, saved = _own_seat(where, (name or "").strip(), bot, copy)
    elif where.token:
        where = where._replace(token=current_token(where.server, where.token))
    try:
        pages = _saved_pages(saved) if saved else record_pages(where)
        asyncio.run(_copy(pages, format.strip().lower()))
    except Unreachable as error:
        fail(unreachable(error, where))
    if not (where.token or saved):
        say(_PUBLIC)


def _own_seat(where: Link, name: str, bot: str | None, copy: int) -> tuple[Link, Path | None]:
    """The link with the seat's saved token; or, for a bot that has left, the record that it saved."""
    from cutcard_tools.terminal.play.bot_identity import default_name, seats_of
    from cutcard_tools.terminal.play.saved_seats import SavedSeats

    if where.token:
        fail("a token names a seat already; leave out --name and --bot", 2)
    table = where.table or ""
    if bot is None:
        seats = SavedSeats(where.server, name, watching=False)
        watcher = SavedSeats(where.server, name, watching=True)
        if not (seats.token(table) or seats.record_file(table).is_file()):
            seats = watcher if watcher.token(table) else seats
    else:
        seats = seats_of(where.server, bot, name or default_name(bot)[: Limits().name_chars], copy - 1)
    if token := seats.token(table) or seats.token_that_left(table):
        return where._replace(token=token), None
    if not (saved := seats.record_file(table)).is_file():
        fail("no such seat is saved on this machine; give the same address, --name and --bot as to `cutcard play`")
    return where, saved


async def _saved_pages(file: Path) -> AsyncGenerator[list[Any], None]:
    try:
        with file.open("rb") as lines:
            while page := [msgspec.json.decode(line) for line in islice(lines, _PAGE_ENTRIES)]:
                yield page
    except (OSError, msgspec.DecodeError) as error:
        raise CutcardError(f"cannot read the saved record {file}: {error}") from None


async def _copy(pages: AsyncGenerator[list[Any], None], format: str) -> None:
    from cutcard_server.games import find_game
    from cutcard_server.journal.formats import writer_for
    from cutcard_tools.records.download import json_lines

    writer, has_hands = None, False
    async with aclosing(pages):
        async for page in pages:
            if page and page[0]["type"] == "start":
                view = page[0]["view"]
                if format != "jsonl" and writer is None:
                    writer = writer_for(find_game(view["game"]) if view.get("game") else None, format)
                if view["round"] > 1:
                    say(f"cutcard: the record goes on from round {view['round']:d}; {_EARLIER}")
            if writer is None:
                _write(json_lines(page))
            elif hands := "".join(writer.follow(codecs.entry(entry)) for entry in page):
                has_hands = True
                _write(hands.encode())
    if writer and (last := writer.close()):
        _write(last.encode())
    elif writer and not has_hands:
        raise CutcardError("the record holds no finished hand yet")


def _write(lines: bytes) -> None:
    try:
        sys.stdout.buffer.write(lines)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"cannot write the record: {error.strerror}")
