"""Fetches a record, page by page."""

from collections.abc import AsyncGenerator

from cutcard import codecs
from cutcard.commands import Record
from cutcard_client.protocol.channel import Channel


async def read_record(
    channel: Channel,
    table: str,
    token: str | None,
    after: int | None = None,
    *,
    times: bool = False,
    player: str | None = None,
) -> AsyncGenerator[codecs.Entry, None]:
    """Yield the entries after a seq, or all of them. A `Start` means that the dealer has dropped earlier ones."""
    while True:
        page = await channel.request(Record(table=table, token=token, after=after, times=times, player=player))
        for entry in page.entries or ():
            yield codecs.entry(entry)
        if not page.more:
            return
        after = page.seq
