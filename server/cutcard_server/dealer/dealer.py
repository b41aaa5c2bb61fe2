"""The dealer's loop: serve a batch of work, commit it, do a little maintenance, and sleep until there is more."""

import asyncio
import os
import time
from collections.abc import Callable

from cutcard.codecs import JSON, MSGPACK, Codec
from cutcard.errors import CutcardError, Unavailable
from cutcard.limits import Limits
from cutcard.replies import PROTOCOL, Hello
from cutcard.shuffling import Randomness
from cutcard_server.dealer.clocks import Clock
from cutcard_server.dealer.commands import CommandProcessor
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.delivery import Delivery
from cutcard_server.dealer.lobby import Lobby
from cutcard_server.dealer.maintenance import Maintenance, interval_s
from cutcard_server.dealer.outbox import Outbox
from cutcard_server.dealer.session import Framer, Job, LoadedTable, Session, Transport
from cutcard_server.dealer.slow_steps import Step
from cutcard_server.dealer.strong_bots import StrongBots
from cutcard_server.dealer.table_cache import Ownership, TableCache
from cutcard_server.dealer.transaction import Transaction
from cutcard_server.dealer.turn_timers import DueTimer, TurnTimers
from cutcard_server.engine.context import Context
from cutcard_server.engine.play.acting import seats_of_bots
from cutcard_server.engine.plugin import interrupting
from cutcard_server.journal.writer import JournalWriter
from cutcard_server.quota.accounts import Account, Meter
from cutcard_server.quota.rate_limit import TokenBucket
from cutcard_server.quota.scheduler import Scheduler
from cutcard_server.store import Store, StoreError

STEP_S = 0.002
"""How long one session, or maintenance, is served before the next has its turn."""

BLOCKED_S = 0.05
"""A commit or job that took this long, with no frame arriving meanwhile, is taken to have blocked the event loop."""

STALL_S = 0.1
"""When the dealer's regular tick is later than this, the rest of the delay counts as a stall."""


