"""A program for the released client: `python program.py URL CODEC FOLDER`, where FOLDER holds that release.

It prints `restart` when it wants the dealer restarted, and reads a line before it goes on.
"""

import asyncio
import sys
from pathlib import Path

import cutcard
import cutcard_client
from cutcard_client import sync


async def free_table(url, codec):
    changes = []
    async with (
        cutcard_client.connect(url, codec=codec, on_connection=changes.append) as one,
        cutcard_client.connect(url, codec=codec) as two,
    ):
        ada = await one.create("ada", seats=2, listed=True)
        assert [listing.table for listing in await two.tables()] == [ada.code]
        bo = await two.join(ada.link, "bo")
        await ada.deal(5)
        await bo.until(lambda: len(bo.hand) == 5)
        played = await bo.play(bo.hand[0])
        try:
            await bo.draw(53)
        except cutcard_client.NotEnoughCards:
            pass
        else:
            raise AssertionError("53 cards were drawn")

        print("restart", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        await ada.draw()
        assert changes[0] is False and changes[-1] is True
        assert (len(ada.hand), ada.pile("table")) == (6, played)

        await ada.gather()
        for table in (ada, bo):
            (verdict,) = await table.verify()
            assert verdict.status == "verified", verdict
        record = await bo.record()
        shuffled = next(entry for entry in record if isinstance(entry, cutcard.events.Shuffled))
        assert [cut.seat for cut in shuffled.cuts] == [0, 1]
        assert {"Start", "Dealt", "Moved", "Gathered", "Proof", "End"} <= {type(entry).__name__ for entry in record}
        await bo.leave()
        assert await ada.look() == ada.view


def holdem(url, codec):
    with sync.connect(url, codec=codec) as client:
        assert "holdem" in [each.game for each in client.games()]
        table = client.create("ada", game="holdem", seats=2, options={"hands": 2, "pause_s": 0, "bot_s": 0})
        table.add_bot()
        for turn in table.turns():
            table.act(turn.default)
        assert table.view.state.hand == 2 and sum(table.view.state.winnings) == 0
        assert {verdict.status for verdict in table.verify()} == {"verified"}


async def turns_taken_at_once(url, codec):
    async def play(table):
        async for turn in table.turns():
            await table.act(turn.default)
        assert table.view.state.hand == 2 and table.view.state.stopped is None
        assert {verdict.status for verdict in await table.verify()} == {"verified"}

    async with cutcard_client.connect(url, codec=codec) as one, cutcard_client.connect(url, codec=codec) as two:
        ada = await one.create("ada", game="hearts", options={"hands": 2, "pause_s": 0.05, "bot_s": 0})
        bo = await two.join(ada.link, "bo")
        await ada.add_bot()
        await ada.add_bot()
        await asyncio.gather(play(ada), play(bo))


if __name__ == "__main__":
    url, codec, folder = sys.argv[1:]
    assert all(Path(package.__file__).is_relative_to(folder) for package in (cutcard, cutcard_client))
    asyncio.run(free_table(url, codec))
    holdem(url, codec)
    asyncio.run(turns_taken_at_once(url, codec))
    print("done")
