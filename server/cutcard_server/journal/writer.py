"""Collects what the next commit writes: journal entries, snapshots, the index of tokens and the tables' headers."""

from collections.abc import Callable

from cutcard.codecs import MSGPACK
from cutcard.limits import Limits
from cutcard_server.dealer.session import LoadedTable
from cutcard_server.engine import visibility
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.receipts import Receipt
from cutcard_server.journal import entries, retention
from cutcard_server.quota.meter import Meter
from cutcard_server.store import Header, Writes

EXPIRED = 0.0
"""A time of last use that makes the next sweep delete a table."""


class JournalWriter:
    """`writes` is what has been collected so far."""

    def __init__(self, limits: Limits, meter: Meter, wall_clock: Callable[[], float]) -> None:
        self._limits, self._meter, self._wall_clock = limits, meter, wall_clock
        self.writes = Writes()

    def append(self, loaded: LoadedTable, decided: list[Fact], receipt: Receipt | None, seq_before: int) -> int:
        """Add an entry for facts that were just applied, and a snapshot if one is due.

        Returns the entry's size, with any growth of a game's state that compression hides.
        """
        table, position = loaded.table, loaded.position
        held = len(position.chain.last)
        data = position.advance(entries.Entry(decided, receipt, int(self._wall_clock() * 1000)), seq_before, table.seq)
        self.writes.entries.append((table.code, table.seq, position.part, data))
        self._meter.entry(loaded.account, len(data))
        if position.snapshot_is_due:
            self.snapshot(loaded)
        return len(data) + max(0, len(position.chain.last) - held)

    def snapshot(self, loaded: LoadedTable) -> None:
        """Store the whole table, and trim its history if that is due."""
        table, position, trimmed_bytes = loaded.table, loaded.position, 0
        if trim := retention.advance(table, position.stored_bytes, self._limits):
            self.writes.trims[table.code], trimmed_bytes = trim
        data = entries.encode_with_checksum(table)
        self.writes.snapshots.append((table.code, table.seq, position.part, data))
        self._meter.snapshot(loaded.account, len(data), trimmed_bytes)
        loaded.position = entries.Position(position.part, stored_bytes=len(data))
        self.touch(loaded)

    def touch(self, loaded: LoadedTable) -> None:
        """Note that the table is in use, and how it is to be listed."""
        header = Header(self._wall_clock())
        if loaded.table.listed:
            listing = visibility.listing(loaded.table)
            # Tables with a free seat are listed first, and among those the ones at which somebody is present.
            rank = (2 if listing.free else 0) + (1 if listing.present else 0)
            header = Header(header.touched, MSGPACK.encode(listing), rank)
        self.writes.headers[loaded.table.code] = header

    def release(self, code: str, *, expired: bool) -> None:
        """Take a table that has left memory off the list, and let other nodes have it."""
        self.writes.headers[code] = Header(EXPIRED if expired else self._wall_clock())
        self.writes.releases.append(code)
