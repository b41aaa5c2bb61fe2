"""A table as stored bytes, and back: entries, snapshots and recovery."""

import logging
from collections.abc import AsyncGenerator
from functools import lru_cache
from typing import TypeVar
from zlib import crc32

import msgspec

from cutcard_server.engine import upgrade
from cutcard_server.engine.facts import Fact, StateChanged, told
from cutcard_server.engine.progress import Stored
from cutcard_server.engine.receipts import Receipt
from cutcard_server.engine.state import HistoryMark, Table
from cutcard_server.journal.chain import MOST_LINK_BYTES, Chain, seqs_back
from cutcard_server.store import Damaged, Store

T = TypeVar("T")

SNAPSHOT_ENTRIES = 256
SNAPSHOT_BYTES = 256 * 1024
"""A table gets a snapshot after this many entries, or bytes before compression, which bounds the time to load it.

A link of a chain counts half of its bytes, since most of them are a game's state, which recovery does not read.
"""

SNAPSHOT_BYTES_PER_ENTRY = 1_024
"""A large table waits for more entries, so that a guest's small commands do not pay for what others put there."""

_READ_ENTRIES = 32
"""Few enough that one read of the largest entries is quick, and takes a few megabytes at most."""

_EVERY_PART = 2**31


class Entry(Stored, frozen=True):
    """What one command did. Its receipt is in the same bytes, so neither is ever kept without the other."""

    facts: list[Fact]
    receipt: Receipt | None = None
    at: int | None = None
    """In milliseconds since 1970."""


_encode = msgspec.msgpack.Encoder().encode
_ENTRY = msgspec.msgpack.Decoder(Entry)
_TABLE = msgspec.msgpack.Decoder(Table)


def encode_with_checksum(value: Entry | Table) -> bytes:
    """The value in msgpack, after its CRC-32: a database does not notice a changed byte, and that could be a card."""
    return _with_checksum(_encode(value))


def _with_checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(4) + data


def _decode_with_checksum(data: bytes, decoder: msgspec.msgpack.Decoder[T]) -> T:
    if not isinstance(data, bytes) or len(data) <= 4 or crc32(data[4:]).to_bytes(4) != data[:4]:
        raise Damaged("a table's stored bytes do not match their checksum")
    return _decode(data[4:], decoder)


def _decode(data: bytes, decoder: msgspec.msgpack.Decoder[T]) -> T:
    try:
        try:
            return decoder.decode(data)
        except msgspec.ValidationError:
            return decoder.decode(upgrade.unreadable(data))
    except (msgspec.DecodeError, LookupError, TypeError):
        raise Damaged("a table's stored bytes are of a kind that this cutcard cannot read") from None


@lru_cache(maxsize=256)
def log_damage(code: str) -> None:
    """Once for each table, which the log does not name."""
    logging.getLogger("cutcard").error("part of a table's stored history is damaged; the table plays on without it")


def decode_entry(data: bytes, chain: Chain) -> Entry:
    """Give a table's entries in order, from a snapshot on, and the same `chain` with each."""
    entry = _decode_with_checksum(data, _ENTRY) if seqs_back(data) is None else _decode(chain.unpack(data), _ENTRY)
    entry.facts[:] = map(upgrade.fact, entry.facts)
    return entry


class Position(msgspec.Struct):
    """Where a table's journal ends. `part` counts the entries at the table's seq: a cut adds one, and no event."""

    part: int = 0
    entries_since_snapshot: int = 0
    snapshot_bytes: int = 0
    stored_bytes: int = 0
    """The size of the last snapshot and of the entries since, as they are stored."""
    plain_bytes_since_snapshot: int = 0
    link_bytes: int = 0
    """The size of the latest link before compression. The chain holds that in memory."""
    chain: Chain = msgspec.field(default_factory=Chain)
    """A snapshot makes a new `Position`, so no chain goes across one, and trimming to it leaves whole chains."""

    @classmethod
    def at_snapshot(cls, part: int, data: bytes) -> "Position":
        return cls(part, snapshot_bytes=len(data), stored_bytes=len(data))

    def advance(self, entry: Entry, seq_before: int, seq: int) -> bytes:
        """Move past the next entry, which takes the table from one seq to another, and return its bytes."""
        data, is_link = self.move_past(entry, seq_before, seq)
        return self.pack(data, seq_before, seq) if is_link else data

    def move_past(self, entry: Entry, seq_before: int, seq: int) -> tuple[bytes, bool]:
        """The first half of `advance`: the entry's bytes, and whether they are a link that has yet to be packed."""
        plain = _encode(entry)
        self.part = self.part + 1 if seq == seq_before else 0
        self.entries_since_snapshot += 1
        if type(entry.facts[-1]) is StateChanged and len(plain) <= MOST_LINK_BYTES:
            self.link_bytes = len(plain)
            self.plain_bytes_since_snapshot += len(plain) // 2
            return plain, True
        self.plain_bytes_since_snapshot += len(plain)
        self.stored_bytes += len(data := _with_checksum(plain))
        return data, False

    def pack(self, plain: bytes, seq_before: int, seq: int) -> bytes:
        self.stored_bytes += len(data := self.chain.pack(plain, seq_before, seq))
        return data

    @property
    def snapshot_is_due(self) -> bool:
        return self.plain_bytes_since_snapshot >= SNAPSHOT_BYTES or (
            self.entries_since_snapshot >= SNAPSHOT_ENTRIES
            and self.entries_since_snapshot >= self.snapshot_bytes // SNAPSHOT_BYTES_PER_ENTRY
        )


