"""What each connection, table and address has used of CPU, disk and memory, and the meter that charges it."""

from collections import OrderedDict
from collections.abc import Iterator
from math import exp
from typing import Protocol

from cutcard.limits import Limits
from cutcard_server.engine.context import Context
from cutcard_server.quota.rate_limit import TokenBucket

DAY_S = 86_400
RECENT_S = 60

TABLE_RATE, TABLE_BURST = 2, 2
ADDRESS_RATE, ADDRESS_BURST = 4, 64
"""What a table and an address may store, as multiples of what one connection may."""

LONG_READS_PER_ADDRESS = 4
"""Records and resumes that one address may have under way. Each can hold a few megabytes."""

_NEGLIGIBLE_BYTES = 65_536

FRAME_COST_BYTES = 1_000
STORED_BYTE_COST = 5
OUTPUT_BYTE_S = 2e-9
"""Storing and sending happen after the work that causes them. Their time is estimated, in bytes of output."""

ORDINARY_ENTRY_BYTES = 2_048
"""An entry up to this size is limited by `commands_per_s` alone. A connection and its table pay for the rest."""

OVER_QUOTA_COST = 100
"""Past `stored_bytes_per_address`, each byte counts this many times, so the address goes on at a trickle."""


class Account:
    """`busy_s` is the dealer's time spent on it lately. `write_allowance` is the bytes that it may store."""

    def __init__(self, limits: Limits, now: float, rate: float = 1, burst: float = 1) -> None:
        rate, burst = rate * limits.stored_bytes_per_command, burst * limits.stored_bytes_per_command
        self.busy_s = self.turn_s = self._last_turn_s = 0.0
        self.served_at = now
        self.write_allowance = TokenBucket(rate * limits.commands_per_s, burst * limits.command_burst, now)

    def had_a_turn(self, now: float, seconds: float) -> None:
        """`turn_s` is the shorter of the last two turns, so that one stall of the process counts against nobody."""
        self.served_at, self.turn_s, self._last_turn_s = now, min(seconds, self._last_turn_s), seconds


class TableAccount(Account):
    """One table in memory."""

    def __init__(self, limits: Limits, now: float) -> None:
        super().__init__(limits, now, TABLE_RATE, TABLE_BURST)
        self.seat_backlog = self.watcher_backlog = 0
        """The bytes of events that the slowest seat, and the slowest watcher, have yet to read while still reading."""
        self.unread_at = float("-inf")
        """When one of its connections last had a large reply, or output that it had not read."""
        self.creator: AddressAccount | None = None
        self.stored_by: dict[AddressAccount, int] = {}
        self.stored_by_the_snapshot: dict[AddressAccount, int] = {}
        """What each address has stored here: by now, and by the latest snapshot."""
        self.spent_s, self.spent_at = 0.0, now

    def recent_s(self, now: float) -> float:
        """The dealer's time spent on it, fading so that steady play shows what it takes in `RECENT_S`."""
        return self.spent_s * exp((self.spent_at - now) / RECENT_S)

    def refund(self) -> None:
        """The table is deleted, so its room in the store no longer counts against anyone."""
        if self.creator:
            self.creator.tables = max(0, self.creator.tables - 1)
        for address, size in self.stored_by.items():
            address.kept_bytes = max(0, address.kept_bytes - size)


class AddressAccount(Account):
    """All the connections from one address."""

    def __init__(self, address: str, limits: Limits, now: float) -> None:
        super().__init__(limits, now, ADDRESS_RATE, ADDRESS_BURST)
        self.address = address
        self.sessions = self.unread_bytes = self.long_reads = self.table_bytes = 0
        self.readers: OrderedDict[Payer, None] = OrderedDict()
        """The sessions that wait to begin a long read, until the scheduler calls them."""
        self.tables = self.kept_bytes = 0.0
        """The tables that it created and the bytes that it stored. Both fade over `keep_days`, as tables expire."""
        self.creates = TokenBucket(limits.creates_per_min / 60, limits.creates_per_min, now)
        self.failed_joins = TokenBucket(limits.failed_joins_per_min / 60, limits.failed_joins_per_min, now)
        self.thinking = TokenBucket(limits.thinking_s_per_min / 60, limits.thinking_s_per_min, now)
        """The seconds that strong bots may think at the tables for which it pays."""
        self.may_reload_at: dict[str, float] = {}
        """By their codes, the large tables that have lately left memory while it was connected to them."""
        self.excused_until = float("-inf")
        """The absence of a player from this address counts only from this time, as newcomers had to wait until then."""

    @property
    def may_begin_a_long_read(self) -> bool:
        return self.long_reads < LONG_READS_PER_ADDRESS

    def excuse_absence_until(self, when: float) -> None:
        self.excused_until = max(self.excused_until, when)


