"""Records what a load test's clients received, and checks it against the journal in the database."""

import time
from collections import defaultdict
from itertools import pairwise

import msgpack

from cutcard.codecs import MSGPACK
from cutcard_server.engine import visibility
from cutcard_server.engine.narration import narrator_of
from cutcard_server.journal import entries
from cutcard_server.journal.chain import Chain
from cutcard_server.store.postgres.store import PostgresStore
from cutcard_tools.load.generator.player import LoadPlayer


class Testimony:
    """Listens in on the generators of this process. Each attribute is by table code."""

    def __init__(self, monkeypatch):
        self.forget()
        on_message = LoadPlayer._on_message

        def overhear(player, frame, now):
            if player.checker:
                self._note(player._table.code, player._index, msgpack.unpackb(frame))
            on_message(player, frame, now)

        monkeypatch.setattr(LoadPlayer, "_on_message", overhear)

    def forget(self):
        self.events, self.acknowledged, self.moments = defaultdict(list), defaultdict(dict), defaultdict(list)

    def _note(self, code, place, frame):
        if frame["type"] == "ok" and "view" not in frame and "id" in frame:
            self.acknowledged[code][place, frame["id"]] = frame["seq"]
            self.moments[code].append(time.monotonic())
        elif frame["type"] not in ("hello", "ok", "error"):
            self.events[code].append((place, frame))

    def longest_pause_s(self, until):
        """The longest that any table went without an acknowledged command."""
        return max(late - early for each in self.moments.values() for early, late in pairwise(each) if late <= until)

    async def hold_against(self, url):
        store = await PostgresStore.open(url)
        try:
            for code in self.acknowledged:
                await self._check(store, code)
        finally:
            await store.close()

    async def _check(self, store, code):
        table, *_ = await entries.recover(store, code)
        applied, chain = {}, Chain()
        for seq, _, data in await store.entries(code, (-1, 0), 10**9):
            if receipt := entries.decode_entry(data, chain).receipt:
                assert (receipt.place, receipt.id) not in applied, "a command was applied twice"
                applied[receipt.place, receipt.id] = seq
        assert self.acknowledged[code].items() <= applied.items(), "an acknowledged command was lost"
        assert applied.keys() <= self.acknowledged[code].keys(), "a command was applied, and refused or never answered"
        past = {seq: fact async for seq, fact, _ in entries.facts_between(store, code, 0, table.seq)}
        for place, event in self.events[code]:
            kept = visibility.event_for_viewer(past[event["seq"]], event["seq"], table.codes, place, narrator_of(table))
            assert event == msgpack.unpackb(MSGPACK.encode(kept)), "a client was told another history"
