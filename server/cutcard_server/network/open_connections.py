"""All open connections, and the loop that pings the quiet ones.

A timer for each connection would take an eighth of its memory, and checking them all at once would stall play. So the
connections are spread over slots, and the loop checks one slot at a time.
"""

import asyncio
from collections.abc import Iterator
from itertools import chain, cycle
from typing import Protocol

READ_BYTES = 8_192
"""The most that is taken from a socket at once. Input that has to wait thus stays in the kernel."""

SLOTS = 61
"""A prime, so that objects' addresses spread evenly."""


class OpenConnection(Protocol):
    """What this module needs of a connection."""

    def ping_if_quiet(self, now: float) -> None: ...
    def close_if_address_is_doubted(self) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def abort(self) -> None: ...


class OpenConnections:
    """A set of connections."""

    def __init__(self) -> None:
        self._slots: list[set[OpenConnection]] = [set() for _ in range(SLOTS)]
        self._count = 0
        self.read_buffer = memoryview(bytearray(READ_BYTES))
        """All connections read into this one buffer, and each copies what it has read at once."""

    def add(self, connection: OpenConnection) -> None:
        self._slots[hash(connection) % SLOTS].add(connection)
        self._count += 1

    def remove(self, connection: OpenConnection) -> None:
        self._slots[hash(connection) % SLOTS].remove(connection)
        self._count -= 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[OpenConnection]:
        return iter(list(chain(*self._slots)))

    def close_those_with_doubted_addresses(self) -> None:
        for connection in self:
            connection.close_if_address_is_doubted()

    async def keep_alive(self, every_s: float) -> None:
        """Check each connection this often, for ever."""
        clock = asyncio.get_running_loop().time
        for slot in cycle(self._slots):
            await asyncio.sleep(every_s / SLOTS)
            for connection in list(slot):
                connection.ping_if_quiet(clock())
