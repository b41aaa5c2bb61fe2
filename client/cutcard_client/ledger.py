"""`Ledger`: who has won and lost what in a game."""

from dataclasses import dataclass

from cutcard.replies import LedgerRow, Payment


@dataclass(frozen=True)
class Ledger:
    """Everyone who has played at a table, leavers and bots included, and the payments that square their results."""

    players: list[LedgerRow]
    payments: list[Payment]
