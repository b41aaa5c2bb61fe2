"""The commands that need no place at a table: create, join, tables, games, preview, qr and record.

They read the store, so they first commit whatever could change what they read. Those that can take long are jobs.
"""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from hmac import compare_digest
from typing import assert_never

import segno

from cutcard import commands
from cutcard.errors import BadMessage, BadToken, LimitReached, NotAllowed, NotSeated
from cutcard.links import table_code
from cutcard.replies import CloseCode, Ok
from cutcard.view import seat_of
from cutcard_server.dealer.session import Job, LoadedTable, Session
from cutcard_server.dealer.table_finder import TableFinder, key_of, member_with, player_key_of
from cutcard_server.dealer.transaction import Transaction
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.names import checked_name
from cutcard_server.engine.play import ledger, tournament
from cutcard_server.engine.rules import creating, joining, membership
from cutcard_server.engine.state import Member, Stay
from cutcard_server.journal import history
from cutcard_server.journal.proof_facts import ProofFacts

LobbyCommand = (
    commands.Create
    | commands.Join
    | commands.Tables
    | commands.Games
    | commands.Preview
    | commands.Qr
    | commands.Record
)

TOKEN_BYTES = 16

REMEMBERED_TABLES = 16
"""At so many tables, a connection that joins again is the same player as before."""


def require_no_place(session: Session) -> None:
    if session.loaded:
        raise NotAllowed("this connection already has a place at a table; leave first, or open another connection")


