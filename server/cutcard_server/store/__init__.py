"""Where tables are kept. A store holds bytes and knows nothing of cards.

This is what every store does, and tests/server/test_store_contract.py holds each of them to it.
"""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any, NamedTuple, Protocol, runtime_checkable

from msgspec import Struct

from cutcard.errors import CutcardError, Unavailable

Row = tuple[int, int, bytes]
"""A journal entry or a snapshot, as (seq, part, bytes).

`seq` is the table's seq after it. Several rows can have the same seq, and `part` numbers them.
"""

_LATEST = 2**62


class StoreError(CutcardError):
    """The store cannot be opened or read."""


class Damaged(StoreError):
    """What the store holds is not what was written."""


class NotStored(StoreError):
    """A commit failed, and none of it was kept."""


class Uncertain(StoreError):
    """A commit failed, and may have been kept all the same."""


class Fenced(StoreError):
    """A commit was kept, except for these tables, which another node has taken."""

    def __init__(self, codes: Collection[str]) -> None:
        super().__init__("another node has taken a table")
        self.codes = codes


class Elsewhere(Unavailable):
    """Another node has the table, and can be reached at `node`."""

    def __init__(self, node: str) -> None:
        super().__init__("the table is moving between servers; try again")
        self.node = node


class Header(NamedTuple):
    """When a table was last in use and, if it is listed, its listing. Tables of a higher `rank` are listed first."""

    touched: float
    listing: bytes | None = None
    rank: int = 0


class Writes(Struct):
    """One commit, for any number of tables. It is kept whole or not at all."""

    entries: list[tuple[str, int, int, bytes]] = []
    snapshots: list[tuple[str, int, int, bytes]] = []
    headers: dict[str, Header] = {}
    keys: dict[bytes, str | None] = {}
    """The table at which each token's hash holds a place; None revokes it."""
    trims: dict[str, int] = {}
    """Forget what precedes the table's last snapshot at or before this seq."""
    drops: list[str] = []
    """Forget these tables altogether."""
    releases: list[str] = []
    """These tables have left memory, so in a shared store any node may have them. Each has a header too."""
    blocks: dict[str, float | None] = {}
    """When each network was blocked; None lifts its block. These belong to no table, so they are never fenced."""

    def __bool__(self) -> bool:
        return bool(
            self.entries or self.snapshots or self.headers or self.keys or self.trims or self.drops or self.blocks
        )


class Store(Protocol):
    """The journals, snapshots and indexes of all tables. SQLite and PostgreSQL read them with the same queries."""

    generation: str
    """It changes whenever the store may have gone back in time, as when it is restored from a backup."""

    async def commit(self, writes: Writes) -> None:
        """Keep the writes, or raise `NotStored` or `Uncertain`. An entry is never written over."""

    @abstractmethod
    async def _read(self, query: str, *values: object) -> list[Any]:
        """The query is written for PostgreSQL, and takes each value once, in order. Raises `StoreError`."""

    async def snapshot(self, code: str, seq: int | None = None) -> Row | None:
        """The table's last snapshot. With `seq`, the last one at or before that seq, or the first if all are later."""
        query = "SELECT seq, part, data FROM cutcard.snapshots WHERE code = $1"
        last = f"{query} AND seq <= $2 ORDER BY seq DESC, part DESC LIMIT 1"
        rows: list[Row] = await self._read(last, code, _LATEST if seq is None else seq)
        if not rows and seq is not None:
            rows = await self._read(f"{query} ORDER BY seq, part LIMIT 1", code)
        return rows[0] if rows else None

    async def entries(self, code: str, after: tuple[int, int], limit: int) -> list[Row]:
        """The table's entries past this seq and part, in order."""
        query = "SELECT seq, part, data FROM cutcard.entries WHERE code = $1 AND (seq, part) > ($2, $3)"
        return await self._read(f"{query} ORDER BY seq, part LIMIT $4", code, *after, limit)

    async def table_of(self, key: bytes) -> str | None:
        """The table at which a token's hash holds a place."""
        return next((code for (code,) in await self._read("SELECT code FROM cutcard.keys WHERE key = $1", key)), None)

    async def listings(self, limit: int) -> list[bytes]:
        """The listings, by falling rank and then the most recently touched first."""
        query = "SELECT listing FROM cutcard.tables WHERE listing IS NOT NULL ORDER BY rank DESC, touched DESC LIMIT $1"
        return [listing for (listing,) in await self._read(query, limit)]

    async def untouched(self, since: float, limit: int) -> list[str]:
        """Tables that were last touched before this time, the oldest first."""
        query = "SELECT code FROM cutcard.tables WHERE touched < $1 ORDER BY touched LIMIT $2"
        return [code for (code,) in await self._read(query, since, limit)]

    async def latest(self, limit: int) -> list[tuple[str, float]]:
        """The most recently touched tables and when that was, the latest first."""
        return await self._read("SELECT code, touched FROM cutcard.tables ORDER BY touched DESC LIMIT $1", limit)

    async def blocks(self) -> dict[str, float]:
        """The blocked networks, and when each was blocked."""
        return dict(await self._read("SELECT network, since FROM cutcard.blocks"))

    async def count(self) -> int:
        """How many tables there are."""
        return int((await self._read("SELECT count(*) FROM cutcard.tables"))[0][0])

    async def close(self) -> None:
        """Let go of the store."""


@runtime_checkable
class SharedStore(Store, Protocol):
    """A store that several nodes use at once. A commit may also raise `Fenced`."""

    lease_s: float
    secret: bytes
    """Known to every node of this store, and to nobody else."""
    own_host: str
    """This node's address, as the store, or a pooler in front of it, sees it."""

    @property
    def usable(self) -> bool:
        """Whether the store can be reached, and this node's lease is certainly running."""

    async def register(self, address: str) -> None:
        """Take a lease and keep it, as the node that the others reach at this address."""

    async def nodes(self) -> list[str]:
        """The addresses of the other nodes whose lease is running."""

    async def claim(self, code: str) -> None:
        """Take ownership of the table if it exists, or raise `Elsewhere`. Call this before reading the table."""

    def lost(self) -> set[str]:
        """The tables that others took while the lease had lapsed. Each is returned only once."""

    async def deregister(self) -> None:
        """End the lease now, which frees all of this node's tables."""
