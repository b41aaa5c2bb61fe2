"""One address's share of reading. Parsing, handshakes and HTTP run on the event loop, outside the dealer's turns."""

import asyncio
from collections import deque
from time import perf_counter
from typing import Protocol

from cutcard_server.dealer.rate_limit import TokenBucket

CPU_SHARE = 0.5
BURST_S = 0.005
"""An address's input may take this share of the time, and so much at once."""

SMALL_OVERDRAFT_S = 0.015
"""Input as small as an ordinary command may take this much more, so that it does not wait behind large input."""

LARGE_MESSAGES = 64
"""How many of an address's connections may hold a large message at once. The others are not read meanwhile."""


class Reader(Protocol):
    """A connection with input that waits."""

    def read_next(self) -> None: ...


class InputBudget:
    """Connections past the budget are read later, one slice each in turn."""

    __slots__ = ("_cpu", "_holding_large", "_timer", "_waiting", "_waiting_for_room", "connections")

    def __init__(self) -> None:
        self.connections = 0
        self._cpu = TokenBucket(CPU_SHARE, BURST_S, perf_counter())
        self._waiting: deque[Reader] = deque()
        self._timer: asyncio.Handle | None = None
        self._holding_large: set[Reader] = set()
        self._waiting_for_room: dict[Reader, None] = {}

    def allows(self, now: float, *, small: bool) -> bool:
        """Whether new input may be parsed at once. `now` is by `perf_counter`."""
        left = self._cpu.refill(now)
        return left > -SMALL_OVERDRAFT_S if small else left > 0 and not self._waiting

    def charge(self, seconds: float) -> None:
        self._cpu.left -= seconds

    def wait(self, reader: Reader) -> None:
        """Call the reader's `read_next` when it is its turn."""
        self._waiting.append(reader)
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_soon(self._serve)

    def hold_large(self, reader: Reader) -> bool:
        """Take room for a large message. If there is none, the reader gets its next turn when there is."""
        if reader in self._holding_large or len(self._holding_large) < LARGE_MESSAGES:
            self._holding_large.add(reader)
            return True
        self._waiting_for_room[reader] = None
        return False

    def release_large(self, reader: Reader) -> None:
        self._waiting_for_room.pop(reader, None)
        self._holding_large.discard(reader)
        if self._waiting_for_room and len(self._holding_large) < LARGE_MESSAGES:
            del self._waiting_for_room[longest := next(iter(self._waiting_for_room))]
            self._holding_large.add(longest)
            self.wait(longest)

    def _serve(self) -> None:
        try:
            while self._waiting and self._cpu.refill(perf_counter()) > 0:
                self._waiting.popleft().read_next()
        finally:
            self._timer = None
            if self._waiting:
                wait_s = (BURST_S / 2 - self._cpu.left) / CPU_SHARE
                self._timer = asyncio.get_running_loop().call_later(wait_s, self._serve)
