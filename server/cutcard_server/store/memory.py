"""The store that lasts as long as its process."""

from bisect import bisect_left, bisect_right
from heapq import nlargest, nsmallest

from cutcard_server.store import Header, NotStored, Row, Writes


def _position(row: Row) -> tuple[int, int]:
    return row[0], row[1]


class MemoryStore:
    """Tables in dictionaries."""

    generation = ""

    def __init__(self) -> None:
        self._entries: dict[str, list[Row]] = {}
        self._snapshots: dict[str, list[Row]] = {}
        self._headers: dict[str, Header] = {}
        self._keys: dict[bytes, str] = {}

    async def commit(self, writes: Writes) -> None:
        ends: dict[str, tuple[int, int]] = {}
        for code, seq, part, _ in writes.entries:
            if code not in ends and (rows := self._entries.get(code)):
                ends[code] = _position(rows[-1])
            if code in ends and (seq, part) <= ends[code]:
                raise NotStored("a journal already has that entry")
            ends[code] = seq, part
        for code, seq, part, data in writes.entries:
            self._entries.setdefault(code, []).append((seq, part, data))
        for code, seq, part, data in writes.snapshots:
            self._snapshots.setdefault(code, []).append((seq, part, data))
        self._headers.update(writes.headers)
        for key, table in writes.keys.items():
            if table is None:
                self._keys.pop(key, None)
            else:
                self._keys[key] = table
        for code, seq in writes.trims.items():
            self._trim(code, seq)
        if dropped := set(writes.drops):
            for code in dropped:
                for kept in (self._entries, self._snapshots, self._headers):
                    kept.pop(code, None)
            self._keys = {key: code for key, code in self._keys.items() if code not in dropped}

    def _trim(self, code: str, seq: int) -> None:
        snapshots, entries = self._snapshots.get(code, []), self._entries.get(code, [])
        if found := bisect_left(snapshots, (seq + 1, 0), key=_position):
            del snapshots[: found - 1]
            del entries[: bisect_right(entries, _position(snapshots[0]), key=_position)]

    async def snapshot(self, code: str, seq: int | None = None) -> Row | None:
        if not (rows := self._snapshots.get(code)):
            return None
        return rows[-1] if seq is None else rows[max(0, bisect_left(rows, (seq + 1, 0), key=_position) - 1)]

    async def entries(self, code: str, after: tuple[int, int], limit: int) -> list[Row]:
        rows = self._entries.get(code, [])
        start = bisect_right(rows, after, key=_position)
        return rows[start : start + limit]

    async def table_of(self, key: bytes) -> str | None:
        return self._keys.get(key)

    async def listings(self, limit: int) -> list[bytes]:
        listed = [(each.rank, each.touched, each.listing) for each in self._headers.values() if each.listing]
        return [listing for _, _, listing in nlargest(limit, listed)]

    async def untouched(self, since: float, limit: int) -> list[str]:
        old = [(header.touched, code) for code, header in self._headers.items() if header.touched < since]
        return [code for _, code in nsmallest(limit, old)]

    async def count(self) -> int:
        return len(self._headers)

    async def close(self) -> None:
        """There is nothing to let go of."""
