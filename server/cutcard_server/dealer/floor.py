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
from cutcard_server.dealer.delivery import Delivery
from cutcard_server.dealer.framing import framed
from cutcard_server.dealer.session import Room, Session, Timer
from cutcard_server.dealer.table_memory import MEASURE_BYTES, TableMemory
from cutcard_server.dealer.tally import Tally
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

    __slots__ = ("answered", "closings", "rooms", "seatings", "waiting", "writes")

    def __init__(self) -> None:
        self.writes = Writes()
        self.rooms: set[Room] = set()
        self.waiting: list[Session] = []
        self.answered: list[tuple[Session, Codec, Command | None, Ok | Error]] = []
        self.seatings: list[tuple[Session, Room | None, int]] = []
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
        self.rooms: dict[str, Room] = {}
        self.unsettled: set[Room] = set()
        """The rooms in which time alone may change something."""
        self.stirred: set[Room] = set()
        """The rooms with a game whose clock may need setting."""
        self.loaded_lately: set[str] | None = None
        """While old tables are being deleted, the codes of those that are or have been in memory meanwhile."""
        self.failing = False
        self.unable_at = float("-inf")
        """When the dealer was last unable to take anybody back."""
        self.tally = Tally()
        self.accounts = Accounts(context.limits, context.now)
        self.delivery = Delivery(context, self.tally)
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
        room = self.rooms[table.code]
        if member.place in room.sessions:
            return self.context.now
        left, address = room.departures.get(member.place, (room.loaded, None))
        return max(left, self.unable_at, address.blocked_at if address else left)

    async def store(self) -> Store:
        """The store, for reading, once it has all that happened so far. Fetch rooms after this, not before."""
        await self.commit()
        return self._store

    async def room(self, code: str) -> Room | None:
        """The room of a table, which is loaded on first use."""
        if code not in self.rooms:
            await self.claim(code)
            if found := await journal.recover(self._store, code):
                room = self.rooms[code] = Room(*found, self.context.limits, self.context.now)
                self.unsettled.add(room)
                self._measure(room)
                if self.loaded_lately is not None:
                    self.loaded_lately.add(code)
        return self.rooms.get(code)

    async def count(self) -> int:
        """How many tables the store has. Counting is left until it matters, so that start-up stays quick."""
        store = await self.store()
        if self._stored is None:
            self._stored = await store.count()
        return self._stored

    def open(self, table: Table) -> Room:
        """Add a new table."""
        room = self.rooms[table.code] = Room(table, 0, 0, 0, self.context.limits, self.context.now)
        self._measure(room)
        self._batch.rooms.add(room)
        self._batch.writes.keys.update({member.key: table.code for member in table.members.values()})
        self._snapshot(room)
        self._stored = None if self._stored is None else self._stored + 1
        return room

    def shelve(self, room: Room) -> None:
        """Take an empty room out of memory and off the list. A table that everyone has left is deleted."""
        self._forget(room)
        table = room.table
        abandoned = all(member.bot for member in table.members.values())
        if abandoned:
            room.account.refund()
        if abandoned and table.stored_bytes < retention.MARK_BYTES:
            self.delete(table.code)
        else:  # An abandoned table with a long history is marked as expired, and is then deleted in steps.
            self._batch.writes.headers[table.code] = Header(0 if abandoned else self._wall())
            self._batch.writes.releases.append(table.code)

    async def evict_over_limit(self) -> None:
        """Take tables out of memory for the addresses that hold too much. Their connections are told to resume."""
        await self.commit()
        reason = f"the limit table_bytes_per_address is {self.context.limits.table_bytes_per_address}; resume"
        for room in self.memory.to_evict():
            for session in list(room.sessions.values()):
                self._hang_up(session, reason)
            self.shelve(room)
        await self.commit()

    def trim(self, code: str, seq: int) -> None:
        self._batch.writes.trims[code] = seq

    def delete(self, code: str) -> None:
        self._batch.writes.drops.append(code)
        self.recount()

    def recount(self) -> None:
        self._stored = None

    def give_up(self, codes: Collection[str]) -> None:
        """Forget tables that another node has taken. Their people hear nothing more from here, and resume there."""
        for room in [self.rooms[code] for code in codes if code in self.rooms]:
            left = [session for session, was, _ in self._batch.seatings if was is room]
            for session in [*room.sessions.values(), *left]:
                session.outbox.clear()
                self._hang_up(session)
            self._forget(room)

    def touch(self, room: Room) -> None:
        """Note that the table is in use, and how it is to be listed."""
        header = Header(self._wall())
        if room.table.listed:
            listing = visibility.listing(room.table)
            header = Header(header.touched, MSGPACK.encode(listing), 2 * bool(listing.free) + bool(listing.present))
        self._batch.writes.headers[room.table.code] = header

    def enact(self, room: Room, decided: list[Fact], receipt: Receipt | None = None) -> None:
        """Apply the facts, journal them as one entry, and tell each session what it may know."""
        if not decided:
            return
        table, writes = room.table, self._batch.writes
        self._batch.rooms.add(room)
        if table.play:
            self.stirred.add(room)
        before = table.seq
        for fact in decided:
            kind = type(fact)
            if kind in _ABOUT_PEOPLE:
                self._enact_on_people(room, fact)
            else:
                table.apply(fact)
                if kind is not facts.CutGiven:
                    self._tell(room, fact)
        if receipt:
            table.remember(receipt)
        room.part = room.part + 1 if table.seq == before else 0
        entry = journal.sealed(journal.Entry(decided, receipt))
        writes.entries.append((table.code, table.seq, room.part, entry))
        size = len(entry)
        self._cost_bytes += STORED_BYTE_COST * size
        if payer := self.payer:
            self.accounts.charge_entry(payer.account, room.account, payer.address_account, size, self.context.now)
        room.unsnapped += 1
        room.unsnapped_bytes += size
        room.unmeasured_bytes += size
        if room.unsnapped >= journal.SNAPSHOT_ENTRIES or room.unsnapped_bytes >= journal.SNAPSHOT_BYTES:
            self._snapshot(room)
        if room.unmeasured_bytes >= MEASURE_BYTES:
            self._measure(room)

    def _measure(self, room: Room) -> None:
        if self.payer:
            self.memory.measure(room, self.payer.address_account)

    def _enact_on_people(self, room: Room, fact: Fact) -> None:
        if isinstance(fact, facts.Joined) and not fact.bot:
            self._batch.writes.keys[fact.key] = room.table.code
        elif isinstance(fact, facts.Left):
            self._batch.writes.keys[room.table.members[fact.place].key] = None
        room.table.apply(fact)
        self._tell(room, fact)
        if isinstance(fact, facts.Left) and (leaver := room.sessions.get(fact.place)):
            self.seat(leaver, None)
        if isinstance(fact, facts.Left):
            room.departures.pop(fact.place, None)
        if not isinstance(fact, facts.Left) or room.table.host != fact.place:  # Else a change of host follows.
            self.touch(room)
        self.unsettled.add(room)

    def _tell(self, room: Room, fact: Fact) -> None:
        public, private = visibility.tell(fact, room.table.seq, room.codes, room.table.referee)
        encoded: dict[Codec, bytes] = {}
        for place, session in room.sessions.items():
            codec = session.codec
            if place in private:
                frame = framed(private[place], codec)
            elif codec in encoded:
                frame = encoded[codec]
            else:
                frame = encoded[codec] = framed(public, codec)
            self.send(session, frame)

    def _snapshot(self, room: Room) -> None:
        table, writes = room.table, self._batch.writes
        freed = 0
        if trim := retention.advance(table, room.snapshot_bytes + room.unsnapped_bytes, self.context.limits):
            writes.trims[table.code], freed = trim
        snapshot = journal.sealed(table)
        writes.snapshots.append((table.code, table.seq, room.part, snapshot))
        self._cost_bytes += STORED_BYTE_COST * (len(snapshot) + freed)
        if self.payer:
            address = self.payer.address_account
            self.accounts.charge_address(room.account, address, len(snapshot), self.context.now)
            room.account.refund_trimmed(address, freed)
        room.unsnapped, room.unsnapped_bytes, room.snapshot_bytes = 0, 0, len(snapshot)
        self.touch(room)

    def seat(self, session: Session, room: Room | None, place: int = 0) -> None:
        """Put the session at a place, or with no room take it away from its own."""
        self._batch.seatings.append((session, session.room, session.place))
        self._move(session, room, place)

    def _move(self, session: Session, room: Room | None, place: int) -> None:
        self.stirred.update(each for each in (session.room, room) if each and each.table.play)
        if session.room:
            del session.room.sessions[session.place]
            session.room.vacated = self.context.now
            session.room.departures[session.place] = self.context.now, session.address_account
            self.unsettled.add(session.room)
        session.room, session.place = room, place
        if room:
            room.sessions[place] = session
            room.departures.pop(place, None)

    def send(self, session: Session, frame: bytes) -> None:
        """Queue a frame. It leaves after the next commit."""
        if not session.outbox:
            self._batch.waiting.append(session)
        session.outbox.append(frame)
        self._cost_bytes += FRAME_COST_BYTES + len(frame)

    def send_asked_for(self, session: Session, frame: bytes) -> None:
        """Queue a frame that the session itself asked for. Until it has read it, its next commands may wait."""
        session.unread_reply_bytes += len(frame)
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
                self.give_up(fenced.codes)
            except StoreError as error:
                self.tally.failed_commits += 1
                self.unable_at = self.context.now
                if not self.failing:
                    log.error("%s; commands are refused until the store works again", error)
                self.failing = True
                await self._take_back(certain=isinstance(error, NotStored))
                batch = self._batch
            else:
                self.tally.commit_time.add(perf_counter() - began)
                if self.failing:
                    log.warning("the store works again")
                self.failing = False
        self._batch = _Batch()
        for session, _, command, reply in batch.answered:
            session.answered += 1
            self.tally.commands[type(command), "ok" if isinstance(reply, Ok) else reply.code] += 1
        for session in batch.waiting:
            self.delivery.send(session, session.outbox)
            session.outbox.clear()
        for session, code, reason in batch.closings:
            self.delivery.close(session, code, reason)

    async def commit_changes_to(self, room: Room) -> None:
        if room in self._batch.rooms:
            await self.commit()

    async def abandon(self, room: Room | None) -> None:
        """Throw the batch away unstored, because a fault may have left it, or this room, half changed."""
        if room:
            self._batch.rooms.add(room)
        await self._take_back(certain=True)

    async def _take_back(self, *, certain: bool) -> None:
        """Replace the batch by one that only says that it did not happen, or where that is unknown, hangs up."""
        lost, self._batch, self._stored = self._batch, _Batch(), None
        self._batch.closings = [closing for closing in lost.closings if closing[0].closed]
        for session in lost.waiting:
            session.outbox.clear()
        for session, room, place in reversed(lost.seatings):
            session.farewell = None
            self._move(session, None if session.closed else room, place)
        for room in lost.rooms:
            if not (certain and await self._reload(room)):
                for session in list(room.sessions.values()):
                    self._hang_up(session)
                self._forget(room)
        for session, codec, command, reply in lost.answered:
            if not certain:
                self._hang_up(session)
            elif not session.closed:
                session.codec = codec
                self.answer(session, command, _instead(session, command, reply))

    async def _reload(self, room: Room) -> bool:
        try:
            found = await journal.recover(self._store, room.table.code)
        except StoreError:
            return False
        if found and self.rooms.get(room.table.code) is room:
            room.table, room.part, room.unsnapped, room.unsnapped_bytes = found
            room.waiting_for = None
            self.stirred.add(room)
            self.unsettled.add(room)
            return True
        return False

    def _hang_up(self, session: Session, reason: str = "the table must be read from the store again; resume") -> None:
        self._move(session, None, 0)
        session.closed = True
        self.close(session, CloseCode.RESUME, reason)

    def _forget(self, room: Room) -> None:
        self.rooms.pop(room.table.code, None)
        self.unsettled.discard(room)
        self.memory.forget(room)


async def _alone(code: str) -> None:
    """A dealer that shares its store with no other has every table."""


def repeated(session: Session, command: Command) -> Ok | None:
    """The first reply to a command that was applied before. Any other use of an old id is refused."""
    if command.id is None or not isinstance(command, TableCommand) or isinstance(command, Look):
        return None
    receipts = session.room.table.members[session.place].receipts if session.room else session.farewell
    if receipts is None or command.id > receipts.last_id or (not session.room and command.id != receipts.last_id):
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
