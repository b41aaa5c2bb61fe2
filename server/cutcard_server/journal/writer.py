"""Collects what the next commit writes: journal entries, snapshots, the index of tokens and the tables' headers."""

from collections.abc import Callable

from cutcard.codecs import MSGPACK
from cutcard.limits import Limits
from cutcard_server.dealer.session import LoadedTable
from cutcard_server.engine import visibility
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.receipts import Receipt
from cutcard_server.journal import entries, retention
from cutcard_server.quota.accounts import Meter, Payer
from cutcard_server.store import Header, Writes

EXPIRED = 0.0
"""A time of last use that makes the next sweep delete a table."""

_LEAST_GROWTH_BYTES = 128


class JournalWriter:
    """`writes` is what has been collected so far.

    A game's entries are compressed together just before the commit. One after another, each takes half as long.
    """

    def __init__(self, limits: Limits, meter: Meter, wall_clock: Callable[[], float]) -> None:
        self._limits, self._meter, self._wall_clock = limits, meter, wall_clock
        self.begin()

    def begin(self) -> None:
        self.writes = Writes()
        self._unpacked: list[tuple[int, LoadedTable, int, Payer | None]] = []
        """Each entry's index in `writes`, its table, the seq before it, and who pays."""

    def finished(self) -> Writes:
        rows = self.writes.entries
        for index, loaded, seq_before, payer in self._unpacked:
            code, seq, part, plain = rows[index]
            rows[index] = code, seq, part, (data := loaded.position.pack(plain, seq_before, seq))
            self._meter.entry(loaded.account, len(data), payer)
        self._unpacked.clear()
        return self.writes

    def append(self, loaded: LoadedTable, decided: list[Fact], receipt: Receipt | None, seq_before: int) -> int:
        """Add an entry for facts that were just applied, and a snapshot if one is due.

        Returns about how much the table may have grown in memory.
        """
        table, position, rows, meter = loaded.table, loaded.position, self.writes.entries, self._meter
        entry, held = entries.Entry(decided, receipt, int(self._wall_clock() * 1000)), position.link_bytes
        data, is_link = position.move_past(entry, seq_before, table.seq)
        size = len(data)
        meter.storing(size)
        if is_link:
            self._unpacked.append((len(rows), loaded, seq_before, meter.payer))
            size = max(_LEAST_GROWTH_BYTES, size - held)
        else:
            meter.entry(loaded.account, size, meter.payer)
        rows.append((table.code, table.seq, position.part, data))
        if position.snapshot_is_due:
            self.snapshot(loaded)
        return size

    def snapshot(self, loaded: LoadedTable) -> None:
        """Store the whole table, and trim its history if that is due."""
        self.finished()
        table, position, trimmed_bytes = loaded.table, loaded.position, 0
        if trim := retention.advance(table, position.stored_bytes, self._limits):
            self.writes.trims[table.code], trimmed_bytes = trim
        data = entries.encode_with_checksum(table)
        self.writes.snapshots.append((table.code, table.seq, position.part, data))
        self._meter.snapshot(loaded.account, len(data), trimmed_bytes)
        loaded.position = entries.Position.at_snapshot(position.part, data)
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
