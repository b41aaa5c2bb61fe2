"""The tables in memory, and the one door through which changes to them reach the store and then the clients.

Facts are applied at once, so that the next command sees them, but every frame waits in an outbox until `commit`.
If the store refuses, the tables are read back and the frames are never sent.
"""

import logging
from collections.abc import Awaitable, Callable, Collection
from time import perf_counter, time

from cutcard.codecs import MSGPACK, Codec
from cutcard.commands import Command, Look, TableCommand
from cutcard.errors import Refusal, Unavailable
from cutcard.replies import CloseCode, Error, Ok
from cutcard_server.dealer import journal, retention
from cutcard_server.dealer.accounts import Accounts
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.delivery import SMALL_BYTES, Delivery
from cutcard_server.dealer.framing import framed
from cutcard_server.dealer.session import LoadedTable, Session, Timer
from cutcard_server.dealer.table_memory import MEASURE_BYTES, TableMemory
from cutcard_server.store import Fenced, Header, NotStored, Store, StoreError, Writes
from cutcard_server.table import facts, visibility
from cutcard_server.table.context import Context
from cutcard_server.table.facts import Fact
from cutcard_server.table.receipts import Receipt
from cutcard_server.table.state import Member, Table

log = logging.getLogger("cutcard")

_ABOUT_PEOPLE = frozenset([facts.Joined, facts.Left, facts.WentAway, facts.Returned, facts.HostChanged])

FRAME_COST_BYTES = 1_000
STORED_BYTE_COST = 5
OUTPUT_BYTE_S = 2e-9
"""What writing will cost after the commit is estimated in bytes of output, and charged when it is caused."""


class _Batch:
    """All that has happened since the last commit, with what it takes to go back."""

    __slots__ = ("answered", "closings", "loaded_tables", "seatings", "waiting", "writes")

    def __init__(self) -> None:
        self.writes = Writes()
        self.loaded_tables: set[LoadedTable] = set()
        self.waiting: list[Session] = []
        self.answered: list[tuple[Session, Codec, Command | None, Ok | Error]] = []
        self.seatings: list[tuple[Session, LoadedTable | None, int]] = []
        self.closings: list[tuple[Session, int, str]] = []


