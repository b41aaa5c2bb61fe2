"""Seeded random rounds and their records, from the real rules, journal and history but without sockets."""

import json
import random
from contextlib import suppress

from cutcard import codecs, commands
from cutcard.errors import Refusal
from cutcard.fairness.checker import check_record
from cutcard.fairness.commitment import pledge_of
from cutcard.limits import Limits
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.engine.context import Context
from cutcard_server.engine.rules import creating, cutting, dispatch, joining, membership
from cutcard_server.network.websocket import framed
from cutcard_server.store.memory import MemoryStore
from tests.support.pages import read_page

PACKS = [
    {},
    {"pack": "pinochle"},
    {"pack": "short24", "jokers": 2},
    {"pack": "short24", "decks": 2, "jokers": 1},
    {"pack": ["As", "Kd", "Qh", "Jc"], "decks": 3},
    {"pack": ["As", "As", "Kd", "2c", "As", "X1", "7h", "Kd", "9s", "3d"]},
    {"pack": ["2c", "3c", "4c", "5c", "6c", "7c", "8c", "9c", "Tc"]},
]


def judged(entries):
    """The project's verdicts on a record of plain maps."""
    return list(check_record(map(codecs.entry, entries)))


class Game:
    """One table. `do` is a command that must work; `round` plays at random."""

    def __init__(self, seed, seats=3, limits=None, **create):
        self.rng = random.Random(seed)
        self.context = Context(Limits(grace_s=0, **limits or {}), self.rng.randbytes)
        self.store, self.secrets = MemoryStore(), {}
        self.transaction = Dealer(self.store, self.context.limits, framed).transaction
        command = commands.Create(name="ada", seats=seats, **create)
        self.loaded = self.transaction.add_table(creating.create("AAAAAAAA", b"ada", command, self.context))
        self.table = self.loaded.table
        for _ in range(1, seats):
            self.join()

    def join(self, **fields):
        key = self.rng.randbytes(8)
        self.transaction.apply_and_journal(
            self.loaded, joining.join(self.table, key, commands.Join(**fields), self.context)
        )

    def do(self, place, kind, **fields):
        self.apply(lambda: dispatch.decide(self.table, place, kind(**fields), self.context))

    def apply(self, decide):
        """As the dealer does: if the facts shuffle, first call for the pledged cuts, and then decide again."""
        pledges = {seat: pledge_of(cut) for seat, cut in self.secrets.items() if seat in self.table.members}
        if cutting.shuffles(decided := decide()) and (call := cutting.call_before(self.table, decided, pledges)):
            self.transaction.apply_and_journal(self.loaded, [call])
            for seat, _ in call.pledges:
                self.do(seat, commands.Cut, root=self.table.commitment.root.hex(), cut=self.secrets.pop(seat).hex())
            decided = decide()
        self.transaction.apply_and_journal(self.loaded, decided)

    def cut(self):
        """Every seat pledges a cut for the next shuffle."""
        self.secrets = {seat: self.rng.randbytes(16) for seat in self.table.seated_from(0)}

    def undo(self):
        self.do(self.table.undoable.fact.by, commands.Undo)
        while self.table.undoable:
            self.do(self.table.undoable.waiting[0], commands.Undo)

    def round(self, moves):
        self.cut()
        self.do(self.table.host, commands.Deal, count=2, packet=self.rng.randint(1, 2))
        for _ in range(moves):
            if self.rng.random() < 0.95:
                self.cut()
            with suppress(Refusal):
                self._anything()
        self.do(self.table.host, commands.Gather)

    def _anything(self):
        rng, table = self.rng, self.table
        seat, luck = rng.choice(table.seated_from(0)), rng.random()
        if luck < 0.07:
            self.do(table.host, commands.Shuffle)
        elif luck < 0.22 and table.undoable:
            self.undo()
        elif luck < 0.32:
            to = rng.choice([None, ["board"], ["stock", f"hand:{seat}"]])
            amount = {"all": True} if rng.random() < 0.1 else {"count": rng.randint(1, 3)}
            face = rng.choice([None, "up", "down"])
            self.do(table.host, commands.Deal, to=to, packet=rng.randint(1, 2), face=face, **amount)
        elif luck < 0.34 and seat > 1:
            self.transaction.apply_and_journal(
                self.loaded, membership.presence(table, table.members[seat], (), self.context)
            )
            self.do(table.host, commands.Kick, seat=seat, keep_hand=rng.random() < 0.5)
            self.join()
        elif luck < 0.345:
            self.join(watch=True)
        else:
            self._move(seat)

    def _move(self, seat):
        rng, table, hand = self.rng, self.table, f"hand:{seat}"
        source = rng.choice([hand, hand, hand, "deck", "deck", "board", "stock"])
        to = rng.choice([hand, hand, f"hand:{rng.randrange(table.seats)}", "deck", "deck", "board", "stock", "muck"])
        seen = [table.codes[card] for card in table.piles.get(source, []) if source == hand or card in table.up]
        which = {"count": rng.randint(1, 2)} if rng.random() < 0.8 else {"keep": rng.randint(0, 3)}
        if seen and rng.random() < 0.8:
            which = {"cards": rng.sample(seen, rng.randint(1, min(2, len(seen))))}
        face = None if to in ("deck", "muck") else rng.choice([None, "up", "up", "down"])
        shuffle = rng.random() < (0.4 if to == "deck" else 0.05)
        at = rng.choice(["top", "bottom"])
        self.do(seat, commands.Move, source=source, to=to, face=face, at=at, shuffle=shuffle, **which)

    async def page(self, place, after=None):
        await self.transaction.commit()
        store, member = self.store, self.table.members.get(place)
        return json.loads(codecs.JSON.encode(await read_page(store, self.table, member, after)))

    async def record(self, place, after=None):
        """As plain maps. The place None is the public."""
        page = await self.page(place, after)
        return page["entries"] + (await self.record(place, page["seq"]) if page["more"] else [])


def random_game(seed, rounds, moves):
    rng = random.Random(seed)
    game = Game(seed, rng.randint(2, 4), audit=rng.choice(["seen", "seen", "full"]), **PACKS[seed % len(PACKS)])
    for _ in range(rounds):
        game.round(rng.randint(0, moves))
    return game
