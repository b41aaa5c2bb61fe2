"""One command's way: decode, decide, apply, commit, tell. Commands that arrive together share a commit."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import aclosing

from cutcard import commands
from cutcard.codecs import JSON, MSGPACK, Codec, Unreadable
from cutcard.errors import NotSeated, Refusal, Unavailable
from cutcard.limits import Limits
from cutcard.replies import PROTOCOL, Error, Hello, Ok
from cutcard.shuffling import Randomness
from cutcard_server.dealer.clock import Clock
from cutcard_server.dealer.floor import Floor, repeated
from cutcard_server.dealer.framing import framed
from cutcard_server.dealer.lobby import Lobby
from cutcard_server.dealer.maintenance import Maintenance, interval_s
from cutcard_server.dealer.scheduler import Scheduler
from cutcard_server.dealer.session import Job, Session, Transport
from cutcard_server.dealer.turn_timers import TurnTimers
from cutcard_server.store import Damaged, Store, StoreError
from cutcard_server.table import facts, visibility
from cutcard_server.table.context import Context
from cutcard_server.table.receipts import Receipt, Receipts, digest
from cutcard_server.table.rules import dispatch, membership

log = logging.getLogger("cutcard")

STEP_S = 0.002
"""How long one connection, or upkeep, is served before the next has its turn."""

STALL_S = 0.1
"""When the dealer's regular tick is later than this, the rest of the delay counts as a stall."""


