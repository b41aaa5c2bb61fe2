"""The commands that find a table: create, join, tables and record. Tokens and codes are made and checked here."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from hashlib import sha256
from hmac import compare_digest

import msgspec

from cutcard import commands
from cutcard.errors import BadMessage, BadToken, LimitReached, NoSuchTable, NotAllowed, NotSeated, Refusal, quoted
from cutcard.limits import FIRST_WATCHER, Limits
from cutcard.links import CODE_LENGTH, CODE_LETTERS, table_code
from cutcard.replies import CloseCode, Listing, Ok
from cutcard.view import seat_of
from cutcard_server.dealer import history
from cutcard_server.dealer.floor import Floor
from cutcard_server.dealer.framing import framed
from cutcard_server.dealer.rate_limit import PerAddressRate
from cutcard_server.dealer.session import Job, LoadedTable, Session
from cutcard_server.store import Damaged, Elsewhere
from cutcard_server.table import visibility
from cutcard_server.table.context import check_text
from cutcard_server.table.rules import creating, membership
from cutcard_server.table.state import Member

TOKEN_BYTES = 16

RECORD_COST = 20
"""A page of a record counts as this many commands against `commands_per_s`."""

LONG_READS_PER_ADDRESS = 4
"""Records and resumes that one address may have under way. Each can hold a few megabytes."""


def _key(token: str) -> bytes:
    return sha256(b"cutcard.v1.token" + token.encode()).digest()


class Lobby:
    """Gives sessions their places. Each command queues its reply, or raises a refusal having changed nothing."""

    def __init__(self, floor: Floor, create_key: str | None, set_clocks: Callable[[], None]) -> None:
        self._floor = floor
        self._set_clocks = set_clocks
        self._context = floor.context
        self._create_key = create_key
        limits = floor.context.limits
        self.creates = PerAddressRate("creates_per_min", limits.creates_per_min)
        self.failures = PerAddressRate("failed_joins_per_min", limits.failed_joins_per_min)

    async def create(self, session: Session, command: commands.Create) -> Job:
        floor, context = self._floor, self._context
        if self._create_key is not None:
            self.failures.check(session.address, context.now)
            if not compare_digest(_key(command.key or ""), _key(self._create_key)):
                raise self._failed(session, NotAllowed("this dealer is private; create needs its key, in key"))
        if command.new_token and (held := await self._held(command.new_token)):
            async for waiting in self._resume(session, command, *held, command.new_token, None):
                yield waiting
            return
        free = context.limits.tables - await floor.count()
        if free <= 0:
            raise LimitReached(f"the limit tables is {context.limits.tables}; join a table, or try again later")
        if round(session.address_account.tables) >= free:
            raise LimitReached(
                f"the limit tables is {context.limits.tables}, and one address may take only half of the room that "
                "is left; leave tables that you have finished with, or try again later"
            )
        require_free(session)
        token = command.new_token or context.random(TOKEN_BYTES).hex()
        table = creating.create(await self._unused_code(), _key(token), command, context)
        self.creates.spend(session.address, context.now)
        (host,) = table.members.values()
        loaded = floor.open(table)
        loaded.account.creator = session.address_account
        session.address_account.tables += 1
        self._welcome(session, command, loaded, host, token)

    async def join(self, session: Session, command: commands.Join) -> Job:
        if command.token is not None and command.new_token is not None:
            raise BadMessage("join takes token to resume or new_token for a new place, not both")
        if command.watch and command.seat is not None:
            raise BadMessage("join takes seat or watch, not both")
        held, token = None, command.new_token
        if command.token is not None:
            held, token = await self._require_held(session, command.table, command.token), command.token
        elif token:
            held = await self._held(token)
            if held and command.table is not None and table_code(command.table) != held[0].table.code:
                raise BadToken("new_token already holds a place at another table; choose a fresh one")
        if held and token:
            async with aclosing(self._resume(session, command, *held, token, command.after)) as steps:
                async for waiting in steps:
                    yield waiting
        else:
            await self._take_new_place(session, command)

    async def _take_new_place(self, session: Session, command: commands.Join) -> None:
        if command.name is not None:
            check_text(command.name, "the name", "name_chars", self._context.limits)
        loaded = await (
            self._any_room(session, command) if command.table is None else self._named(session, command.table)
        )
        require_free(session)
        token = command.new_token or self._context.random(TOKEN_BYTES).hex()
        key = _key(token)
        self._floor.apply_and_journal(loaded, membership.join(loaded.table, key, command, self._context))
        self._welcome(session, command, loaded, _holder(loaded, key), token)

    async def serve(self, session: Session, command: commands.Command) -> Job:
        """Carry out any command that needs no place."""
        match command:
            case commands.Create():
                job = self.create(session, command)
            case commands.Join():
                job = self.join(session, command)
            case commands.Record():
                job = self.record(session, command)
            case commands.Tables():
                self._floor.answer(session, command, Ok(id=command.id, tables=await self.listings()))
                return
            case _:
                self._floor.answer(session, command, Ok(id=command.id, games=creating.games()))
                return
        async with aclosing(job):
            async for waiting in job:
                yield waiting

    async def record(self, session: Session, command: commands.Record) -> Job:
        session.command_rate.left -= RECORD_COST - 1
        reply = None
        while reply is None:
            store = await self._floor.store()
            loaded, member = await self._viewer(session, command)
            page = history.RecordPage(store, loaded.table, member, command.after, session.codec)
            async with aclosing(_long_read(session, page.read(), self._context.limits)) as steps:
                async for waiting in steps:
                    yield waiting
            reply = page.reply(command.id)
        self._floor.answer(session, command, reply)

    async def _viewer(self, session: Session, command: commands.Record) -> tuple[LoadedTable, Member | None]:
        """Whose record is asked for. Without a member it is the public one."""
        if command.token is not None:
            return await self._require_held(session, command.table, command.token)
        if session.loaded and (command.table is None or table_code(command.table) == session.loaded.table.code):
            return session.loaded, session.loaded.table.members[session.place]
        if command.table is not None:
            return await self._named(session, command.table), None
        raise NotSeated("record needs a place at a table, or the fields table and token")

    async def listings(self) -> list[Listing]:
        store = await self._floor.store()
        try:
            stored = await store.listings(self._context.limits.listed_tables)
            return [msgspec.msgpack.decode(each, type=Listing) for each in stored]
        except msgspec.DecodeError:
            raise Damaged("the list of tables cannot be read") from None

    async def _resume(
        self,
        session: Session,
        command: commands.Command,
        loaded: LoadedTable,
        member: Member,
        token: str,
        after: int | None,
    ) -> Job:
        floor, past = self._floor, history.Missed(after, session.codec, self._context.limits)
        if loaded.sessions.get(member.place) is not session:
            require_free(session)
        if past.lacks(loaded.table):
            store = await floor.store()  # Looking the token up has just committed, so the room stays as it is.
            async with aclosing(
                _long_read(session, past.read(store, loaded.table, member, loaded.table.seq), self._context.limits)
            ) as steps:
                async for waiting in steps:
                    yield waiting
            # Others may have been served meanwhile. What they added is little, and is read without a break.
            still_loaded = floor.loaded_tables.get(loaded.table.code) is loaded
            if not still_loaded or loaded.table.members.get(member.place) is not member or past.lacks(loaded.table):
                loaded, member = await self._require_held(session, None, token)
                async for _ in past.read(store, loaded.table, member, loaded.table.seq):
                    pass
                if session.closed:
                    return
        table, place, missed = loaded.table, member.place, past.frames
        if (old := loaded.sessions.get(place)) and old is not session:
            if session.ended:  # Its client gave up waiting, and may be the one that is now at the place.
                session.closed = True
                return
            floor.seat(old, None)
            floor.close(old, CloseCode.TAKEN_OVER, "another connection has taken this place over")
        # While the store fails, presence waits for upkeep, so that people can still come back and look.
        for fact in [] if floor.failing else membership.presence(table, member, (place,), self._context):
            floor.apply_and_journal(loaded, [fact])
            if missed is not None:
                missed.append(framed(visibility.event_for_viewer(fact, table.seq, loaded.codes, place), session.codec))
        self._welcome(session, command, loaded, member, token, missed)
        if old and old is not session:
            # Close it now. Its waiting frames would get `not_seated`, which for a repeat falsely says "not applied".
            await floor.commit()

    def _welcome(
        self,
        session: Session,
        command: commands.Command,
        loaded: LoadedTable,
        member: Member,
        token: str,
        missed: list[bytes] | None = None,
    ) -> None:
        self._floor.seat(session, loaded, member.place)
        session.leave_receipt = None
        self._set_clocks()
        reply = Ok(
            id=command.id,
            table=loaded.table.code,
            seat=seat_of(member.place),
            place=member.place,
            token=token,
            seq=loaded.table.seq,
            last_id=max(0, member.receipts.last_id),
            missed=None if missed is None else len(missed),
            due_ms=None if loaded.due is None else max(0, round((loaded.due - self._context.now) * 1000)),
            view=visibility.view(loaded.table, member.place),
        )
        self._floor.answer(session, command, reply)
        for frame in missed or ():
            self._floor.send_asked_for(session, frame)

    async def _held(self, token: str) -> tuple[LoadedTable, Member] | None:
        key, store = _key(token), await self._floor.store()
        if (code := await store.table_of(key)) is None:
            return None
        if (loaded := await self._floor.loaded(code)) is None:
            raise Damaged("a token is indexed at a table that has no snapshot")
        return loaded, _holder(loaded, key)

    async def _require_held(self, session: Session, table: str | None, token: str) -> tuple[LoadedTable, Member]:
        """A good token always works, so that a neighbour's guessing cannot lock anyone out of a seat."""
        held = await self._held(token)
        if held and (table is None or table_code(table) == held[0].table.code):
            return held
        if table is not None:
            await self._named(session, table)
        raise self._failed(session, BadToken("that token holds no place here; it may have left or been kicked"))

    async def _named(self, session: Session, text: str) -> LoadedTable:
        self.failures.check(session.address, self._context.now)
        code = table_code(text)
        if (
            len(code) == CODE_LENGTH
            and code.isascii()
            and code.isalnum()
            and (loaded := await self._floor.loaded(code))
        ):
            return loaded
        hint = f"check the code, which has {CODE_LENGTH} letters and digits"
        raise self._failed(session, NoSuchTable(f"there is no table {quoted(code, 16)}; {hint}"))

    async def _any_room(self, session: Session, command: commands.Join) -> LoadedTable:
        for listing in await self.listings():
            try:
                loaded = await self._floor.loaded(listing.table) if command.watch or listing.free else None
            except Damaged:
                continue
            except Elsewhere as elsewhere:
                # A relayed client can go no further, and was sent here for one of this node's tables.
                if session.relayed or elsewhere.node in session.tried:
                    continue
                raise
            if loaded and _has_room(loaded, command, self._context.limits.watchers):
                return loaded
        raise NoSuchTable("no listed table has room; create one with listed: true, or name a table")

    async def _unused_code(self) -> str:
        while True:
            number, letters = int.from_bytes(self._context.random(16)), []
            for _ in range(CODE_LENGTH):
                number, letter = divmod(number, len(CODE_LETTERS))
                letters.append(CODE_LETTERS[letter])
            with suppress(Elsewhere):
                if not await self._floor.loaded(code := "".join(letters)):
                    return code

    def _failed(self, session: Session, refusal: Refusal) -> Refusal:
        self.failures.spend(session.address, self._context.now)
        return refusal


async def _long_read(session: Session, steps: AsyncGenerator[None, None], limits: Limits) -> Job:
    """Take the steps, once the session's address has few enough such reads under way, and reads its output."""
    address = session.address_account
    while address.long_reads >= LONG_READS_PER_ADDRESS or address.unread_bytes > limits.unread_bytes_per_address:
        yield True
    address.long_reads += 1
    try:
        async with aclosing(steps):
            async for _ in steps:
                yield False
    finally:
        address.long_reads -= 1


def _has_room(loaded: LoadedTable, command: commands.Join, watchers: int) -> bool:
    table = loaded.table
    if command.watch:
        return sum(place >= FIRST_WATCHER for place in table.members) < watchers
    return any(command.seat in (None, seat) for seat in membership.free_seats(table))


def _holder(loaded: LoadedTable, key: bytes) -> Member:
    for member in loaded.table.members.values():
        if member.key == key:
            return member
    raise Damaged("a token is indexed at a table that does not know it")


def require_free(session: Session) -> None:
    if session.loaded:
        raise NotAllowed("this connection already has a place at a table; leave first, or open another connection")
