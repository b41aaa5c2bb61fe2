"""Carries out one frame: decode it, check its rate and its id, decide, apply, and queue the reply."""

import logging
from collections.abc import Callable
from contextlib import aclosing
from typing import cast

from msgspec.structs import replace

from cutcard import commands
from cutcard.codecs import JSON, MSGPACK, Unreadable
from cutcard.errors import NotSeated, Refusal, Unavailable
from cutcard.limits import RECORD_COST
from cutcard.replies import Error, Ok
from cutcard_server.dealer import cut_calls
from cutcard_server.dealer.lobby import Lobby, LobbyCommand
from cutcard_server.dealer.session import AppliedEarly, Held, Job, Session
from cutcard_server.dealer.transaction import NOT_STORED, Transaction
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.play import ledger, out_of_turn
from cutcard_server.engine.receipts import Receipt, Receipts, digest
from cutcard_server.engine.rules import dispatch, membership
from cutcard_server.quota.table_memory import TooSoon
from cutcard_server.store import Damaged, Elsewhere, StoreError

log = logging.getLogger("cutcard")


class CommandProcessor:
    """`may_write` says whether the tables in memory are certainly this dealer's."""

    def __init__(self, transaction: Transaction, lobby: Lobby, may_write: Callable[[], bool]) -> None:
        self._transaction, self._outbox, self._context = transaction, transaction.outbox, transaction.context
        self._lobby, self._may_write = lobby, may_write

    def handle(self, session: Session, frame: bytes, text: bool) -> Job | None:
        """Queue the frame's reply, or return a job that will. The job's first step must be taken at once.

        A command that has to wait for cuts goes back into the inbox instead, and its session is `held`.
        """
        within_rate = session.held is not None or session.command_rate.spend(self._context.now)
        if type(frame) is AppliedEarly:
            self._outbox.reply(session, frame.command, Ok(seq=session.loaded.table.seq if session.loaded else None))
            return None
        try:
            command = self.decode(session, frame, text)
        except Unreadable as fault:
            self._outbox.reply(session, None, Error.of(fault if within_rate else self._too_fast(session), fault.id))
            return None
        try:
            # A repeat is answered at any rate: a refusal would say that it was not applied.
            if first := session.first_reply(command):
                self._outbox.reply(session, command, first)
            elif not within_rate:
                raise self._too_fast(session)
            elif not isinstance(command, commands.TableCommand):
                return self._lobby_job(session, cast(LobbyCommand, command), frame, text)
            elif reply := self._apply(session, command):
                self._outbox.reply(session, command, reply)
            else:
                self._hold(session, command, frame, text)
        except Refusal as refusal:
            self.refuse(session, command, refusal)
        except Exception as bug:
            return self._roll_back_job(session, command, bug)
        return None

    def waits_for_cuts(self, session: Session, held: Held) -> bool:
        """Whether a held command has to go on waiting. This applies its sender's cut, which lies behind it.

        A `pledge` on the way is applied too, or it would later replace the newer one that the cut carries. After
        a fault, the session has a job that refuses the held command, whose first step must be taken at once.
        """
        if (loaded := session.loaded) is None:
            return False
        while loaded.awaits_cuts and session.place in loaded.table.owed and held.searched < len(session.inbox):
            frame, text, arrived_at = session.inbox[held.searched]
            held.searched += 1
            try:
                command = (JSON if text else MSGPACK).command(frame, self._context.limits.nesting)
                if isinstance(command, commands.Cut | commands.Pledge) and command.id is None:
                    self._apply(session, command)
                    session.inbox[held.searched - 1] = AppliedEarly(command), text, arrived_at
            except Refusal:
                continue  # It is refused when its turn comes.
            except Exception as bug:
                del session.inbox[0]
                session.job = self._roll_back_job(session, held.command, bug)
                return False
        if session.connected and session.place in loaded.table.owed:
            session.resume_input()
        return loaded.awaits_cuts

    def end(self, session: Session) -> None:
        """The session's connection is gone and its commands are done, so its member is marked away."""
        transaction = self._transaction
        if loaded := session.loaded:
            member = loaded.table.members[session.place]
            transaction.seating.unseat(session)
            if self._may_write() and not transaction.store_is_failing and transaction.tables.holds(loaded):
                transaction.apply_and_journal(loaded, membership.presence(loaded.table, member, (), self._context))

    def committed(self) -> None:
        """Called after each batch's commit. Only a `Router` has anything that waits for it."""

    def decode(self, session: Session, frame: bytes, text: bool) -> commands.Command:
        if text != session.codec.text:
            if not session.any_codec:
                kind = "text" if session.codec.text else "binary"
                raise Unreadable(f"this connection speaks {session.codec.subprotocol}, which uses {kind} frames")
            session.codec = JSON if text else MSGPACK
        return session.codec.command(frame, self._context.limits.nesting)

    def refuse(self, session: Session, command: commands.Command, refusal: Refusal) -> None:
        self._outbox.reply(session, command, Error.of(refusal, command.id))

    def _too_fast(self, session: Session) -> Refusal:
        return session.command_rate.refusal("commands_per_s", self._context.limits.commands_per_s)

    def _apply(self, session: Session, command: commands.TableCommand) -> Ok | None:
        """Returns None if the command has to wait for cuts."""
        if session.loaded and not self._may_write():
            raise Unavailable("the database is away; nothing happened, so try again soon")
        loaded, place = session.loaded, session.place
        if loaded is None:
            raise NotSeated(f"{command.type} needs a place at a table; create or join one first")
        table = loaded.table
        # Its `if_seq` held before the wait, and the call for its own cuts is no reason to refuse it.
        held = session.held
        asked = replace(command, if_seq=None) if held and (held.command, held.seq) == (command, table.seq) else command
        decided = dispatch.decide(table, place, asked, self._context)
        if cut_calls.must_wait(self._transaction, loaded, decided):
            return None
        if type(command) is commands.Cut or type(command) is commands.Pledge:
            session.pledge = command.pledge
        if type(command) is commands.Ledger:
            return ledger.added_to(Ok(id=command.id, seq=table.seq), table, csv=command.csv)
        if type(command) is commands.Hint:
            hint, legal = out_of_turn.hint_for(table, place, self._context)
            return Ok(id=command.id, seq=table.seq, hint=hint, legal=legal)
        if type(command) is commands.Look:
            return Ok(id=command.id, seq=table.seq, view=visibility.view(table, place))
        cards = None
        if type(command) is commands.Move:
            moved = next(fact for fact in decided if isinstance(fact, facts.Moved))
            cards = visibility.moved_cards(moved, loaded.codes)
        elif type(command) is commands.Reseat:
            place = next(fact for fact in decided if isinstance(fact, facts.Reseated)).place_after(place)
        receipt = None if command.id is None else Receipt(place, command.id, digest(command), cards)
        self._transaction.apply_and_journal(loaded, decided, receipt)
        if type(command) is commands.Note and command.key == visibility.GAME_NOTE:
            self._transaction.writer.touch(loaded)
        if receipt and session.loaded is None:
            session.leave_receipt = Receipts()
            session.leave_receipt.add(receipt, table.seq)
        return Ok(id=command.id, seq=table.seq, cards=cards)

    def _hold(self, session: Session, command: commands.Command, frame: bytes, text: bool) -> None:
        loaded = session.loaded
        assert loaded
        if session.held and self._transaction.store_is_failing:  # Its call was rolled back, and so would the next be.
            raise Unavailable(NOT_STORED)
        session.put_back(frame, text)
        session.held, loaded.holds_commands = Held(command, loaded.table.seq), True

    async def _lobby_job(self, session: Session, command: LobbyCommand, frame: bytes, text: bool) -> Job:
        try:
            async with aclosing(self._lobby_steps(session, command)) as steps:
                self._require_ownership()
                async for waiting in steps:
                    yield waiting
                    self._require_ownership()
                    if not session.served:
                        return
        except Elsewhere as elsewhere:
            try:
                self._pass_on(session, command, elsewhere, frame, text)
            except Refusal as refusal:
                self.refuse(session, command, refusal)
        except Refusal as refusal:
            self.refuse(session, command, refusal)
        except Damaged as error:
            self._transaction.log_error(error)
            self.refuse(session, command, Unavailable("what the dealer stored for this is damaged; ask its operator"))
        except StoreError as error:
            self._transaction.log_error(error)
            self._transaction.seating.restart_absences()
            self.refuse(session, command, Unavailable("the dealer cannot read its store; try again soon"))
        except Exception as bug:
            async for waiting in self._roll_back_job(session, command, bug):
                yield waiting

    async def _lobby_steps(self, session: Session, command: LobbyCommand) -> Job:
        if type(command) is commands.Record:
            session.command_rate.left -= RECORD_COST - 1
        while True:
            try:
                if job := await self._lobby.serve(session, command):
                    async with aclosing(job):
                        async for waiting in job:
                            yield waiting
                return
            except TooSoon as too_soon:
                while session.connected and self._context.now < too_soon.until:
                    yield True
                if not session.connected:  # Its client may have sent it again, and have gone on from there.
                    raise Unavailable("the connection was lost while this waited for its table") from None

    def _pass_on(self, session: Session, command: commands.Command, to: Elsewhere, frame: bytes, text: bool) -> None:
        """Another node has the table, and nothing was done here. A `Router` relays the frame."""
        raise to

    def _require_ownership(self) -> None:
        if not self._may_write():
            raise Unavailable("the database is away; try again soon")

    async def _roll_back_job(self, session: Session, command: commands.Command, bug: Exception) -> Job:
        log.error("a fault in the dealer during %s; all since the last commit is refused", command.type, exc_info=bug)
        await self._transaction.roll_back_after_bug(session.loaded)
        self.refuse(session, command, Unavailable("the dealer failed on this command; nothing happened"))
        yield False
