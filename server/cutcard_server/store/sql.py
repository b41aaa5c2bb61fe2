"""The reading half of a `Store`, which is the same in SQLite and PostgreSQL."""

from abc import ABC, abstractmethod
from typing import Any

from cutcard_server.store import Row

_LATEST = 2**62


class SqlReads(ABC):
    @abstractmethod
    async def _read(self, query: str, *values: object) -> list[Any]:
        """The query is written for PostgreSQL, and takes each value once, in order. Raises `StoreError`."""

    async def snapshot(self, code: str, seq: int | None = None) -> Row | None:
        query = "SELECT seq, part, data FROM cutcard.snapshots WHERE code = $1"
        last = f"{query} AND seq <= $2 ORDER BY seq DESC, part DESC LIMIT 1"
        rows: list[Row] = await self._read(last, code, _LATEST if seq is None else seq)
        if not rows and seq is not None:
            rows = await self._read(f"{query} ORDER BY seq, part LIMIT 1", code)
        return rows[0] if rows else None

    async def entries(self, code: str, after: tuple[int, int], limit: int) -> list[Row]:
        query = "SELECT seq, part, data FROM cutcard.entries WHERE code = $1 AND (seq, part) > ($2, $3)"
        return await self._read(f"{query} ORDER BY seq, part LIMIT $4", code, *after, limit)

    async def table_of(self, key: bytes) -> str | None:
        return next((code for (code,) in await self._read("SELECT code FROM cutcard.keys WHERE key = $1", key)), None)

    async def listings(self, limit: int) -> list[bytes]:
        query = "SELECT listing FROM cutcard.tables WHERE listing IS NOT NULL ORDER BY rank DESC, touched DESC LIMIT $1"
        return [listing for (listing,) in await self._read(query, limit)]

    async def untouched(self, since: float, limit: int) -> list[str]:
        query = "SELECT code FROM cutcard.tables WHERE touched < $1 ORDER BY touched LIMIT $2"
        return [code for (code,) in await self._read(query, since, limit)]

    async def count(self) -> int:
        return int((await self._read("SELECT count(*) FROM cutcard.tables"))[0][0])