class Lobby:
    """Each command queues its reply, or raises a refusal having changed nothing."""

    def __init__(self, transaction: Transaction, create_key: str | None, update_timers: Callable[[], None]) -> None:
        self._transaction, self._store, self._context = transaction, transaction.store, transaction.context
        self._tables, self._outbox, self._finder = transaction.tables, transaction.outbox, TableFinder(transaction)
        self._create_key, self._update_timers = create_key, update_timers
        self._proof_facts = ProofFacts(self._store)

    async def serve(self, session: Session, command: LobbyCommand) -> Job | None:
        """Carry the command out, or return the job that will."""
        if not (self._transaction.is_ordinary and _reads_one_table(command)):
            await self._transaction.commit()
        if not session.served:  # The commit failed, and that closed this session.
            return None
        match command:
            case commands.Create():
                await self._create(session, command)
            case commands.Join():
                return self._join(session, command)
            case commands.Record():
                return self._record(session, command)
            case commands.Tables():
                self._outbox.reply(session, command, Ok(id=command.id, tables=await self._tables.listings()))
            case commands.Games():
                self._outbox.reply(session, command, Ok(id=command.id, games=creating.games()))
            case commands.Preview():
                await self._preview(session, command)
            case commands.Qr():
                rows = ["".join(map(str, row)) for row in segno.make_qr(command.link, error="M").matrix]
                self._outbox.reply(session, command, Ok(id=command.id, modules=rows))
            case _:
                assert_never(command)
        return None

    async def _create(self, session: Session, command: commands.Create) -> None:
        finder, context = self._finder, self._context
        if self._create_key is not None:
            finder.require_a_guess_left(session)
            if not compare_digest(key_of(command.key or ""), key_of(self._create_key)):
                refusal = NotAllowed("this dealer is private; opening a table needs its key")
                raise finder.count_failure(session, command.key or "", refusal)
        if command.new_token and (found := await finder.by_token(command.new_token)):
            _require_free_for(session, *found)
            await self._return_to_place(session, command, *found, command.new_token, None)
            return
        await self._require_room_in_store(session)
        require_no_place(session)
        token = command.new_token or context.random(TOKEN_BYTES).hex()
        code = await finder.unused_code()
        table = creating.create(code, key_of(token), command, context, player_key_of(code, command.player))
        session.address_account.creates.require(context.now, "creates_per_min")
        session.address_account.creates.spend(context.now)
        loaded = self._transaction.add_table(table)
        loaded.account.creator = session.address_account
        session.address_account.tables += 1
        self._welcome(session, command, loaded, member_with(table, key_of(token)), token)

    async def _require_room_in_store(self, session: Session) -> None:
        limit = self._context.limits.tables
        free = limit - await self._tables.count_stored()
        if free <= 0:
            raise LimitReached(f"the limit tables is {limit}; join a table, or try again later")
        if round(session.address_account.tables) >= free:
            raise LimitReached(
                f"the limit tables is {limit}, and one address may take only half of the room that is left; "
                "leave tables that you have finished with, or try again later"
            )

    async def _join(self, session: Session, command: commands.Join) -> Job:
        if command.watch and command.seat is not None:
            raise BadMessage("join takes seat or watch, not both")
        found, token = None, command.new_token
        if token:  # It already holds a place if this command is being sent again.
            found = await self._finder.by_token(token)
            if found and command.table is not None and table_code(command.table) != found[0].table.code:
                raise BadToken("new_token already holds a place at another table; choose a fresh one")
        if command.token is not None and not found:
            found, token = await self._finder.require_token(session, command.table, command.token), command.token
        if not (found and token):
            await self._join_without_token(session, command)
            return

        loaded, member = found
        _require_free_for(session, loaded, member)
        generation = command.generation or ""
        missed = history.Missed(command.after, generation, session.codec, self._outbox.frame, self._context.limits)
        if missed.lacks(loaded.table) and loaded in self._transaction.changed:
            await self._transaction.commit()
            if not session.served:
                return
            loaded, member = await self._finder.require_token(session, None, token)
        if missed.lacks(loaded.table):
            steps = missed.read(self._store, loaded.table, member, loaded.table.seq)
            async with aclosing(self._long_read(session, steps)) as job:
                async for waiting in job:
                    yield waiting
            # Others may have been served meanwhile. What they added is little, and is read without a break.
            still_there = self._tables.holds(loaded) and loaded.table.members.get(member.place) is member
            token_was_replaced = member.key != key_of(token)
            if not still_there or token_was_replaced or missed.lacks(loaded.table):
                await self._transaction.commit()
                if not session.served:
                    return
                loaded, member = await self._finder.require_token(session, None, token)
                async for _ in missed.read(self._store, loaded.table, member, loaded.table.seq):
                    pass
        token, player_key = command.new_token or token, player_key_of(loaded.table.code, command.player)
        await self._return_to_place(session, command, loaded, member, token, missed.frames(loaded.table), player_key)

    async def _join_without_token(self, session: Session, command: commands.Join) -> None:
        if command.name is not None:
            checked_name(command.name, self._context.limits)
        if command.table is None:
            loaded = await self._finder.any_with_room(session, command)
        else:
            loaded = await self._finder.require_code(session, command.table)
        require_no_place(session)
        token = command.new_token or self._context.random(TOKEN_BYTES).hex()
        table, key = loaded.table, key_of(token)
        player_key = _player_key(session, table.code, command.player)
        if member := joining.place_to_return_to(table, player_key or key, watching=command.watch):
            if command.player:
                await self._return_to_place(session, command, loaded, member, token, None)
                return
            # Only the player's secret may take a place from another connection, so this is somebody new.
            player_key = self._context.random(TOKEN_BYTES)
        self._transaction.apply_and_journal(loaded, joining.join(table, key, command, self._context, player_key))
        self._welcome(session, command, loaded, member_with(table, key), token)

    async def _return_to_place(
        self,
        session: Session,
        command: commands.Create | commands.Join,
        loaded: LoadedTable,
        member: Member,
        token: str,
        missed: list[bytes] | None,
        player_key: bytes = b"",
    ) -> None:
        """Seat the session at a place that is already held, from now on by `token`.

        If another session is there, this closes it and commits.
        """
        transaction, table, place = self._transaction, loaded.table, member.place
        old = loaded.sessions.get(place)
        takes_over = old is not None and old is not session
        if old and takes_over:
            if not session.connected:  # Its client gave up waiting, and may be the one now at the place.
                session.served = False
                return
            transaction.seating.unseat(old)
            self._outbox.close(old, CloseCode.TAKEN_OVER, "another connection has taken this place over")
        if (key := key_of(token)) != member.key:
            transaction.apply_and_journal(loaded, joining.replace_token(table, member, key, player_key, self._context))
        # While the store fails, presence is left to maintenance, so that people can still come back and look.
        if transaction.store_is_failing:
            transaction.tables.on_people_change(loaded)
        else:
            decided = membership.presence(table, member, (place,), self._context)
            transaction.apply_and_journal(loaded, decided)
            if missed is not None:
                told = facts.told(decided)
                for seq, fact in enumerate(told, table.seq - len(told) + 1):
                    event = visibility.event_for_viewer(fact, seq, loaded.codes, place, loaded.narrator)
                    missed.append(self._outbox.frame(event, session.codec))
        self._welcome(session, command, loaded, member, token, missed)
        if takes_over:
            # The old session's waiting frames would get `not_seated`, which for a repeat falsely says "not applied".
            await transaction.commit()

    def _welcome(
        self,
        session: Session,
        command: commands.Create | commands.Join,
        loaded: LoadedTable,
        member: Member,
        token: str,
        missed: list[bytes] | None = None,
    ) -> None:
        if command.pledge or session.loaded is None:  # One that asks again for its place keeps its pledge.
            session.pledge = command.pledge
        self._transaction.seating.seat(session, loaded, member.place)
        session.leave_receipt = None
        others = [each for each in session.player_keys if each[0] != loaded.table.code]
        session.player_keys = (*others[1 - REMEMBERED_TABLES :], (loaded.table.code, member.identity))
        self._update_timers()
        due = None if loaded.awaits_cuts else loaded.due
        reply = Ok(
            id=command.id,
            table=loaded.table.code,
            seat=seat_of(member.place),
            place=member.place,
            token=token,
            seq=loaded.table.seq,
            last_id=max(0, member.receipts.last_id),
            missed=None if missed is None else len(missed),
            due_ms=None if due is None else max(0, round((due - self._context.now) * 1000)),
            level_ms=tournament.left_ms(loaded.table, self._context),
            view=visibility.view(loaded.table, member.place),
            generation=loaded.table.generation or None,
        )
        self._outbox.reply(session, command, reply)
        for frame in missed or ():
            self._outbox.send_asked_for(session, frame)

    async def _record(self, session: Session, command: commands.Record) -> Job:
        while True:
            loaded, member = await self._viewer(session, command)
            if loaded in self._transaction.changed:
                await self._transaction.commit()
                if not session.served:
                    return
                continue
            kind = history.RecordPage if command.format is None else history.WrittenPage
            page = kind(self._proof_facts, loaded.table, member, command, session.codec)
            async with aclosing(self._long_read(session, page.read())) as job:
                async for waiting in job:
                    yield waiting
            if reply := page.reply(command.id):
                self._outbox.reply(session, command, reply)
                return
            await self._transaction.commit()

    async def _viewer(self, session: Session, command: commands.Record) -> tuple[LoadedTable, Member | Stay | None]:
        """Whose record is asked for. Without a member it is the public one."""
        if command.token is not None:
            return await self._finder.require_reader(session, command.table, command.token)
        if session.loaded and (command.table is None or table_code(command.table) == session.loaded.table.code):
            return session.loaded, session.loaded.table.members[session.place]
        if command.table is not None:
            return (await self._public_table(session, command.table, command.player))[0], None
        raise NotSeated("record needs a place at a table, or the field table or token")

    async def _public_table(self, session: Session, code: str, secret: str | None) -> tuple[LoadedTable, bytes]:
        """A table that is to be seen without a place, and the key of the player who asks."""
        loaded = await self._finder.require_code(session, code)
        if not loaded.table.places_of(key := _player_key(session, loaded.table.code, secret)):
            joining.require_entry(loaded.table, key)
        return loaded, key

    async def _preview(self, session: Session, command: commands.Preview) -> None:
        loaded, key = await self._public_table(session, command.table, command.player)
        table = loaded.table
        held, known = next(iter(table.places_of(key)), None), table.player_of(key)
        reply = Ok(
            id=command.id,
            table=table.code,
            seq=table.seq,
            view=visibility.view(table, visibility.ANYONE),
            place=held.place if held else None,
            name=held.name if held else known.name if known else None,
            may_buy_in=joining.may_buy_in(table, key),
        )
        self._outbox.reply(session, command, ledger.added_to(reply, table, csv=command.csv) if known else reply)

    async def _long_read(self, session: Session, steps: AsyncGenerator[None, None]) -> Job:
        """Take the steps, once the session's address has few enough such reads under way, and reads its output."""
        address, most_unread = session.address_account, self._context.limits.unread_bytes_per_address
        if readers := address.readers:
            readers[session] = None
        try:
            while session in readers or not address.may_begin_a_long_read or address.unread_bytes > most_unread:
                if not (session in readers or address.may_begin_a_long_read):  # It is the first, or was called in vain.
                    readers[session] = None
                    readers.move_to_end(session, last=False)
                yield True
        finally:
            readers.pop(session, None)
        address.long_reads += 1
        try:
            async with aclosing(steps):
                async for _ in steps:
                    yield False
        finally:
            address.long_reads -= 1


def _reads_one_table(command: LobbyCommand) -> bool:
    """A crowd that creates tables, comes back or checks a hand then shares commits, which each wait for the disk."""
    return isinstance(command, commands.Create | commands.Record) or (
        isinstance(command, commands.Join) and (command.table, command.token) != (None, None)
    )


def _player_key(session: Session, code: str, secret: str | None) -> bytes:
    """Without a secret, a connection is the player that it last was at this table, if any."""
    return player_key_of(code, secret) or dict(session.player_keys).get(code, b"")


def _require_free_for(session: Session, loaded: LoadedTable, member: Member) -> None:
    """A session may ask again for the place that it has, but not for a second one."""
    if loaded.sessions.get(member.place) is not session:
        require_no_place(session)
