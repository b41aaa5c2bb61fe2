"""One thread closes the sync client while others use it."""

import asyncio
import threading
from contextlib import suppress

import pytest

from cutcard_client import CutcardError, Disconnected, sync
from tests.support.wire import PATIENCE_S

READS = ["hand", "view", "turn", "seconds_left"]
CALLS = [
    lambda client, table: table.look(),
    lambda client, table: table.verify(),
    lambda client, table: table.until(lambda: False),
    lambda client, table: client.tables(),
    lambda client, table: client.record(table.code),
    lambda client, table: client.join(token="no such token"),
]


def race_with_close(url):
    client = sync.connect(url)
    table = client.create("ada")
    hand, closed, errors = table.draw(2), threading.Event(), []

    def call(work):
        with suppress(CutcardError):
            work(client, table)

    works = [
        *(lambda name=name: getattr(table, name) for name in READS),
        *(lambda work=work: call(work) for work in CALLS),
        lambda: table.pile("deck"),
        lambda: list(table.events()),
        lambda: list(table.turns()),
    ]
    ready = threading.Barrier(len(works) + 2)

    def repeat(work):
        try:
            ready.wait()
            while not closed.is_set():
                work()
        except BaseException as error:
            errors.append(error)

    threads = [threading.Thread(target=repeat, args=[work], daemon=True) for work in (*works, client.close)]
    for thread in threads:
        thread.start()
    ready.wait()
    client.close()
    closed.set()
    for thread in threads:
        thread.join(PATIENCE_S)
        assert not thread.is_alive()
    assert errors == [] and table.hand == hand
    with pytest.raises(Disconnected):
        table.draw()


@pytest.mark.filterwarnings("error")
async def test_no_call_hangs_or_fails_strangely(open_venue):
    venue = await open_venue({"failed_joins_per_min": 100_000})
    for _ in range(10):
        await asyncio.to_thread(race_with_close, venue.url)


async def test_a_callback_may_close_the_client(venue):
    client = await asyncio.to_thread(sync.connect, venue.url, on_connection=lambda _: client.close())
    table = await asyncio.to_thread(client.create, "ada")
    await venue.stop()
    await asyncio.to_thread(list, table.events(PATIENCE_S))
    with pytest.raises(Disconnected, match="closed"):
        await asyncio.to_thread(client.tables)
