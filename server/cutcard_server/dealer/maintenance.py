"""What time alone changes: who is marked present, who hosts, which tables stay in memory and which are deleted."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from cutcard.limits import Limits
from cutcard_server.dealer.clocks import Clock
from cutcard_server.dealer.session import Job, LoadedTable
from cutcard_server.dealer.transaction import Transaction
from cutcard_server.engine.rules import game_seats, hosting, membership
from cutcard_server.journal import entries
from cutcard_server.quota.accounts import DAY_S
from cutcard_server.store import Damaged, Elsewhere

RECONNECT_S = 5
"""After a table is loaded, how long its people have to come back before they are marked away."""

SWEEP_S = 60
DELETIONS_PER_SWEEP = 200


def interval_s(limits: Limits) -> float:
    """How often maintenance is to run."""
    return min(0.5, limits.grace_s / 4, limits.idle_s / 4)


class Maintenance:
    """Its work is a job in small steps. Others may be served between any two, so each step checks again."""

    def __init__(self, transaction: Transaction, clock: Clock) -> None:
        self._transaction, self._tables, self._store = transaction, transaction.tables, transaction.store
        self._context, self._clock = transaction.context, clock
        self._sweep_s = min(SWEEP_S, self._context.limits.idle_s)
        self._sweep_at = self._context.now + self._sweep_s
        self._to_check: set[LoadedTable] = set()
        """The tables at which time alone may change something."""
        self._to_delete: dict[str, None] = {}
        self._tables.on_people_change = self._people_changed

    def _people_changed(self, loaded: LoadedTable) -> None:
        self._to_check.add(loaded)
        self._to_delete.pop(loaded.table.code, None)

    async def run_and_commit(self) -> Job:
        """One pass. It commits where a step needs the store to be up to date."""
        for loaded in list(self._to_check):
            while self._tables.holds(loaded) and self._update_people(loaded):
                yield False
            if self._is_idle(loaded) and loaded in self._transaction.changed:
                await self._transaction.commit()
            if self._is_idle(loaded):
                self._transaction.evict(loaded)
            if not self._tables.holds(loaded):
                self._to_check.discard(loaded)
            yield False
        if self._context.now >= self._sweep_at:
            async for waiting in self._sweep_and_commit():
                yield waiting

    def _is_idle(self, loaded: LoadedTable) -> bool:
        empty = self._tables.holds(loaded) and not loaded.sessions
        return empty and self._context.now - loaded.vacated_at >= self._context.limits.idle_s

    def _update_people(self, loaded: LoadedTable) -> bool:
        """Make one change to who is present or who hosts. Returns whether to look for another."""
        context, table, sessions = self._context, loaded.table, loaded.sessions
        just_loaded = context.now - loaded.loaded_at < min(RECONNECT_S, context.limits.grace_s)
        members = (each for each in table.members.values() if each.place in sessions or not just_loaded)
        changes = (membership.presence(table, member, sessions, context) for member in members)
        change = next(filter(None, changes), None) or hosting.succession(table, sessions, context)
        if change := change or (game_seats.mark_absences(table, context) if sessions else []):
            self._transaction.apply_and_journal(loaded, change)
            return not self._transaction.store_is_failing
        host_is_settled = table.host is None or table.host in sessions
        if sessions and not just_loaded and host_is_settled and not game_seats.unmarked_absences(table):
            self._to_check.discard(loaded)
        return False

    async def _sweep_and_commit(self) -> Job:
        now, transaction = self._context.now, self._transaction
        self._sweep_at = now + self._sweep_s
        self._tables.forget_count()  # Other nodes may have made tables too.
        for _ in self._tables.meter.accounts.fade(now):
            yield False
        # A table that was listed when the server stopped stays so until it has been loaded and found idle.
        await transaction.commit()
        for listing in await self._tables.listings():
            await transaction.commit()
            with suppress(Damaged, Elsewhere):
                await self._tables.load(listing.table)
            yield False

        await transaction.commit()
        unused_since = self._clock.earliest_wall() - self._context.limits.keep_days * DAY_S
        old = await self._store.untouched(unused_since, DELETIONS_PER_SWEEP)
        self._to_delete = dict.fromkeys(code for code in old if code not in self._tables.by_code)
        for code in old:
            if self._is_to_be_deleted(code):
                with suppress(Elsewhere):
                    await self._tables.ownership.claim(code)
                    async for waiting in delete_and_commit(transaction, code, partial(self._is_to_be_deleted, code)):
                        yield waiting
            if code in self._tables.by_code:
                transaction.writer.touch(self._tables.by_code[code])
        if len(old) == DELETIONS_PER_SWEEP:
            self._sweep_at = now  # There are more, so the next pass goes on.

    def _is_to_be_deleted(self, code: str) -> bool:
        """Not once somebody has loaded it, or the operator is deleting it."""
        return code in self._to_delete and code not in self._tables.closing


async def delete_and_commit(transaction: Transaction, code: str, still_wanted: Callable[[], bool]) -> Job:
    """Delete the history of a table that is this dealer's and not in memory, piece by piece, and then the table."""
    marks = []
    with suppress(Damaged):
        marks = await entries.marks(transaction.store, code)
    for mark in marks:
        transaction.writer.writes.trims[code] = mark.seq
        await transaction.commit()
        yield False
        if not still_wanted():
            return
    transaction.delete(code)
    yield False