class Dealer:
    """Takes frames from any number of sessions. One task, `run`, changes all tables, so nothing needs a lock."""

    def __init__(
        self,
        store: Store,
        limits: Limits,
        frame: Framer,
        *,
        ownership: Ownership | None = None,
        create_key: str | None = None,
        public_url: str | None = None,
        clock: Callable[[], float] = time.time,
        monotonic: Callable[[], float] = time.perf_counter,
        random: Randomness = os.urandom,
    ) -> None:
        self.limits = limits
        self.clock = Clock(clock, monotonic, interval_s(limits) + STALL_S)
        self.counters = Counters()
        self._ownership = ownership = ownership or Ownership()
        self._context = context = Context(limits, random, self.clock.advance(), wall=lambda: self.clock.wall())
        self.meter = meter = Meter(context)
        self.delivery = Delivery(context, self.counters)
        self.tables = TableCache(store, ownership, context, meter)
        writer = JournalWriter(limits, meter, lambda: self.clock.wall())
        outbox = Outbox(frame, self.delivery, context, meter, self.counters)
        self.transaction = transaction = Transaction(self.tables, writer, outbox, self.counters)
        context.absent_since, context.attended_s = transaction.seating.absent_since, transaction.seating.attended_s
        self._strong_bots = StrongBots(context, self.counters)
        self.timers = TurnTimers(transaction, self._strong_bots)
        self.lobby = Lobby(transaction, create_key, self.timers.update)
        self.processor = CommandProcessor(transaction, self.lobby, self.check_ownership)
        self._maintenance = Maintenance(transaction, self.clock)
        self._jobs: dict[Job, asyncio.Future[Exception | None]] = {}
        """Maintenance and the operator's work, each with the error in which it ends."""
        self._scheduler = Scheduler(limits, context.now)
        self._hello = {codec: frame(Hello(PROTOCOL, limits, public_url), codec) for codec in (JSON, MSGPACK)}
        self._wake = asyncio.Event()
        self._alarm: tuple[float, asyncio.TimerHandle] | None = None
        self._stopping = self._ownership_lapsed = self._has_heard = False

    @property
    def now(self) -> float:
        """The dealer's time, as of its latest batch."""
        return self._context.now

    @property
    def ready(self) -> bool:
        """Whether new clients should be sent here."""
        return not self._stopping and self._ownership.certain

    def connect(self, transport: Transport, address: str, codec: Codec | None) -> Session:
        """Greet a new connection. With no codec, it is answered in the kind of frame that it sends."""
        account = self.meter.accounts.of(address, self.now)
        account.sessions += 1
        rate = TokenBucket(self.limits.commands_per_s, self.limits.command_burst, self.now)
        session = Session(transport, address, codec or JSON, not codec, rate, Account(self.limits, self.now), account)
        transport.send(self._hello[session.codec])
        return session

    def kept_out(self, address: str | None) -> None:
        """Note that a new connection from this address, or with None from any, was refused or had to wait."""
        if address is None:
            self.transaction.seating.restart_absences()
        else:
            self.meter.accounts.of(address, self.now).excuse_absence_until(self.now)

    def receive(self, session: Session, frame: bytes, text: bool, arrived_at: float | None = None) -> None:
        """`arrived_at` is for a frame that has already waited in the network's own queue."""
        session.inbox.append((frame, text, arrived_at or self.counters.slow_steps.unread_since or time.perf_counter()))
        self._has_heard = True
        if session.held:  # This may be the cut that it waits for.
            self._scheduler.hasten(session)
        self.schedule(session)

    def disconnect(self, session: Session) -> None:
        session.connected = False
        self.delivery.forget(session)
        self.schedule(session)

    def schedule(self, session: Session) -> None:
        self._scheduler.add(session)
        self._wake.set()

    async def carry_out(self, job: Job) -> None:
        """Have a job that is no client's done between batches, a little in each pass. Raises what the job raises."""
        if error := await asyncio.shield(self._start(job)):
            raise error

    def _start(self, job: Job) -> asyncio.Future[Exception | None]:
        self._jobs[job] = asyncio.get_running_loop().create_future()
        self._wake.set()
        return self._jobs[job]

    def drain(self, draining: bool) -> None:
        if draining:
            self.timers.draining = True
        else:
            self.timers.stop_draining()
            self._wake.set()

    def stop(self) -> None:
        """Make `run` return after one more batch. Clients send what is then unanswered again when they resume."""
        self._stopping = True
        self._wake.set()

    async def run(self) -> None:
        ticking = asyncio.create_task(self._tick())
        interrupting.shares_the_alarm.set(True)
        try:
            while not self._stopping:
                await self._wake.wait()
                self._wake.clear()
                await self._serve_and_commit()
                interrupting.SHARED.stop()
                self._set_alarm()
        finally:
            interrupting.SHARED.stop()
            ticking.cancel()
            self.delivery.stop()
            self._strong_bots.close()
            if self._alarm:
                self._alarm[1].cancel()

    async def _serve_and_commit(self) -> None:
        self._context.now = self.clock.advance()
        self._scheduler.begin_batch(self.now)
        began = time.perf_counter()
        await self._serve_ready_work()
        if may_write := self.check_ownership():
            for timer in self.timers.take_due():
                self._scheduler.add(timer)
            await self._serve_ready_work()
        self._has_heard, served = False, time.perf_counter()
        self.counters.slow_steps.sockets_went_unread(began, served)
        self.delivery.begin_round()
        await self.transaction.commit()
        self.processor.committed()
        if self.tables.memory.over_limit and may_write:
            reason = f"the limit table_bytes_per_address is {self.limits.table_bytes_per_address}; resume"
            for loaded in self.tables.memory.to_evict(self.now):
                self.transaction.evict(loaded, reason)
            await self.transaction.commit()
        for job in list(self._jobs):
            await self._continue_job(job)
            await self.transaction.commit()
        if not self._has_heard and (ended := time.perf_counter()) - served > BLOCKED_S:
            self.counters.slow_steps.sockets_went_unread(began, ended)

    async def _serve_ready_work(self) -> None:
        meter, timer = self.meter, self.clock.monotonic
        for work in self._scheduler.batch():
            meter.payer, loaded, began = work, work.loaded, timer()
            if isinstance(work, Session):
                await self._serve_session(work, began + STEP_S)
            else:
                self._serve_timer(work)
            loaded = work.loaded or loaded
            if loaded and loaded.holds_commands and not loaded.awaits_cuts:
                self._release_commands(loaded)
            self._scheduler.charge(work, loaded.account if loaded else None, timer() - began + meter.take_cost_s())
        meter.payer = None

    def _release_commands(self, loaded: LoadedTable) -> None:
        loaded.holds_commands = False
        for session in loaded.sessions.values():
            if session.held:
                self._scheduler.hasten(session)

    def _serve_timer(self, timer: DueTimer) -> None:
        if timer.loaded.sessions and (timer.waits_for_the_seat(self.now) or self._scheduler.must_wait(timer, self.now)):
            self._scheduler.postpone(timer, self.now)
        else:
            table, began = timer.loaded.table, self.clock.monotonic()
            step: Step = "bot" if table.play and seats_of_bots(table, table.play) else "timer"
            self.timers.fire(timer, may_write=self.check_ownership())
            self.counters.timed(step, table, began, self.clock.monotonic())

    async def _serve_session(self, session: Session, until: float) -> None:
        """Carry out a session's frames in order, until it has none, has to wait, or has had its time."""
        scheduler, timer, now = self._scheduler, self.clock.monotonic, self._context.now
        while (session.inbox or session.job) and session.served and not session.waits_for_relay:
            held = session.held
            if held and self.processor.waits_for_cuts(session, held):
                return scheduler.postpone(session, now)
            rolls_back = held and session.job
            if not rolls_back and scheduler.must_wait(session, now):
                return scheduler.postpone(session, now)
            began, loaded = timer(), session.loaded
            if not session.job:
                frame, text, session.arrived_at = session.inbox.pop(0)
                session.job = self.processor.handle(session, frame, text)
            if held and session.held is held:
                session.held = None
            waiting = await self._take_steps(session.job) if session.job else None
            ended, loaded = timer(), loaded or session.loaded
            self.counters.timed("command", loaded.table if loaded else None, began, ended)
            if waiting:
                return None if session in session.address_account.readers else scheduler.postpone(session, now)
            if waiting is None:
                session.job = None
            if ended >= until and session.has_work:
                return scheduler.add(session)
        if not (session.connected and session.served) or session.input_paused:
            await self._after_last_frame(session)
        return None

    async def _after_last_frame(self, session: Session) -> None:
        if not session.served:
            session.inbox.clear()
            if job := session.job:
                session.job = None
                await job.aclose()
        elif session.waits_for_relay:
            return
        session.resume_input()
        if not (session.connected or session.finished):
            session.served, session.finished = False, True
            session.address_account.sessions -= 1
            self.processor.end(session)

    async def _continue_job(self, job: Job) -> None:
        began, failure, unfinished = self.clock.monotonic(), None, False
        try:
            if not self.check_ownership():
                raise Unavailable("the database is away; try again soon")
            unfinished = await self._take_steps(job) is not None
        except CutcardError as error:
            if isinstance(failure := error, StoreError):
                self.transaction.log_error(error)
        if not unfinished:
            await job.aclose()
            self._jobs.pop(job).set_result(failure)
        self.meter.take_cost_s()
        self.counters.timed("maintenance", None, began, self.clock.monotonic())

    async def _take_steps(self, job: Job) -> bool | None:
        """Go on with a job for `STEP_S`. Returns whether it has to wait, or None once it is done."""
        until = self.clock.monotonic() + STEP_S
        async for waiting in job:
            if waiting or self.clock.monotonic() >= until:
                return waiting
        return None

    def check_ownership(self) -> bool:
        """Drop the tables that another node has taken, and return whether the others may be changed."""
        if lost := self._ownership.lost(self.tables.by_code):
            self.transaction.drop_lost_tables(lost)
        if not self._ownership.certain:
            self._ownership_lapsed = True
            self.transaction.seating.restart_absences()
            return False
        if self._ownership_lapsed:
            self._ownership_lapsed = False
            self.timers.restart_all()
        return True

    def _set_alarm(self) -> None:
        """Wake up when there is next something to do."""
        loop = asyncio.get_running_loop()
        if self._scheduler.has_ready_work or self._jobs:
            self._wake.clear()
            loop.call_soon(self._wake.set)  # By way of the loop, which reads the sockets first.
            return
        due, game_due = self._scheduler.next_recheck(), self.timers.next_due() if self.ready else None
        if game_due is not None and (due is None or game_due < due):
            due = game_due
        if due is not None and (self._alarm is None or due < self._alarm[0]):
            if self._alarm:
                self._alarm[1].cancel()
            self._alarm = due, loop.call_later(max(0.001, due - self.clock.advance()), self._on_alarm)

    def _on_alarm(self) -> None:
        self._alarm = None
        self._wake.set()

    async def _tick(self) -> None:
        clock, interval = asyncio.get_running_loop().time, interval_s(self.limits)
        maintenance = None
        while True:
            due = clock() + interval
            await asyncio.sleep(interval)
            self.counters.loop_lag.add(max(0, clock() - due))
            if maintenance not in self._jobs:
                self._start(maintenance := self._maintenance.run_and_commit())