class Floor:
    """The rooms, by table code."""

    def __init__(self, store: Store, context: Context, wall: Callable[[], float] = time) -> None:
        self._store = store
        self._wall = wall
        self._batch = _Batch()
        self._stored: int | None = None
        self.context = context
        self.claim: Callable[[str], Awaitable[None]] = _alone
        """Called before a table is read or deleted. With a shared store, it raises if another node has the table."""
        self.loaded_tables: dict[str, LoadedTable] = {}
        self.needs_maintenance: set[LoadedTable] = set()
        """The rooms in which time alone may change something."""
        self.timers_dirty: set[LoadedTable] = set()
        """The rooms with a game whose clock may need setting."""
        self.loaded_lately: set[str] | None = None
        """While old tables are being deleted, the codes of those that are or have been in memory meanwhile."""
        self.failing = False
        self.unable_at = float("-inf")
        """When the dealer was last unable to take anybody back."""
        self.counters = Counters()
        self.accounts = Accounts(context.limits, context.now)
        self.delivery = Delivery(context, self.counters)
        self.memory = TableMemory(context.limits.table_bytes_per_address)
        self.payer: Session | Timer | None = None
        """Whose work is being done."""
        self._cost_bytes = 0

    def take_cost_s(self) -> float:
        """The time that it will take to store and send what was queued since the last call."""
        cost, self._cost_bytes = self._cost_bytes, 0
        return cost * OUTPUT_BYTE_S

    def absent_since(self, table: Table, member: Member) -> float:
        """Since when the member could have come back. Nothing counts from before the table was loaded."""
        loaded = self.loaded_tables[table.code]
        if member.place in loaded.sessions:
            return self.context.now
        left, address = loaded.departures.get(member.place, (loaded.loaded_at, None))
        return max(left, self.unable_at, address.blocked_at if address else left)

    async def store(self) -> Store:
        """The store, for reading, once it has all that happened so far. Fetch rooms after this, not before."""
        await self.commit()
        return self._store

    async def loaded(self, code: str) -> LoadedTable | None:
        """The room of a table, which is loaded on first use."""
        if code not in self.loaded_tables:
            await self.claim(code)
            if found := await journal.recover(self._store, code):
                loaded = self.loaded_tables[code] = LoadedTable(*found, self.context.limits, self.context.now)
                self.needs_maintenance.add(loaded)
                self._measure(loaded)
                if self.loaded_lately is not None:
                    self.loaded_lately.add(code)
        return self.loaded_tables.get(code)

    async def count(self) -> int:
        """How many tables the store has. Counting is left until it matters, so that start-up stays quick."""
        store = await self.store()
        if self._stored is None:
            self._stored = await store.count()
        return self._stored

    def open(self, table: Table) -> LoadedTable:
        """Add a new table."""
        loaded = self.loaded_tables[table.code] = LoadedTable(table, 0, 0, 0, self.context.limits, self.context.now)
        self._measure(loaded)
        self._batch.loaded_tables.add(loaded)
        self._batch.writes.keys.update({member.key: table.code for member in table.members.values()})
        self._snapshot(loaded)
        self._stored = None if self._stored is None else self._stored + 1
        return loaded

    def evict(self, loaded: LoadedTable) -> None:
        """Take an empty room out of memory and off the list. A table that everyone has left is deleted."""
        self._forget(loaded)
        table = loaded.table
        abandoned = all(member.bot for member in table.members.values())
        if abandoned:
            loaded.account.refund()
        if abandoned and table.stored_bytes < retention.MARK_BYTES:
            self.delete(table.code)
        else:  # An abandoned table with a long history is marked as expired, and is then deleted in steps.
            self._batch.writes.headers[table.code] = Header(0 if abandoned else self._wall())
            self._batch.writes.releases.append(table.code)

    async def evict_over_limit(self) -> None:
        """Take tables out of memory for the addresses that hold too much. Their connections are told to resume."""
        await self.commit()
        reason = f"the limit table_bytes_per_address is {self.context.limits.table_bytes_per_address}; resume"
        for loaded in self.memory.to_evict():
            for session in list(loaded.sessions.values()):
                self._hang_up(session, reason)
            self.evict(loaded)
        await self.commit()

    def trim(self, code: str, seq: int) -> None:
        self._batch.writes.trims[code] = seq

    def delete(self, code: str) -> None:
        self._batch.writes.drops.append(code)
        self.recount()

    def recount(self) -> None:
        self._stored = None

    def drop_lost_tables(self, codes: Collection[str]) -> None:
        """Forget tables that another node has taken. Their people hear nothing more from here, and resume there."""
        for loaded in [self.loaded_tables[code] for code in codes if code in self.loaded_tables]:
            left = [session for session, was, _ in self._batch.seatings if was is loaded]
            for session in [*loaded.sessions.values(), *left]:
                session.outbox.clear()
                self._hang_up(session)
            self._forget(loaded)

    def touch(self, loaded: LoadedTable) -> None:
        """Note that the table is in use, and how it is to be listed."""
        header = Header(self._wall())
        if loaded.table.listed:
            listing = visibility.listing(loaded.table)
            header = Header(header.touched, MSGPACK.encode(listing), 2 * bool(listing.free) + bool(listing.present))
        self._batch.writes.headers[loaded.table.code] = header

    def apply_and_journal(self, loaded: LoadedTable, decided: list[Fact], receipt: Receipt | None = None) -> None:
        """Apply the facts, journal them as one entry, and tell each session what it may know."""
        if not decided:
            return
        table, writes = loaded.table, self._batch.writes
        self._batch.loaded_tables.add(loaded)
        if table.play:
            self.timers_dirty.add(loaded)
        before = table.seq
        for fact in decided:
            kind = type(fact)
            if kind in _ABOUT_PEOPLE:
                self._enact_on_people(loaded, fact)
            else:
                table.apply(fact)
                if kind is not facts.CutGiven:
                    self._tell(loaded, fact)
        if receipt:
            table.remember(receipt)
        loaded.part = loaded.part + 1 if table.seq == before else 0
        entry = journal.encode_with_checksum(journal.Entry(decided, receipt))
        writes.entries.append((table.code, table.seq, loaded.part, entry))
        size = len(entry)
        self._cost_bytes += STORED_BYTE_COST * size
        if payer := self.payer:
            self.accounts.charge_entry(payer.account, loaded.account, payer.address_account, size, self.context.now)
        loaded.entries_since_snapshot += 1
        loaded.bytes_since_snapshot += size
        loaded.unmeasured_bytes += size
        if (
            loaded.entries_since_snapshot >= journal.SNAPSHOT_ENTRIES
            or loaded.bytes_since_snapshot >= journal.SNAPSHOT_BYTES
        ):
            self._snapshot(loaded)
        if loaded.unmeasured_bytes >= MEASURE_BYTES:
            self._measure(loaded)

    def _measure(self, loaded: LoadedTable) -> None:
        if self.payer:
            self.memory.measure(loaded, self.payer.address_account)

    def _enact_on_people(self, loaded: LoadedTable, fact: Fact) -> None:
        if isinstance(fact, facts.Joined) and not fact.bot:
            self._batch.writes.keys[fact.key] = loaded.table.code
        elif isinstance(fact, facts.Left):
            self._batch.writes.keys[loaded.table.members[fact.place].key] = None
        loaded.table.apply(fact)
        self._tell(loaded, fact)
        if isinstance(fact, facts.Left) and (leaver := loaded.sessions.get(fact.place)):
            self.seat(leaver, None)
        if isinstance(fact, facts.Left):
            loaded.departures.pop(fact.place, None)
        if not isinstance(fact, facts.Left) or loaded.table.host != fact.place:  # Else a change of host follows.
            self.touch(loaded)
        self.needs_maintenance.add(loaded)

    def _tell(self, loaded: LoadedTable, fact: Fact) -> None:
        public, private = visibility.events_for(fact, loaded.table.seq, loaded.codes, loaded.table.referee)
        encoded: dict[Codec, bytes] = {}
        for place, session in loaded.sessions.items():
            codec = session.codec
            if place in private:
                frame = framed(private[place], codec)
            elif codec in encoded:
                frame = encoded[codec]
            else:
                frame = encoded[codec] = framed(public, codec)
            self.send(session, frame)

    def _snapshot(self, loaded: LoadedTable) -> None:
        table, writes = loaded.table, self._batch.writes
        freed = 0
        if trim := retention.advance(table, loaded.snapshot_bytes + loaded.bytes_since_snapshot, self.context.limits):
            writes.trims[table.code], freed = trim
        snapshot = journal.encode_with_checksum(table)
        writes.snapshots.append((table.code, table.seq, loaded.part, snapshot))
        self._cost_bytes += STORED_BYTE_COST * (len(snapshot) + freed)
        if self.payer:
            address = self.payer.address_account
            self.accounts.charge_address(loaded.account, address, len(snapshot), self.context.now)
            loaded.account.refund_trimmed(address, freed)
        loaded.entries_since_snapshot, loaded.bytes_since_snapshot, loaded.snapshot_bytes = 0, 0, len(snapshot)
        self.touch(loaded)

    def seat(self, session: Session, loaded: LoadedTable | None, place: int = 0) -> None:
        """Put the session at a place, or with no room take it away from its own."""
        self._batch.seatings.append((session, session.loaded, session.place))
        self._move(session, loaded, place)

    def _move(self, session: Session, loaded: LoadedTable | None, place: int) -> None:
        self.timers_dirty.update(each for each in (session.loaded, loaded) if each and each.table.play)
        if session.loaded:
            del session.loaded.sessions[session.place]
            session.loaded.vacated_at = self.context.now
            session.loaded.departures[session.place] = self.context.now, session.address_account
            self.needs_maintenance.add(session.loaded)
        session.loaded, session.place = loaded, place
        if loaded:
            loaded.sessions[place] = session
            loaded.departures.pop(place, None)

    def send(self, session: Session, frame: bytes) -> None:
        """Queue a frame. It leaves after the next commit."""
        if not session.outbox:
            self._batch.waiting.append(session)
        session.outbox.append(frame)
        self._cost_bytes += FRAME_COST_BYTES + len(frame)

    def send_asked_for(self, session: Session, frame: bytes) -> None:
        """Queue a frame that the session itself asked for. Until it has read it, its next commands may wait."""
        session.unread_reply_bytes += len(frame)
        if len(frame) > SMALL_BYTES and session.loaded:
            session.loaded.account.unread_at = self.context.now
        self.send(session, frame)

    def answer(self, session: Session, command: Command | None, reply: Ok | Error) -> None:
        """Queue the one reply to a frame."""
        self._batch.answered.append((session, session.codec, command, reply))
        if not session.closed:
            self.send_asked_for(session, framed(reply, session.codec))

    def close(self, session: Session, code: int, reason: str) -> None:
        """Close a connection after the next commit."""
        self._batch.closings.append((session, code, reason))

    async def commit(self) -> None:
        """Store the batch, then send its frames: one write to each connection."""
        batch = self._batch
        if batch.writes:
            began = perf_counter()
            try:
                await self._store.commit(batch.writes)
            except Fenced as fenced:
                log.warning("another node has taken %d of this one's tables", len(fenced.codes))
                self.drop_lost_tables(fenced.codes)
            except StoreError as error:
                self.counters.failed_commits += 1
                self.unable_at = self.context.now
                if not self.failing:
                    log.error("%s; commands are refused until the store works again", error)
                self.failing = True
                await self._roll_back(certain=isinstance(error, NotStored))
                batch = self._batch
            else:
                self.counters.commit_time.add(perf_counter() - began)
                if self.failing:
                    log.warning("the store works again")
                self.failing = False
        self._batch = _Batch()
        for session, _, command, reply in batch.answered:
            session.answered += 1
            self.counters.commands[type(command), "ok" if isinstance(reply, Ok) else reply.code] += 1
        for session in batch.waiting:
            self.delivery.send(session, session.outbox)
            session.outbox.clear()
        for session, code, reason in batch.closings:
            self.delivery.close(session, code, reason)

    async def commit_changes_to(self, loaded: LoadedTable) -> None:
        if loaded in self._batch.loaded_tables:
            await self.commit()

    async def abandon(self, loaded: LoadedTable | None) -> None:
        """Throw the batch away unstored, because a fault may have left it, or this room, half changed."""
        if loaded:
            self._batch.loaded_tables.add(loaded)
        await self._roll_back(certain=True)

    async def _roll_back(self, *, certain: bool) -> None:
        """Replace the batch by one that only says that it did not happen, or where that is unknown, hangs up."""
        lost, self._batch, self._stored = self._batch, _Batch(), None
        self._batch.closings = [closing for closing in lost.closings if closing[0].closed]
        for session in lost.waiting:
            session.outbox.clear()
        for session, loaded, place in reversed(lost.seatings):
            session.leave_receipt = None
            self._move(session, None if session.closed else loaded, place)
        for loaded in lost.loaded_tables:
            if not (certain and await self._reload(loaded)):
                for session in list(loaded.sessions.values()):
                    self._hang_up(session)
                self._forget(loaded)
        for session, codec, command, reply in lost.answered:
            if not certain:
                self._hang_up(session)
            elif not session.closed:
                session.codec = codec
                self.answer(session, command, _instead(session, command, reply))

    async def _reload(self, loaded: LoadedTable) -> bool:
        try:
            found = await journal.recover(self._store, loaded.table.code)
        except StoreError:
            return False
        if found and self.loaded_tables.get(loaded.table.code) is loaded:
            loaded.table, loaded.part, loaded.entries_since_snapshot, loaded.bytes_since_snapshot = found
            loaded.waiting_for = None
            self.timers_dirty.add(loaded)
            self.needs_maintenance.add(loaded)
            return True
        return False

    def _hang_up(self, session: Session, reason: str = "the table must be read from the store again; resume") -> None:
        self._move(session, None, 0)
        session.closed = True
        self.close(session, CloseCode.RESUME, reason)

    def _forget(self, loaded: LoadedTable) -> None:
        self.loaded_tables.pop(loaded.table.code, None)
        self.needs_maintenance.discard(loaded)
        self.memory.forget(loaded)


async def _alone(code: str) -> None:
    """A dealer that shares its store with no other has every table."""


def repeated(session: Session, command: Command) -> Ok | None:
    """The first reply to a command that was applied before. Any other use of an old id is refused."""
    if command.id is None or not isinstance(command, TableCommand) or isinstance(command, Look):
        return None
    receipts = session.loaded.table.members[session.place].receipts if session.loaded else session.leave_receipt
    if receipts is None or command.id > receipts.last_id or (not session.loaded and command.id != receipts.last_id):
        return None
    return receipts.first_reply(command)


def _instead(session: Session, command: Command | None, reply: Ok | Error) -> Ok | Error:
    """The reply once the batch is lost. An error says "not applied", so a repeat of what was must not get one."""
    if command is None:
        return reply
    try:
        if first := repeated(session, command):
            return first
    except Refusal:
        pass
    return Error.of(Unavailable("the dealer could not store this; nothing happened, so try again soon"), command.id)