class Accounts:
    """The accounts of the addresses. They are kept in memory only, so only a blocked address is ever stored."""

    def __init__(self, limits: Limits, now: float) -> None:
        self._limits = limits
        self._by_address: dict[str, AddressAccount] = {}
        self._faded_at = now

    def of(self, address: str, now: float) -> AddressAccount:
        if address not in self._by_address:
            self._by_address[address] = AddressAccount(address, self._limits, now)
        return self._by_address[address]

    def fade(self, now: float) -> Iterator[None]:
        """Age the long-term counts, and forget the addresses that owe nothing. Yields after each address."""
        factor = exp((self._faded_at - now) / (self._limits.keep_days * DAY_S))
        self._faded_at = now
        for address in list(self._by_address):
            account = self._by_address[address]
            account.tables *= factor
            account.kept_bytes *= factor
            in_use = account.sessions or account.table_bytes or now - account.excused_until < self._limits.grace_s
            owes = account.tables >= 0.5 or account.kept_bytes >= _NEGLIGIBLE_BYTES
            rates = account.creates, account.failed_joins, account.thinking
            is_limited = any(rate.refill(now) < rate.burst for rate in rates)
            if not (in_use or owes or is_limited or account.write_allowance.refill(now) < 0):
                del self._by_address[address]
            yield


class Payer(Protocol):
    account: Account
    address_account: AddressAccount


class Meter:
    """`payer` is None during maintenance, which has a fixed share of the time and is charged to nobody."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.accounts = Accounts(context.limits, context.now)
        self.payer: Payer | None = None
        self._cost_bytes = 0

    def frames(self, count: int, size: int) -> None:
        self._cost_bytes += count * (FRAME_COST_BYTES + size)

    def storing(self, size: int) -> None:
        self._cost_bytes += STORED_BYTE_COST * size

    def entry(self, table: TableAccount, size: int, payer: Payer | None) -> None:
        if payer:
            if size > ORDINARY_ENTRY_BYTES:
                payer.account.write_allowance.take(self._context.now, size - ORDINARY_ENTRY_BYTES)
                table.write_allowance.take(self._context.now, size - ORDINARY_ENTRY_BYTES)
            self._charge(payer.address_account, table, size)

    def snapshot(self, table: TableAccount, size: int, trimmed_bytes: int) -> None:
        """The addresses share it by what each has stored since the last, so that none can leave it to another.

        The old history that was trimmed to make room is refunded in the same shares.
        """
        self.storing(size + trimmed_bytes)
        if self.payer:
            earlier = table.stored_by_the_snapshot
            shares = {address: stored - earlier.get(address, 0) for address, stored in table.stored_by.items()}
            if not (whole := sum(shares.values())):
                shares, whole = {self.payer.address_account: 1}, 1
            for address, share in shares.items():
                self._charge(address, table, size * share // whole)
                address.kept_bytes = max(0, address.kept_bytes - (refund := trimmed_bytes * share // whole))
                table.stored_by[address] = max(0, table.stored_by[address] - refund)
        table.stored_by_the_snapshot = table.stored_by.copy()

    def _charge(self, address: AddressAccount, table: TableAccount, size: int) -> None:
        over_quota = address.kept_bytes > self._context.limits.stored_bytes_per_address
        address.write_allowance.take(self._context.now, size * OVER_QUOTA_COST if over_quota else size)
        address.kept_bytes += size
        table.stored_by[address] = table.stored_by.get(address, 0) + size

    def take_cost_s(self) -> float:
        """The time that it will take to store and send what was queued since the last call."""
        cost, self._cost_bytes = self._cost_bytes, 0
        return cost * OUTPUT_BYTE_S
