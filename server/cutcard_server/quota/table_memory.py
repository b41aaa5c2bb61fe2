"""The memory that loaded tables take, by the address that loaded or last enlarged each one."""

from collections.abc import Iterator

from cutcard_server.dealer.session import LoadedTable
from cutcard_server.engine.size import approximate_bytes
from cutcard_server.quota.accounts import AddressAccount

FACT_BYTES = 350
"""For each fact of a hand that is kept for strong bots."""

MEASURE_BYTES = 8_192
"""A table is measured again after this much has been added to its journal."""

LARGE_TABLE_BYTES = 48 * 1024
"""No table of ordinary play is this large."""

RELOAD_WAIT_S = 0.5
RELOADS_PER_S = 30
"""An address that loses a table to which it is connected waits so long to load it again, and for its turn."""

_AFTER_EVICTING = 0.9


class TooSoon(Exception):
    """A table may not be loaded yet. The command has changed nothing, and is to be tried again at `until`."""

    def __init__(self, until: float) -> None:
        self.until = until


class TableMemory:
    """Holds each address to `table_bytes_per_address`, by naming tables to take out of memory."""

    def __init__(self, limit_bytes: int) -> None:
        self._limit_bytes = limit_bytes
        self._payers: dict[LoadedTable, AddressAccount] = {}
        self._sizes: dict[AddressAccount, dict[LoadedTable, int]] = {}
        self.over_limit: dict[AddressAccount, None] = {}

    def measure(self, loaded: LoadedTable, payer: AddressAccount) -> None:
        self.forget(loaded)
        loaded.unmeasured_bytes = 0
        self._payers[loaded] = payer
        size = approximate_bytes(loaded.table) + loaded.position.link_bytes
        if loaded.thinking:
            size += FACT_BYTES * len(loaded.thinking.facts)
        self._sizes.setdefault(payer, {})[loaded] = size
        payer.table_bytes += size
        if payer.table_bytes > self._limit_bytes:
            self.over_limit[payer] = None

    def forget(self, loaded: LoadedTable) -> None:
        if payer := self._payers.pop(loaded, None):
            payer.table_bytes -= self._sizes[payer].pop(loaded)
            if not self._sizes[payer]:
                del self._sizes[payer]

    def to_evict(self, now: float) -> Iterator[LoadedTable]:
        """Tables without connections come first. Then come large ones at which only that address is connected.

        Those that were loaded first go first. Their clients wait a moment to come back, so that the others get to play.
        """
        while self.over_limit:
            payer, _ = self.over_limit.popitem()
            sizes = self._sizes.get(payer, {})
            for loaded, size in sorted(sizes.items(), key=lambda item: (bool(item[0].sessions), item[0].loaded_at)):
                if payer.table_bytes <= _AFTER_EVICTING * self._limit_bytes:
                    break
                if loaded.sessions and (size < LARGE_TABLE_BYTES or len(sizes) == 1):
                    continue
                if all(session.address_account is payer for session in loaded.sessions.values()):
                    if loaded.sessions:
                        _queue_for_reloading(loaded.table.code, payer, now)
                    yield loaded


def _queue_for_reloading(code: str, address: AddressAccount, now: float) -> None:
    """A table's time is fixed here, so later evictions cannot keep its clients waiting."""
    waiting = {other: when for other, when in address.may_reload_at.items() if when > now}
    waiting[code] = max(now + RELOAD_WAIT_S, max(waiting.values(), default=now) + 1 / RELOADS_PER_S)
    address.may_reload_at = waiting
