"""Ownership in a shared store: a node's tables are its own for as long as its lease runs."""

import time
from collections.abc import Collection, Iterable

from cutcard_server.dealer.ownership import Ownership
from cutcard_server.store import SharedStore


class Lease(Ownership):
    """The store renews the lease. This says what follows for the tables in memory."""

    def __init__(self, store: SharedStore) -> None:
        self._store = store
        self._lapsed_at: float | None = None

    @property
    def certain(self) -> bool:
        return self._store.usable

    async def claim(self, code: str) -> None:
        await self._store.claim(code)

    def lost(self, loaded: Iterable[str]) -> Collection[str]:
        if self._store.usable:
            self._lapsed_at = None
            return self._store.lost()
        if self._lapsed_at is None:
            self._lapsed_at = time.monotonic()
        # Perhaps only this node is cut off. Then its tables play on elsewhere, and their clients must follow.
        return list(loaded) if time.monotonic() - self._lapsed_at > self._store.lease_s else ()
