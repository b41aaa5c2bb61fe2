"""One address's share of reading. Parsing, handshakes and HTTP run on the event loop, outside the dealer's turns."""

import asyncio
from enum import IntEnum
from heapq import heappop, heappush
from itertools import count
from time import perf_counter
from typing import Protocol

from cutcard_server.quota.rate_limit import TokenBucket

CPU_SHARE = 0.5
BURST_S = 0.005
"""An address's input may take this share of the time, and so much at once."""

SMALL_OVERDRAFT_S = 0.015
"""Input as small as an ordinary command may take this much more, so that it does not wait behind large input."""

LARGE_MESSAGES = 64
"""How many of an address's connections may hold a large message at once. The others are not read meanwhile."""


class Input(IntEnum):
    """The kinds of input that wait. Each gets an equal share of the time, so no kind can hold another up."""

    SMALL = 0
    HANDSHAKE = 1
    OTHER = 2


class Reader(Protocol):
    """A connection with input that waits."""

    opened_at: float

    def waiting_input(self) -> Input: ...
    def read_next(self) -> None: ...


_tiebreaks = count()


class InputBudget:
    """Connections past the budget are read later, one slice each in turn.

    Handshakes go oldest first. In turn, a crowd's would all finish at the end, after their clients have given up.
    """

    def __init__(self) -> None:
        self.connections = 0
        self._cpu = TokenBucket(CPU_SHARE, BURST_S, perf_counter())
        self._waiting: dict[Input, list[tuple[float, int, Reader]]] = {}
        """A heap for each kind of input of which some waits."""
        self._served_s = [0.0] * len(Input)
        self._timer: asyncio.Handle | None = None
        self._holding_large: set[Reader] = set()
        self._waiting_for_room: dict[Reader, None] = {}

    def allows(self, now: float, small: bool) -> bool:
        """Whether new input may be parsed at once. `now` is by `perf_counter`."""
        left = self._cpu.refill(now)
        return left > -SMALL_OVERDRAFT_S if small else left > 0 and not self._waiting

    def charge(self, seconds: float) -> None:
        self._cpu.left -= seconds

    def wait(self, reader: Reader) -> None:
        """Call the reader's `read_next` when it is its turn."""
        kind = reader.waiting_input()
        if kind not in self._waiting:  # Time that a kind did not need is not saved up.
            others_s = min((self._served_s[each] for each in self._waiting), default=max(self._served_s))
            self._served_s[kind] = max(self._served_s[kind], others_s)
        age = reader.opened_at if kind is Input.HANDSHAKE else 0
        heappush(self._waiting.setdefault(kind, []), (age, next(_tiebreaks), reader))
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
            while self._waiting and self._cpu.refill(began := perf_counter()) > 0:
                kind = min(self._waiting, key=self._served_s.__getitem__)
                _, _, reader = heappop(self._waiting[kind])
                if not self._waiting[kind]:
                    del self._waiting[kind]
                reader.read_next()
                self._served_s[kind] += perf_counter() - began
        finally:
            self._timer = None
            if self._waiting:
                wait_s = (BURST_S / 2 - self._cpu.left) / CPU_SHARE
                self._timer = asyncio.get_running_loop().call_later(wait_s, self._serve)
