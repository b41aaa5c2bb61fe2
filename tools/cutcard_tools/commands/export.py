"""`cutcard export`: a table's record, as JSON Lines or as poker hand histories."""

import asyncio
import sys
from functools import partial
from typing import Annotated, Literal

from typer import Argument, Option

from cutcard import codecs
from cutcard.codecs import JSON
from cutcard.commands import Record
from cutcard.errors import BadMessage, CutcardError
from cutcard.links import DEFAULT_SERVER, Link
from cutcard_tools.address import Server, locate, unreachable
from cutcard_tools.display.terminal import fail

RECONNECT_S = 10

_PUBLIC = (
    "cutcard: this is the public record, without anyone's hidden cards. For your own, "
    "type `link seat` in `cutcard play` and export that link, or give --token."
)


def export(
    link: Annotated[str, Argument(metavar="LINK", help="An invite link, perhaps with #TOKEN, or a table's code.")],
    token: Annotated[str | None, Option(help="Export what this token's holder saw, not the public record.")] = None,
    format: Annotated[
        Literal["jsonl", "phh"], Option(help="phh writes a hold'em table's finished hands as hand histories.")
    ] = "jsonl",
    server: Server = DEFAULT_SERVER,
) -> None:
    """Write a table's record to standard output. Nobody is unseated."""
    from cutcard_client import Unreachable

    where = locate(link, server, token)
    if where.table is None:
        fail("that names no table; give its code, or its invite link, which ends in /t/CODE", 2)
    try:
        asyncio.run(_copy(where, format == "phh"))
    except Unreachable as error:
        fail(unreachable(error, where))
    if not where.token:
        print(_PUBLIC, file=sys.stderr)


async def _copy(where: Link, as_hands: bool) -> None:
    from cutcard_client.network.dialing import dial
    from cutcard_client.protocol.channel import Channel
    from cutcard_tools.phh.writing import HistoryWriter

    writer = HistoryWriter()
    # `Client.record` gives typed entries, which would drop what a newer dealer has added to them.
    channel = Channel(partial(dial, f"{where.server}/", JSON), JSON, RECONNECT_S)
    await channel.open()
    try:
        after, more, times = None, True, not as_hands
        while more:
            try:
                page = await channel.request(Record(table=where.table, token=where.token, after=after, times=times))
            except BadMessage:
                if not times:
                    raise
                times = False  # Some dealers keep no times, and refuse the field.
                continue
            if as_hands:
                _write("".join(writer.follow(codecs.entry(entry)) for entry in page.entries or ()).encode())
            else:
                _write(b"".join(JSON.encode(entry) + b"\n" for entry in page.entries or ()))
            after, more = page.seq, bool(page.more)
    finally:
        await channel.close()
    for hand in writer.hands_left_out:
        print(
            f"cutcard: hand {hand} is left out, because the format cannot express how a player left it", file=sys.stderr
        )
    if as_hands and not writer.hands_written:
        raise CutcardError("the record holds no finished hand yet")


def _write(lines: bytes) -> None:
    try:
        sys.stdout.buffer.write(lines)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"cannot write the record: {error.strerror}")