async def recover(store: Store, code: str) -> tuple[Table, Position] | None:
    """The table as last committed: its last sound snapshot, with the entries after that applied."""
    if (snapshot := await store.snapshot(code)) is None:
        return None
    table, chain = None, Chain()
    while table is None:
        try:
            table = upgrade.snapshot(_decode_with_checksum(snapshot[2], _TABLE))
        except Damaged:
            if (earlier := await store.snapshot(code, snapshot[0] - 1)) is None or earlier[0] >= snapshot[0]:
                raise
            snapshot = earlier
            log_damage(code)
    position = Position.at_snapshot(snapshot[1], snapshot[2])
    while rows := await store.entries(code, (table.seq, position.part), SNAPSHOT_ENTRIES):
        for seq, part, data in rows:
            entry, before = decode_entry(data, chain), table.seq
            if seq != before + len(told(entry.facts)) or part != (position.part + 1 if seq == before else 0):
                raise Damaged("a table's journal lacks an entry")
            for fact in entry.facts:
                table.apply(fact)
            if entry.receipt:
                table.remember(entry.receipt)
            position.part = part
            position.stored_bytes += len(data)
            position.plain_bytes_since_snapshot += len(data) if seqs_back(data) is None else len(chain.last) // 2
        position.entries_since_snapshot += len(rows)
    upgrade.progress(table)
    return table, position


async def table_at(store: Store, code: str, seq: int) -> Table:
    """The table as it was at `seq`, or if that is forgotten, at the earliest seq that is not."""
    if (snapshot := await store.snapshot(code, seq)) is None:
        raise Damaged("a table has no snapshot")
    table = upgrade.snapshot(_decode_with_checksum(snapshot[2], _TABLE))
    async for _, fact, _ in facts_between(store, code, table.seq, seq):
        table.apply(fact)
    upgrade.progress(table)
    return table


async def marks(store: Store, code: str) -> list[HistoryMark]:
    """The points by which the table's history can be deleted in small pieces."""
    snapshot = await store.snapshot(code)
    return _decode_with_checksum(snapshot[2], _TABLE).marks if snapshot else []


async def earliest(store: Store, code: str) -> int:
    """The seq after which the journal is whole."""
    snapshot = await store.snapshot(code, 0)
    return snapshot[0] if snapshot else 0


async def next_snapshot(store: Store, code: str, after: int, until: int) -> int | None:
    """The seq of the first snapshot after one seq, and at or before another."""
    found, low = None, after
    while low < until:
        middle = (low + 1 + until) // 2
        if (snapshot := await store.snapshot(code, middle)) and after < snapshot[0] <= middle:
            found, until = snapshot[0], snapshot[0] - 1
        else:
            low = middle
    return found


async def facts_between(
    store: Store, code: str, after: int, until: int
) -> AsyncGenerator[tuple[int, Fact, int | None], None]:
    """The events after one seq, up to and including another, each with its seq and its time."""
    position, chain = (after, _EVERY_PART), Chain()
    while after < until:
        rows = await store.entries(code, position, min(_READ_ENTRIES, until - after + 16))
        if not rows:
            raise Damaged("a table's journal ends early")
        for last, _, data in rows:
            if not chain.last and (back := seqs_back(data)):
                chain = await _chain_between(store, code, last - back, last)
            entry = decode_entry(data, chain)
            events = told(entry.facts)
            for seq, fact in enumerate(events, last - len(events) + 1):
                if seq > after + 1:
                    raise Damaged("a table's journal lacks an entry")
                if seq > after:
                    after = seq
                    yield seq, fact, entry.at
                    if seq == until:
                        return
        position = rows[-1][:2]


async def _chain_between(store: Store, code: str, began: int, link_seq: int) -> Chain:
    """The chain that begins after one seq, read up to the link at another."""
    position, chain = (began, _EVERY_PART), Chain()
    while rows := await store.entries(code, position, _READ_ENTRIES):
        for seq, _, data in rows:
            if seq >= link_seq:
                return chain
            if seqs_back(data) is not None:
                chain.unpack(data)
        position = rows[-1][:2]
    return chain
