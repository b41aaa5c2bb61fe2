"""A table as stored bytes, and back: entries, snapshots and recovery."""

from collections.abc import AsyncGenerator
from typing import TypeVar
from zlib import crc32

import msgspec

from cutcard_server.store import Damaged, Store
from cutcard_server.table.facts import SILENT, Fact, Stored
from cutcard_server.table.receipts import Receipt
from cutcard_server.table.state import HistoryMark, Table

T = TypeVar("T")

SNAPSHOT_ENTRIES = 256
SNAPSHOT_BYTES = 256 * 1024
"""A table gets a snapshot after this many entries or bytes, which bounds the time to load it."""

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
    data = _encode(value)
    return crc32(data).to_bytes(4) + data


def _decode_with_checksum(data: bytes, decoder: msgspec.msgpack.Decoder[T]) -> T:
    if not isinstance(data, bytes) or len(data) <= 4 or crc32(data[4:]).to_bytes(4) != data[:4]:
        raise Damaged("a table's stored bytes do not match their checksum")
    try:
        return decoder.decode(data[4:])
    except msgspec.DecodeError:
        raise Damaged("a table's stored bytes are of a kind that this cutcard cannot read") from None


class Position(msgspec.Struct):
    """Where a table's journal ends. `part` counts the entries at the table's seq: a cut adds one, and no event."""

    part: int = 0
    entries_since_snapshot: int = 0
    bytes_since_snapshot: int = 0
    snapshot_bytes: int = 0

    @property
    def snapshot_is_due(self) -> bool:
        return self.entries_since_snapshot >= SNAPSHOT_ENTRIES or self.bytes_since_snapshot >= SNAPSHOT_BYTES


async def recover(store: Store, code: str) -> tuple[Table, Position] | None:
    """The table as last committed: its last snapshot, with the entries after that applied."""
    if (snapshot := await store.snapshot(code)) is None:
        return None
    table, part, count, size = _decode_with_checksum(snapshot[2], _TABLE), snapshot[1], 0, 0
    while rows := await store.entries(code, (table.seq, part), SNAPSHOT_ENTRIES):
        for seq, next_part, data in rows:
            entry, before = _decode_with_checksum(data, _ENTRY), table.seq
            if seq != before + len(_events(entry)) or next_part != (part + 1 if seq == before else 0):
                raise Damaged("a table's journal lacks an entry")
            for fact in entry.facts:
                table.apply(fact)
            if entry.receipt:
                table.remember(entry.receipt)
            part, size = next_part, size + len(data)
        count += len(rows)
    return table, Position(part, count, size, len(snapshot[2]))


async def table_at(store: Store, code: str, seq: int) -> Table:
    """The table as it was at `seq`, or if that is forgotten, at the earliest seq that is not."""
    if (snapshot := await store.snapshot(code, seq)) is None:
        raise Damaged("a table has no snapshot")
    table = _decode_with_checksum(snapshot[2], _TABLE)
    async for _, fact, _ in facts_between(store, code, table.seq, seq):
        table.apply(fact)
    return table


async def marks(store: Store, code: str) -> list[HistoryMark]:
    """The points by which the table's history can be deleted in small pieces."""
    snapshot = await store.snapshot(code)
    return _decode_with_checksum(snapshot[2], _TABLE).marks if snapshot else []


async def earliest(store: Store, code: str) -> int:
    """The seq after which the journal is whole."""
    snapshot = await store.snapshot(code, 0)
    return snapshot[0] if snapshot else 0


async def facts_between(
    store: Store, code: str, after: int, until: int
) -> AsyncGenerator[tuple[int, Fact, int | None], None]:
    """The events after one seq, up to and including another, each with its seq and its time."""
    position = (after, _EVERY_PART)
    while after < until:
        rows = await store.entries(code, position, min(_READ_ENTRIES, until - after + 16))
        if not rows:
            raise Damaged("a table's journal ends early")
        for last, _, data in rows:
            events = _events(entry := _decode_with_checksum(data, _ENTRY))
            for seq, fact in enumerate(events, last - len(events) + 1):
                if seq > after + 1:
                    raise Damaged("a table's journal lacks an entry")
                if seq > after:
                    after = seq
                    yield seq, fact, entry.at
                    if seq == until:
                        return
        position = rows[-1][:2]


def _events(entry: Entry) -> list[Fact]:
    return [fact for fact in entry.facts if type(fact) not in SILENT]
