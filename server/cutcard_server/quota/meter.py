"""Charges what is stored and sent to whoever's work is being done."""

from typing import Protocol

from cutcard_server.engine.context import Context
from cutcard_server.quota.accounts import Account, Accounts, AddressAccount, TableAccount

FRAME_COST_BYTES = 1_000
STORED_BYTE_COST = 5
OUTPUT_BYTE_S = 2e-9
"""Storing and sending happen after the work that causes them. Their time is estimated, in bytes of output."""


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

    def entry(self, table: TableAccount, size: int) -> None:
        self._cost_bytes += STORED_BYTE_COST * size
        if payer := self.payer:
            self.accounts.charge_entry(payer.account, table, payer.address_account, size, self._context.now)

    def snapshot(self, table: TableAccount, size: int, trimmed_bytes: int) -> None:
        self._cost_bytes += STORED_BYTE_COST * (size + trimmed_bytes)
        if payer := self.payer:
            self.accounts.charge_address(table, payer.address_account, size, self._context.now)
            table.refund_trimmed(payer.address_account, trimmed_bytes)

    def take_cost_s(self) -> float:
        """The time that it will take to store and send what was queued since the last call."""
        cost, self._cost_bytes = self._cost_bytes, 0
        return cost * OUTPUT_BYTE_S