class Dealer:
    """Takes frames from any number of sessions. One task, `run`, does all the work, so nothing needs a lock."""

    def __init__(
        self,
        store: Store,
        limits: Limits,
        *,
        create_key: str | None = None,
        clock: Callable[[], float] = time.time,
        monotonic: Callable[[], float] = time.perf_counter,
        random: Randomness = os.urandom,
    ) -> None:
        self.limits = limits
        self.clock = Clock(clock, monotonic, interval_s(limits) + STALL_S)
        self._context = Context(limits, random, self.clock.advance())
        self.floor = Floor(store, self._context, lambda: self.clock.wall())
        self._context.absent_since = self.floor.absent_since
        self._turn_timers = TurnTimers(self.floor)
        self._lobby = Lobby(self.floor, create_key, self._turn_timers.wind)
        self._maintenance = Maintenance(self.floor, self._lobby, self.clock)
        self._maintenance_job: Job | None = None
        self._scheduler = Scheduler(limits, self._context.now)
        self._alarm: tuple[float, asyncio.TimerHandle] | None = None
        self._hello = {codec: framed(Hello(PROTOCOL, limits), codec) for codec in (JSON, MSGPACK)}
        self._wake = asyncio.Event()
        self._stopping = False
        self._complained = float("-inf")

    @property
    def now(self) -> float:
        """The dealer's time, as of its latest batch."""
        return self._context.now

    @property
    def ready(self) -> bool:
        """Whether new clients should be sent here."""
        return not self._stopping

    def _in_charge(self) -> bool:
        """Whether this dealer may change its tables of its own accord. Alone on a store, it always may."""
        return True

    def connect(self, transport: Transport, address: str, codec: Codec | None) -> Session:
        """Greet a new connection. With no codec, it is answered in the kind of frame that it sends."""
        account = self.floor.accounts.of(address, self.now)
        account.sessions += 1
        session = Session(transport, address, codec or JSON, codec is None, account, self.limits, self.now)
        transport.send(self._hello[session.codec])
        return session

    def kept_out(self, address: str | None) -> None:
        """A new connection from this address, or with None from any, was refused or has to wait."""
        if address is None:
            self.floor.unable_at = self.now
        else:
            self.floor.accounts.of(address, self.now).block_until(self.now)

    def receive(self, session: Session, frame: bytes, text: bool) -> None:
        session.inbox.append((frame, text))
        self._schedule(session)

    def disconnect(self, session: Session) -> None:
        session.ended = True
        self.floor.delivery.forget(session)
        self._schedule(session)

    def _schedule(self, session: Session) -> None:
        self._scheduler.add(session)
        self._wake.set()

    def stop(self) -> None:
        """Make `run` return after one more batch. Clients send what is then unanswered again when they resume."""
        self._stopping = True
        self._wake.set()

    async def run(self) -> None:
        ticking = asyncio.create_task(self._tick())
        try:
            while not self._stopping:
                await self._wake.wait()
                self._wake.clear()
                await self._turn()
                self._set_alarm()
        finally:
            ticking.cancel()
            self.floor.delivery.stop()
            if self._alarm:
                self._alarm[1].cancel()

    def _set_alarm(self) -> None:
        """Wake up when there is next something to do."""
        loop = asyncio.get_running_loop()
        if self._scheduler.has_ready_work or self._maintenance_job:
            self._wake.clear()
            loop.call_soon(self._wake.set)  # By way of the loop, which reads the sockets first.
            return
        game_due = self.now if self.floor.timers_dirty else self._turn_timers.next_due()
        due = self._scheduler.next_recheck()
        if game_due is not None and self.ready and (due is None or game_due < due):
            due = game_due
        if due is not None and (self._alarm is None or due < self._alarm[0]):
            if self._alarm:
                self._alarm[1].cancel()
            self._alarm = due, loop.call_later(max(0.001, due - self.clock.advance()), self._ring)

    def _ring(self) -> None:
        self._alarm = None
        self._wake.set()

    async def _tick(self) -> None:
        clock, interval = asyncio.get_running_loop().time, interval_s(self.limits)
        while True:
            due = clock() + interval
            await asyncio.sleep(interval)
            self.floor.counters.loop_lag.add(max(0, clock() - due))
            self._maintenance_job = self._maintenance_job or self._maintenance.tick()
            self._wake.set()

    async def _turn(self) -> None:
        floor = self.floor
        self._context.now = self.clock.advance()
        self._scheduler.begin_batch(self.now)
        await self._serve_batch()
        if in_charge := self._in_charge():
            for timer in self._turn_timers.due():
                self._scheduler.add(timer)
            await self._serve_batch()
        else:
            floor.unable_at = self.now
        floor.delivery.begin_round()
        await floor.commit()
        if floor.memory.over_limit and in_charge:
            await floor.evict_over_limit()
        if self._maintenance_job:
            await self._keep_up(self._maintenance_job)

    async def _keep_up(self, job: Job) -> None:
        """Do a little of the upkeep, if the tables are this dealer's."""
        try:
            more = self._in_charge() and await self._advance(job) is not None
        except StoreError as error:
            self._complain(error)
            more = False
        if not more:
            self._maintenance_job = None
            await job.aclose()
        self.floor.take_cost_s()  # Upkeep is nobody's to pay for. It has a fixed share of the time.
        await self.floor.commit()

    async def _serve_batch(self) -> None:
        floor, timer = self.floor, self.clock.monotonic
        for work in self._scheduler.batch():
            floor.payer, loaded, began = work, work.loaded, timer()
            if isinstance(work, Session):
                await self._serve(work, began + STEP_S)
            elif work.loaded.sessions and (
                work.is_behind_the_seat(self.now) or self._scheduler.must_wait(work, self.now)
            ):
                self._scheduler.postpone(work, self.now)
            else:
                self._turn_timers.fire(work, in_charge=self._in_charge())
            loaded = work.loaded or loaded
            self._scheduler.charge(work, loaded.account if loaded else None, timer() - began + floor.take_cost_s())
        floor.payer = None

    async def _serve(self, session: Session, until: float) -> None:
        """Carry out a session's frames in order, until it has none, has to wait, or has had its time."""
        scheduler, timer, now = self._scheduler, self.clock.monotonic, self.now
        while (session.inbox or session.job) and not session.closed and not session.blocked:
            if scheduler.must_wait(session, now):
                return scheduler.postpone(session, now)
            began = timer()
            if not session.job:
                await self._answer(session, *session.inbox.pop(0))
            if session.job and await self._continue(session):
                return scheduler.postpone(session, now)
            ended = timer()
            self.floor.counters.command_time.add(ended - began)
            if ended >= until and (session.inbox or session.job):
                return scheduler.add(session)
        if session.closed:
            session.inbox.clear()
            if session.job:
                await session.job[0].aclose()
                session.job = None
        elif session.blocked:
            return None
        if session.input_paused:
            session.input_paused = False
            session.transport.resume_input()
        if session.ended and not session.gone:
            self._gone(session)
        return None

    def _gone(self, session: Session) -> None:
        session.closed = session.gone = True
        session.address_account.sessions -= 1
        if loaded := session.loaded:
            member = loaded.table.members[session.place]
            self.floor.seat(session, None)
            if (
                self._in_charge()
                and not self.floor.failing
                and self.floor.loaded_tables.get(loaded.table.code) is loaded
            ):
                self.floor.apply_and_journal(loaded, membership.presence(loaded.table, member, (), self._context))

    async def _answer(self, session: Session, frame: bytes, text: bool) -> None:
        """Answer the frame, or for a command that needs no place, begin its job."""
        allowed = session.command_rate.spend(self._context.now)
        try:
            command = self._read(session, frame, text)
        except Unreadable as fault:
            self.floor.answer(session, None, Error.of(fault if allowed else self._too_fast(session), fault.id))
            return
        try:
            # A repeat is answered at any rate: a refusal would say that it was not applied.
            if first := repeated(session, command):
                self.floor.answer(session, command, first)
            elif not allowed:
                raise self._too_fast(session)
            elif isinstance(command, commands.TableCommand):
                self.floor.answer(session, command, self._play(session, command))
            else:
                session.job = self._find_table(session, command), command, (frame, text)
        except Refusal as refusal:
            self._refuse(session, command, refusal)
        except Exception:
            await self._fail(session, command)

    async def _continue(self, session: Session) -> bool:
        """Go on with the session's job for a while. Returns whether it has to wait."""
        assert session.job
        job, command, _ = session.job
        try:
            if not self._in_charge():
                raise Unavailable("the database is away; try again soon")
            if (waiting := await self._advance(job)) is not None:
                return waiting
        except Refusal as refusal:
            self._refuse(session, command, refusal)
        except Exception:
            await self._fail(session, command)
        session.job = None
        await job.aclose()
        return False

    async def _advance(self, job: Job) -> bool | None:
        """Take a job's steps for `STEP_S`. Returns whether it has to wait, or None once it is done."""
        until = self.clock.monotonic() + STEP_S
        async for waiting in job:
            if waiting or self.clock.monotonic() >= until:
                return waiting
        return None

    async def _fail(self, session: Session, command: commands.Command) -> None:
        log.exception("a fault in the dealer during %s; all since the last commit is refused", command.type)
        await self.floor.abandon(session.loaded)
        failure = Unavailable("the dealer failed on this command; nothing happened")
        self.floor.answer(session, command, Error.of(failure, command.id))

    def _refuse(self, session: Session, command: commands.Command, refusal: Refusal) -> None:
        self.floor.answer(session, command, Error.of(refusal, command.id))

    def _read(self, session: Session, frame: bytes, text: bool) -> commands.Command:
        if text != session.codec.text:
            if not session.any_codec:
                kind = "text" if session.codec.text else "binary"
                raise Unreadable(f"this connection speaks {session.codec.subprotocol}, which uses {kind} frames")
            session.codec = JSON if text else MSGPACK
        return session.codec.command(frame, self.limits.nesting)

    def _too_fast(self, session: Session) -> Refusal:
        return session.command_rate.refusal("commands_per_s", self.limits.commands_per_s)

    def _play(self, session: Session, command: commands.TableCommand) -> Ok:
        loaded, place = session.loaded, session.place
        if loaded is None:
            raise NotSeated(f"{command.type} needs a place at a table; create or join one first")
        table = loaded.table
        decided = dispatch.decide(table, place, command, self._context)
        if not decided:
            return Ok(id=command.id, seq=table.seq, view=visibility.view(table, place))
        cards = None
        if isinstance(command, commands.Move):
            moved = next(fact for fact in decided if isinstance(fact, facts.Moved))
            cards = visibility.moved_cards(moved, loaded.codes)
        receipt = None if command.id is None else Receipt(place, command.id, digest(command), cards)
        self.floor.apply_and_journal(loaded, decided, receipt)
        if receipt and session.loaded is None:
            session.leave_receipt = Receipts()
            session.leave_receipt.add(receipt, table.seq)
        return Ok(id=command.id, seq=table.seq, cards=cards)

    async def _find_table(self, session: Session, command: commands.Command) -> Job:
        try:
            # The commit may fail and hang up on this session, which must then not be given a place.
            await self.floor.commit()
            if session.closed:
                return
            async with aclosing(self._lobby.serve(session, command)) as job:
                async for waiting in job:
                    yield waiting
        except Damaged as error:
            self._complain(error)
            raise Unavailable("what the dealer stored for this is damaged; ask its operator") from None
        except StoreError as error:
            self._complain(error)
            self.floor.unable_at = self.now
            raise Unavailable("the dealer cannot read its store; try again soon") from None

    def _complain(self, error: StoreError) -> None:
        """Log a failed read, though not more than once in ten seconds."""
        if abs(self._context.now - self._complained) > 10:
            self._complained = self._context.now
            log.error("%s", error)
