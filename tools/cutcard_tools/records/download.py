"""Fetches a table's record from its dealer, entry for entry as the dealer sends it."""

from collections.abc import AsyncGenerator
from functools import partial
from typing import Any

from cutcard.codecs import JSON
from cutcard.commands import Record
from cutcard.links import Link
from cutcard_client.network.dialing import dial
from cutcard_client.protocol.channel import Channel
from cutcard_client.record import read_pages

RECONNECT_S = 10


async def record_pages(where: Link) -> AsyncGenerator[list[Any], None]:
    """`Client.record` gives typed entries, which would drop what a newer dealer has added to them. These are plain."""
    channel = Channel(partial(dial, f"{where.server}/", JSON), JSON, RECONNECT_S)
    await channel.open()
    try:
        async for page in read_pages(channel, Record(table=where.table, token=where.token, times=True)):
            yield page
    finally:
        await channel.close()


def json_lines(entries: list[Any]) -> bytes:
    return b"".join(JSON.encode(entry) + b"\n" for entry in entries)
