"""The tables that are in memory, and whether they are this dealer's. Each is loaded from the store on first use."""

from collections.abc import Callable, Collection, Iterable

import msgspec

from cutcard.replies import Listing
from cutcard_server.dealer.session import LoadedTable
from cutcard_server.engine import upgrade
from cutcard_server.engine.context import Context
from cutcard_server.engine.narration import narrator_of
from cutcard_server.engine.rules import restoring
from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from cutcard_server.quota.accounts import Meter, TableAccount
from cutcard_server.quota.table_memory import TableMemory, TooSoon
from cutcard_server.store import Damaged, Store, Writes

Listener = Callable[[LoadedTable], None]


class Ownership:
    """A dealer that is alone on its store owns every table, always. A node of a cluster has a `Lease`."""

    @property
    def certain(self) -> bool:
        """Whether the tables in memory are certainly still this dealer's, and can be written."""
        return True

    async def claim(self, code: str) -> None:
        """Make the table this dealer's before reading or deleting it, or raise `Elsewhere`."""

    def lost(self, loaded: Iterable[str]) -> Collection[str]:
        """Which of the tables in memory have to be given up."""
        return ()


class TableCache:
    """Before a table is loaded, any of its writes from when it was last in memory must have been committed."""

    def __init__(self, store: Store, ownership: Ownership, context: Context, meter: Meter) -> None:
        self.store, self.ownership, self.context, self.meter = store, ownership, context, meter
        self.by_code: dict[str, LoadedTable] = {}
        self.closing: set[str] = set()
        """The tables that the operator is having deleted. They count as gone."""
        self.memory = TableMemory(context.limits.table_bytes_per_address)
        self.on_game_change: Listener = lambda loaded: None
        """Told when a game's state or a call for cuts has changed, or who is connected to a table with either."""
        self.on_people_change: Listener = lambda loaded: None
        """Told when a table is loaded, and when its members or connections have changed."""
        self._stored_count: int | None = None

    def holds(self, loaded: LoadedTable) -> bool:
        return self.by_code.get(loaded.table.code) is loaded

    async def load(self, code: str) -> LoadedTable | None:
        if code not in self.by_code and code not in self.closing:
            payer = self.meter.payer
            if payer and (until := payer.address_account.may_reload_at.get(code)) and self.context.now < until:
                raise TooSoon(until)
            await self.ownership.claim(code)
            if found := await entries.recover(self.store, code):
                await self._bring_up_to_date(*found)
                self.on_people_change(self._add(*found))
        return self.by_code.get(code)

    async def _bring_up_to_date(self, table: Table, position: entries.Position) -> None:
        """An earlier release may have stored it, or the store may have gone back in time.

        What follows from that is stored before anyone can use the table.
        """
        seq_before, decided = table.seq, upgrade.for_play(table, self.context.limits)
        if table.generation != self.store.generation:
            context = msgspec.structs.replace(self.context, attended_s=lambda table, since: 0)
            for fact in restoring.restored(table, self.store.generation, context):
                table.apply(fact)
                decided.append(fact)
        if decided:
            data = position.advance(entries.Entry(decided), seq_before, table.seq)
            await self.store.commit(Writes(entries=[(table.code, table.seq, position.part, data)]))

    async def reload(self, loaded: LoadedTable) -> bool:
        """Put back the table as it was last committed. Returns False if the store or the cache does not have it."""
        found = await entries.recover(self.store, loaded.table.code)
        if not (found and self.holds(loaded) and found[0].generation == self.store.generation):
            return False
        loaded.table, loaded.position = found
        upgrade.for_play(loaded.table, self.context.limits)  # Its facts were stored when the table was loaded.
        loaded.waiting_for = loaded.clock = loaded.thinking = None
        self.on_game_change(loaded)
        self.on_people_change(loaded)
        return True

    def add_new(self, table: Table) -> LoadedTable:
        table.generation, table.created_at = self.store.generation, self.context.time_of_day()
        if self._stored_count is not None:
            self._stored_count += 1
        return self._add(table, entries.Position())

    def _add(self, table: Table, position: entries.Position) -> LoadedTable:
        account = TableAccount(self.context.limits, now := self.context.now)
        loaded = LoadedTable(table, table.codes, narrator_of(table), position, account, now, now, now)
        self.by_code[table.code] = loaded
        self.measure(loaded)
        return loaded

    def measure(self, loaded: LoadedTable) -> None:
        """Charge the table's memory to the address whose work is being done."""
        if self.meter.payer:
            self.memory.measure(loaded, self.meter.payer.address_account)

    def remove(self, loaded: LoadedTable) -> None:
        self.by_code.pop(loaded.table.code, None)
        self.memory.forget(loaded)

    async def count_stored(self) -> int:
        """How many tables the store has. They are counted only when it matters, so that start-up stays quick."""
        if self._stored_count is None:
            self._stored_count = await self.store.count()
        return self._stored_count

    def forget_count(self) -> None:
        self._stored_count = None

    async def listings(self) -> list[Listing]:
        """As last committed."""
        try:
            stored = await self.store.listings(self.context.limits.listed_tables)
            return [msgspec.msgpack.decode(each, type=Listing) for each in stored]
        except msgspec.DecodeError:
            raise Damaged("the list of tables cannot be read") from None
