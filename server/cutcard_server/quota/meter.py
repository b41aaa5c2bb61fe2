"""Charges what is stored and sent to whoever's work is being done."""

from typing import Protocol

from cutcard_server.engine.context import Context
from cutcard_server.quota.accounts import Account, Accounts, AddressAccount, TableAccount

FRAME_COST_BYTES = 1_000
STORED_BYTE_COST = 5
OUTPUT_BYTE_S = 2e-9
"""Storing and sending happen after the work that causes them. Their time is estimated, in bytes of output."""

ORDINARY_ENTRY_BYTES = 2_048
"""An entry up to this size is limited by `commands_per_s` alone. A connection and its table pay for the rest."""

OVER_QUOTA_COST = 100
"""Past `stored_bytes_per_address`, each byte counts this many times, so the address goes on at a trickle."""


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
        """The old history that was trimmed to make room is refunded."""
        self.storing(size + trimmed_bytes)
        if self.payer:
            self._charge(address := self.payer.address_account, table, size)
            address.kept_bytes = max(0, address.kept_bytes - trimmed_bytes)
            table.stored_by[address] = max(0, table.stored_by[address] - trimmed_bytes)

    def _charge(self, address: AddressAccount, table: TableAccount, size: int) -> None:
        over_quota = address.kept_bytes > self._context.limits.stored_bytes_per_address
        address.write_allowance.take(self._context.now, size * OVER_QUOTA_COST if over_quota else size)
        address.kept_bytes += size
        table.stored_by[address] = table.stored_by.get(address, 0) + size

    def take_cost_s(self) -> float:
        """The time that it will take to store and send what was queued since the last call."""
        cost, self._cost_bytes = self._cost_bytes, 0
        return cost * OUTPUT_BYTE_S
