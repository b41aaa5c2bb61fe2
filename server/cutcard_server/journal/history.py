"""A table's past as one viewer saw it: the events that a connection missed, and the pages of a record.

These reads can be long, so they are generators that yield after each event. The dealer may serve others at any yield,
and the table may then move on. So each read goes up to a seq that is fixed, and committed, when it starts.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from msgspec import Raw, json
from msgspec.structs import replace

from cutcard import codecs
from cutcard.codecs import Codec, Entry
from cutcard.commands import Record
from cutcard.errors import BadMessage, BadToken
from cutcard.limits import Limits
from cutcard.records import End, Proof, Start
from cutcard.replies import Ok
from cutcard_server.dealer.session import Framer
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.narration import narrator_of
from cutcard_server.engine.openings import Openings, hand_is_over
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.state import Member, Stay, Table
from cutcard_server.journal import entries
from cutcard_server.journal.formats import refusing_faults, writer_for
from cutcard_server.journal.proof_facts import ProofFacts
from cutcard_server.store import Damaged, Store

PAGE_EVENTS = 500
PAGE_BYTES = 128 * 1024


class Missed:
    """The events that a member missed after a seq of some generation."""

    def __init__(self, after: int | None, generation: str, codec: Codec, frame: Framer, limits: Limits) -> None:
        self._frames: list[bytes] | None = None if after is None else []
        self._seq, self._codec, self._limits = after or 0, codec, limits
        self._generation, self._frame, self._size = generation, frame, 0

    def frames(self, table: Table) -> list[bytes] | None:
        """None if they cannot all be sent, or if the table was restored, so that its seqs stand for other events."""
        return self._frames if table.generation == self._generation else None

    def lacks(self, table: Table) -> bool:
        """Whether `read` has anything to do."""
        return self.frames(table) is not None and self._seq != table.seq

    async def read(self, store: Store, table: Table, member: Member, until: int) -> AsyncGenerator[None, None]:
        """Bring the frames up to the seq `until`."""
        if (frames := self.frames(table)) is None:
            return
        # Since the connection broke, the member may have been moved to another seat.
        seats, since, place = [], member.since, member.place
        for stay in reversed(table.stays_before(member) if self._seq < since else []):
            if stay.key or stay.until != since:
                break
            seats.append(stay)
            since = stay.since
        kept_from = await entries.earliest(store, table.code)
        if not max(since, kept_from, until - self._limits.resume_events) <= self._seq <= until:
            self._frames = None
            return
        narrator = narrator_of(table)
        try:
            async with aclosing(entries.facts_between(store, table.code, self._seq, until)) as past:
                async for seq, fact, _ in past:
                    viewer = next((stay.place for stay in seats if stay.since < seq <= stay.until), place)
                    event = visibility.event_for_viewer(fact, seq, table.codes, viewer, narrator)
                    frames.append(self._frame(event, self._codec))
                    self._seq, self._size = seq, self._size + len(frames[-1])
                    if self._size > self._limits.unread_bytes // 2:
                        self._frames = None
                        return
                    yield
        except Damaged:  # The present view needs none of that history.
            if not await _has_shrunk(store, table.code, kept_from):
                entries.log_damage(table.code)
            self._frames = None


async def _has_shrunk(store: Store, code: str, earliest: int) -> bool:
    """Whether the history was trimmed or deleted under a read, which explains a gap without any damage."""
    first = await store.snapshot(code, 0)
    return first is None or first[0] != earliest


class _Part(NamedTuple):
    """A stretch of a record that was seen from one place. It is fixed when a page is asked for."""

    place: int | None
    since: int
    until: int
    left: Stay | None = None
    """The stay, if its player left at `until`."""
    hand_is_over: bool = False

    @classmethod
    def of(cls, table: Table, reader: Member | Stay | None) -> "_Part":
        if isinstance(reader, Stay):
            left = reader if reader.key else None
            return cls(reader.place, reader.since, reader.until, left, hand_is_over(table, reader))
        return cls(reader.place, reader.since, table.seq) if reader else cls(None, 0, table.seq)

    @property
    def viewer(self) -> int:
        return visibility.ANYONE if self.place is None else self.place


class RecordPage:
    """The next page of a player's record, or without a reader, of the public record.

    A player's record has each of its stays, up to the reader's own. A page lies within one of them.
    """

    _with_proofs = True

    def __init__(
        self, proof_facts: ProofFacts, table: Table, reader: Member | Stay | None, asked: Record, codec: Codec
    ) -> None:
        last = reader.until if isinstance(reader, Stay) else table.seq
        if (after := asked.after) is not None and after > last:
            raise BadMessage(f"after is {after}, but this record only goes to seq {last}")
        if after and asked.until is not None and after > asked.until:
            raise BadMessage(f"after is {after}, which is past until ({asked.until})")
        self._proof_facts, self._store, self._table, self._codec = proof_facts, proof_facts.store, table, codec
        earlier = table.stays_before(reader) if reader and (after or 0) < reader.since else []
        self._parts = [_Part.of(table, each) for each in (*earlier, reader)]
        self._part = self._parts[-1]
        self._after, self._latest = after, last
        self._until = last if asked.until is None else min(asked.until, last)
        self._entries: list[bytes] = []
        self._seq, self._times, self._start, self._may_end = 0, asked.times, asked.start, True
        self._with_events, self._was_trimmed = not asked.proofs_only, False

    def reply(self, id: int | None) -> Ok | None:
        """The page, once it is read. None if the history was trimmed under it, and a new page must be begun."""
        if self._was_trimmed:
            return None
        more, page = self._seq < self._until, [Raw(each) for each in self._entries]
        return Ok(id=id, seq=self._seq, entries=page, more=more, until=self._until if more else None)

    async def read(self) -> AsyncGenerator[None, None]:
        """A page ends before any damage, and the next begins at the first snapshot after it, as if trimmed to there."""
        store, code = self._store, self._table.code
        kept_from = earliest = await entries.earliest(store, code)
        while True:
            wanted = max(kept_from, self._after or 0)
            self._part = next((part for part in self._parts if part.until > wanted), self._parts[-1])
            began = self._seq = max(self._part.since, wanted)
            try:
                async for _ in self._read_from(kept_from):
                    yield
                return
            except Damaged:
                if await _has_shrunk(store, code, earliest):
                    self._was_trimmed = True
                    return
                entries.log_damage(code)
                if self._seq > began:
                    return
                if (sound := await entries.next_snapshot(store, code, began, self._latest)) is None:
                    raise
                kept_from = sound
                self._entries.clear()

    async def _read_from(self, kept_from: int) -> AsyncGenerator[None, None]:
        """Read on from `_seq`, in a history that is whole after `kept_from`."""
        store, table, part = self._store, self._table, self._part
        first = max(part.since, kept_from)
        if first > self._latest:  # It waited for its turn, or has been gone, so long that all of it is trimmed.
            if part.left:
                raise BadToken("that token has left, and the dealer no longer keeps its record")
            self._was_trimmed = True
            return
        self._until = max(self._until, first)
        if self._after is None or self._after < first or self._start:
            then = await entries.table_at(store, table.code, self._seq)
            self._add(Start(table.code, part.place, self._seq, visibility.view(then, part.viewer)))

        size, began, narrator, viewer = 0, self._seq, narrator_of(table), part.viewer
        openings, proves = Openings(len(table.codes), viewer, began), self._with_proofs and table.audit is not None
        async with aclosing(self._facts(began, min(self._until, part.until))) as past:
            async for seq, fact, at in past:
                count = len(self._entries)
                if fact and self._with_events:
                    event = visibility.event_for_viewer(fact, seq, table.codes, viewer, narrator)
                    self._add(replace(event, at=at) if self._times else event)
                if fact and proves:
                    openings.add(seq, fact)
                ends = fact if isinstance(fact, facts.Gathered) else part.left if seq == part.until else None
                if proves and ends:
                    try:
                        async for _ in self._add_proof(openings, max(ends.began, part.since), seq, kept_from):
                            yield
                    except Damaged:
                        self._add(Proof(seq, [], seq))
                    openings = Openings(len(table.codes), viewer, seq)
                self._seq, size = seq, size + sum(map(len, self._entries[count:]))
                if (size > PAGE_BYTES or seq - began >= PAGE_EVENTS) and self._may_end:
                    break
                if fact:
                    yield
        if self._seq == self._until:
            self._add(End(self._seq))

    def _facts(self, after: int, until: int) -> AsyncGenerator[tuple[int, facts.Fact | None, int | None], None]:
        if self._with_events:
            return entries.facts_between(self._store, self._table.code, after, until)
        return self._proof_facts.between(self._table, after, until)

    def _add(self, entry: Entry) -> None:
        self._entries.append(self._codec.encode(entry))

    async def _add_proof(
        self, openings: Openings, began: int, ended: int, kept_from: int
    ) -> AsyncGenerator[None, None]:
        """The round is read again only if the page's own `openings` have not followed it from its beginning."""
        store, table, part = self._store, self._table, self._part
        if table.audit is None:
            return
        on_leaving = part.left is not None and ended == part.until
        if openings.after != max(began, kept_from):
            openings = Openings(len(table.codes), part.viewer, max(began, kept_from))
            async with aclosing(self._facts(openings.after, ended)) as past:
                async for seq, fact, _ in past:
                    if openings.too_long:
                        break
                    if fact:
                        openings.add(seq, fact)
                        yield
        if openings.too_long:
            if on_leaving:  # Without an entry, the leaver would go on waiting for one.
                self._add(Proof(ended, []))
            return
        if on_leaving and openings.tells_more and not part.hand_is_over:
            return
        shuffles = []
        for shuffle in openings.proofs("seen" if on_leaving else table.audit):
            shuffles.append(shuffle)
            yield
        # While the deck was still fresh, nothing had happened that a proof needs.
        partial = began < kept_from and not (await entries.table_at(store, table.code, kept_from)).fresh
        if shuffles or partial:
            self._add(Proof(ended, shuffles, kept_from if partial else None))


class WrittenPage(RecordPage):
    """A page in a format of the table's game. It ends between hands, so that the next needs nothing from it."""

    _with_proofs = False

    def __init__(
        self, proof_facts: ProofFacts, table: Table, reader: Member | Stay | None, asked: Record, codec: Codec
    ) -> None:
        if asked.proofs_only:
            raise BadMessage("a format has no proofs; leave out format or proofs_only")
        super().__init__(proof_facts, table, reader, replace(asked, start=True, times=True), codec)
        self._writer = writer_for(game_class(table) if table.game else None, asked.format or "")

    def reply(self, id: int | None) -> Ok | None:
        page = super().reply(id)
        text = b"".join(self._entries).decode() + refusing_faults(self._writer.close)
        return page and replace(page, entries=None, text=text)

    def _add(self, entry: Entry) -> None:
        as_sent = codecs.entry(json.decode(codecs.JSON.encode(entry)))
        self._entries.append(refusing_faults(lambda: self._writer.follow(as_sent).encode()))
        self._may_end = not self._writer.in_mid_hand
