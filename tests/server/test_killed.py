"""A real server under load, killed again and again. `CUTCARD_TEST_KILLS=50` gives the long run."""

import asyncio
import os
import random
from contextlib import AsyncExitStack

import cutcard_client
from cutcard import events
from cutcard_client.protocol import channel

KILLS = int(os.environ.get("CUTCARD_TEST_KILLS", "3"))
SEED = 3
TABLES, SEATS, IN_FLIGHT = 3, 3, 4
PATIENCE_S = 60


class Load:
    """Each seat keeps several commands in flight, each of which leaves a mark that can be counted afterwards."""

    def __init__(self):
        self.over = False
        self.acknowledged = {}
        self.progress = asyncio.Event()

    async def play(self, table, lane):
        done = self.acknowledged[table, lane] = []
        pile = f"lane{lane}:{table.seat}"
        while not self.over:
            (card,) = await table.move("deck", pile, count=1, face="up")
            await table.move(pile, "deck", cards=card, at="bottom")
            await table.say(f"{lane} {len(done)}")
            done.append(card.code)
            self.progress.set()

    async def until_all_have_played(self, more):
        """Every lane is back at work, and `more` turns have been played after that."""
        before = {lane: len(done) for lane, done in self.acknowledged.items()}
        async with asyncio.timeout(PATIENCE_S):
            while more:
                await self.progress.wait()
                self.progress.clear()
                more -= all(len(self.acknowledged[lane]) > count for lane, count in before.items())


def marks(record, seat, lane):
    """What the stored history says that one lane did."""
    pile = f"lane{lane}:{seat}"
    for event in record:
        if isinstance(event, events.Moved) and pile in ((step := event.steps[0]).source, step.to):
            yield step.to, *(step.was or step.cards)
        elif isinstance(event, events.Said) and event.by == seat and event.text.startswith(f"{lane} "):
            yield event.text


async def test_no_acknowledged_command_is_lost_and_none_is_applied_twice(serve_process, tmp_path, monkeypatch):
    monkeypatch.setattr(channel, "LONGEST_WAIT_S", 0.1)  # Else most of the time goes in backing off.
    print(f"seed {SEED}")
    rng, load = random.Random(SEED), Load()
    flags = "--data", tmp_path, "--limits", "load", "--limit", "history_events=1000000000"
    server, breaks, tables = serve_process(*flags), [], []
    async with AsyncExitStack() as clients:
        for number in range(TABLES * SEATS):
            codec = rng.choice(["json", "msgpack"])
            connecting = cutcard_client.connect(server.url, codec=codec, on_connection=breaks.append)
            client = await clients.enter_async_context(connecting)
            tables.append(await (client.join(tables[-1].code) if number % SEATS else client.create("ada")))

        async with asyncio.TaskGroup() as lanes:
            for table in tables:
                for lane in range(IN_FLIGHT):
                    lanes.create_task(load.play(table, lane))
            await asyncio.sleep(0)
            for _ in range(KILLS):
                await load.until_all_have_played(rng.randint(1, 20))
                server.process.kill()
                server.process.wait()
                server = await asyncio.to_thread(serve_process, *flags, port=server.port)
            await load.until_all_have_played(1)
            load.over = True

        assert breaks.count(False) >= KILLS * len(tables)
        records = {table.code: await table.record() for table in tables[::SEATS]}
        for (table, lane), cards in load.acknowledged.items():
            pile = f"lane{lane}:{table.seat}"
            told = [
                mark for turn, card in enumerate(cards) for mark in ((pile, card), ("deck", card), f"{lane} {turn}")
            ]
            assert list(marks(records[table.code], table.seat, lane)) == told
        for table in tables:
            assert await table.look() == table.view
            assert len(table.view.piles["deck"]) == 52
    print(f"{KILLS} kills, {3 * sum(map(len, load.acknowledged.values()))} acknowledged commands")
