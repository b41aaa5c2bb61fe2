"""A table without a network: seeded random play, with all that each viewer was sent and all that it truly saw."""

import random
from collections import defaultdict
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from cutcard.codecs import JSON
from cutcard.errors import Refusal
from cutcard.limits import Limits
from cutcard.replies import Error, Ok
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.receipts import Receipt, digest
from cutcard_server.engine.rules import creating, cutting, dispatch, hosting, joining, membership
from cutcard_server.journal import entries
from cutcard_server.store import Header, Writes
from cutcard_server.store.memory import MemoryStore
from tests.support.commands import random_command, random_create, random_join
from tests.support.pages import read_page

LIMITS = Limits(piles=4, watchers=2, grace_s=3)
CODE = "TABLETOP"


class Viewer(NamedTuple):
    """One token. A seat's next occupant is another viewer, with a later `since`."""

    place: int
    since: int


PUBLIC = Viewer(visibility.ANYONE, 0)


class Action(NamedTuple):
    """A command from a place, a `join` from none, or with no message that place's connection coming or going.

    A `join` from a place moves that place to a new token.
    """

    place: int | None
    message: dict | None


@contextmanager
def naming(seed):
    """Put the seed into any failure."""
    try:
        yield
    except Exception as error:
        error.add_note(f"seed {seed}")
        raise


def command_of(message):
    return JSON.command(JSON.encode(message), LIMITS.nesting)


class Tabletop:
    """`frames` has each viewer's frames, as JSON. `seen[viewer, round]` is read from the table, not from frames."""

    limits = LIMITS

    def __init__(self, seed, /, **create):
        self.seed, self._rng = seed, random.Random(seed)
        self.context = Context(self.limits, random.Random(f"dealer {seed}").randbytes)
        self.table = creating.create(CODE, b"host", command_of(self._create() | create), self.context)
        self.frames, self.seen, self.past = defaultdict(list), defaultdict(set), {}
        self._writes, self._position, self._ids = Writes(), entries.Position(), 0
        self._writes.headers[CODE] = Header(0)
        self._snapshot()
        for viewer in self.viewers():
            self.look(viewer)

    def _create(self):
        return random_create(self._rng)

    def viewers(self):
        return [PUBLIC, *(Viewer(place, member.since) for place, member in self.table.members.items())]

    def choose(self):
        """A next action, leaning towards those that take several steps to reach, such as an agreed undo."""
        rng, table = self._rng, self.table
        seated = table.seated_from(0)
        if rng.random() < (0.6 if len(seated) < 2 else 0.04) or not table.members:
            return Action(None, random_join(rng))
        if (latest := table.undoable) and rng.random() < (0.8 if latest.waiting else 0.12):
            place = rng.choice(latest.waiting or [latest.fact.by])
            if place in table.members:
                return Action(place, {"type": "undo", "agree": rng.random() < 0.9})
        place = rng.choice([*table.members, *seated, *seated, *({table.host} - {None})])
        if rng.random() < 0.04:
            return Action(place, None)
        if rng.random() < 0.01:
            return Action(place, {"type": "join"})
        return Action(place, random_command(rng, visibility.view(table, place), place, table.seq))

    def decide(self, action):
        """The facts, or the refusal."""
        table, context, (place, message) = self.table, self.context, action
        try:
            if message is None:
                present = (each for each in table.members.values() if each.away_since is None and not each.bot)
                connected = {member.place for member in present} ^ {place}
                changes = membership.presence(table, table.members[place], connected, context)
                return changes + hosting.succession(table, connected, context)
            if message["type"] == "join":
                key, player_key = f"key {table.seq} {self._ids}".encode(), message.get("player", "").encode()
                if place is not None:
                    return joining.replace_token(table, table.members[place], key, player_key, context)
                if player_key and (
                    member := joining.place_to_return_to(table, player_key, watching="watch" in message)
                ):
                    return joining.replace_token(table, member, key, player_key, context)
                return joining.join(table, key, command_of(message), context, player_key)
            decided = dispatch.decide(table, place, command_of(message), context)
            if cutting.shuffles(decided) and not table.call and table.seq % 3 == 0:  # Nobody answers this call.
                call = cutting.call_before(table, decided, dict.fromkeys(table.seated_from(0), bytes(32)))
                return [call] if call else decided
            return decided
        except Refusal as refusal:
            return refusal

    def act(self, action):
        """Do as the dealer does with a command, and return what was decided."""
        return self.carry_out(action, self.decide(action))

    def carry_out(self, action, decided):
        table, (place, message) = self.table, action
        self.context.now += 1
        sender = Viewer(place, table.members[place].since) if place is not None and message else None
        if isinstance(decided, Refusal):
            if sender:
                self._send(sender, Error.of(decided, None))
            return decided
        if not decided:
            if sender:
                self.look(sender)
            return decided
        moves = [fact for fact in decided if isinstance(fact, facts.Moved)]
        cards = visibility.moved_cards(moves[0], table.codes) if moves else None
        self._ids += 1
        self._enact(decided, sender and Receipt(place, self._ids, digest(command_of(message)), cards))
        if sender:
            self._send(sender, Ok(seq=table.seq, cards=cards))
        return decided

    def play(self, steps):
        for _ in range(steps):
            self.act(self.choose())
        return self

    def look(self, viewer):
        self._send(viewer, Ok(seq=self.table.seq, view=visibility.view(self.table, viewer.place)))

    def _enact(self, decided, receipt):
        table, before = self.table, self.table.seq
        for fact in decided:
            audience, deck = self.viewers(), table.piles["deck"].copy()
            table.apply(fact)
            if type(fact) in facts.SILENT:
                continue
            self.past[table.seq] = fact, table.round, deck
            public, private = visibility.events_for(fact, table.seq, table.codes)
            for viewer in audience:
                self._send(viewer, private.get(viewer.place, public))
            for viewer in self.viewers():
                self.seen[viewer, table.round].update(table.up, table.piles.get(f"hand:{viewer.place}", ()))
                if viewer not in audience:
                    self.look(viewer)
        if receipt:
            table.remember(receipt)
        data = self._position.advance(entries.Entry(decided, receipt), before, table.seq)
        self._writes.entries.append((CODE, table.seq, self._position.part, data))

    def _send(self, viewer, message):
        self.frames[viewer].append(JSON.encode(message))

    def _snapshot(self):
        part, self._position = self._position.part, entries.Position(self._position.part)
        earlier = [each for each in self._writes.snapshots if each[1:3] != (self.table.seq, part)]
        self._writes.snapshots[:] = [*earlier, (CODE, self.table.seq, part, entries.encode_with_checksum(self.table))]

    async def stored(self, *, snapshot=False):
        """A store with the whole journal, and if asked a snapshot of this moment."""
        if snapshot:
            self._snapshot()
        await (store := MemoryStore()).commit(self._writes)
        return store

    async def record(self, viewer):
        """Every entry of a present viewer's record."""
        store, member = await self.stored(), self.table.members.get(viewer.place)
        entries, after = [], None
        while True:
            page = await read_page(store, self.table, member, after)
            entries, after = entries + msgspec.json.decode(JSON.encode(page))["entries"], page.seq
            if not page.more:
                return entries
