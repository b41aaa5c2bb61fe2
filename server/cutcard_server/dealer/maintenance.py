"""What time alone does: presence, the host handed on, idle tables out of memory and old ones deleted."""

from contextlib import suppress

from cutcard.limits import Limits
from cutcard_server.dealer import journal
from cutcard_server.dealer.accounts import DAY_S
from cutcard_server.dealer.clock import Clock
from cutcard_server.dealer.floor import Floor
from cutcard_server.dealer.lobby import Lobby
from cutcard_server.dealer.session import Job, LoadedTable
from cutcard_server.store import Damaged, Elsewhere
from cutcard_server.table.rules import membership

RECONNECT_S = 5
"""After a table is loaded, how long its people have to come back before they are marked away."""

SWEEP_S = 60
DELETED_A_SWEEP = 200


def interval_s(limits: Limits) -> float:
    """How often `Maintenance.tick` is to run."""
    return min(0.5, limits.grace_s / 4, limits.idle_s / 4)


class Maintenance:
    """Its work is a job in small steps. Others may be served between any two, so each step checks again."""

    def __init__(self, floor: Floor, reception: Lobby, clock: Clock) -> None:
        self._floor = floor
        self._lobby = reception
        self._clock = clock
        self._context = floor.context
        self._sweep_s = min(SWEEP_S, floor.context.limits.idle_s)
        self._sweep_at = self._context.now + self._sweep_s

    async def tick(self) -> Job:
        floor = self._floor
        for loaded in list(floor.needs_maintenance):
            while loaded in floor.needs_maintenance and self._settle(loaded):
                yield False
            yield False
        for loaded in list(floor.needs_maintenance):
            if self._is_idle(loaded):
                await floor.commit_changes_to(loaded)
            if self._is_idle(loaded):
                floor.evict(loaded)
                yield False
        if self._context.now >= self._sweep_at:
            async for waiting in self._sweep():
                yield waiting

    def _is_idle(self, loaded: LoadedTable) -> bool:
        empty = loaded in self._floor.needs_maintenance and not loaded.sessions
        return empty and self._context.now - loaded.vacated_at >= self._context.limits.idle_s

    def _settle(self, loaded: LoadedTable) -> bool:
        """Make one change to who is present or who hosts. Returns False if none was needed."""
        floor, context, table = self._floor, self._context, loaded.table
        patient = context.now - loaded.loaded_at < min(RECONNECT_S, context.limits.grace_s)
        members = (each for each in table.members.values() if each.place in loaded.sessions or not patient)
        changes = (membership.presence(table, member, loaded.sessions, context) for member in members)
        if change := next(filter(None, changes), None) or membership.succession(table, loaded.sessions, context):
            floor.apply_and_journal(loaded, change)
            return not floor.failing
        if loaded.sessions and not patient and (table.host is None or table.host in loaded.sessions):
            floor.needs_maintenance.discard(loaded)
        return False

    async def _sweep(self) -> Job:
        floor, now = self._floor, self._context.now
        self._sweep_at = now + self._sweep_s
        floor.recount()  # Other nodes may have made tables too.
        self._lobby.creates.forget_idle_addresses(now)
        self._lobby.failures.forget_idle_addresses(now)
        for _ in floor.accounts.fade(now):
            yield False
        # A table that was listed when the server stopped stays so until it has been loaded and found idle.
        for listing in await self._lobby.listings():
            await floor.commit()
            with suppress(Damaged, Elsewhere):
                await floor.loaded(listing.table)
            yield False
        store = await floor.store()
        unused_since = self._clock.earliest_wall() - self._context.limits.keep_days * DAY_S
        old = await store.untouched(unused_since, DELETED_A_SWEEP)
        floor.loaded_lately = set(floor.loaded_tables.keys() & old)
        for code in old:
            with suppress(Elsewhere):
                async for waiting in self._delete(code):
                    yield waiting
            if code in floor.loaded_tables:
                floor.touch(floor.loaded_tables[code])
        floor.loaded_lately = None
        if len(old) == DELETED_A_SWEEP:
            self._sweep_at = now  # There are more, so the next tick goes on.

    async def _delete(self, code: str) -> Job:
        """Delete a table's history piece by piece and then the table, unless somebody uses it meanwhile."""
        floor = self._floor

        def in_use() -> bool:
            return code in (floor.loaded_lately or ())

        if in_use():
            return
        store = await floor.store()
        await floor.claim(code)
        marks = []
        with suppress(Damaged):
            marks = await journal.marks(store, code)
        for mark in marks:
            floor.trim(code, mark.seq)
            await floor.commit()
            yield False
            if in_use():
                return
        floor.delete(code)
        yield False
