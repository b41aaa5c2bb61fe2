"""Keeps a shuffle waiting until the seats have revealed their cuts, or `cut_s` is over.

Rules decide as if nobody had to be asked. Facts that shuffle are dropped in favour of a call, and whatever made them is
decided again once the cuts are in. So nothing is ever half applied.
"""

from cutcard_server.dealer.session import LoadedTable
from cutcard_server.dealer.transaction import Transaction
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.rules import cutting


def must_wait(transaction: Transaction, loaded: LoadedTable, decided: list[Fact]) -> bool:
    """Whether these facts may not be applied, because they shuffle too soon. This calls for the cuts if need be."""
    if not cutting.shuffles(decided):
        return False
    if loaded.table.call is None:
        pledges = {place: bytes.fromhex(each.pledge) for place, each in loaded.sessions.items() if each.pledge}
        if call := cutting.call_before(loaded.table, decided, pledges):
            transaction.apply_and_journal(loaded, [call])
    return loaded.awaits_cuts


def give_up(loaded: LoadedTable) -> None:
    """Go on without the cuts that are owed. Their seats hold up no other shuffle until they pledge again."""
    loaded.overdue_call = loaded.table.called_at
    for seat, pledge in loaded.table.owed.items():
        if (session := loaded.sessions.get(seat)) and session.pledge and bytes.fromhex(session.pledge) == pledge:
            session.pledge = None
