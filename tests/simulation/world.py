"""One run: a dealer that keeps dying, its store, the players and the faults, all drawn from one seed."""

import asyncio
import logging
import tempfile
from collections import Counter, deque
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from random import Random
from unittest.mock import patch
from zlib import crc32

from cutcard.limits import Limits
from cutcard_client import Unreachable
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.session import LoadedTable
from cutcard_server.journal import entries
from cutcard_server.network.websocket import framed
from cutcard_server.store.memory import MemoryStore
from cutcard_server.store.sqlite import SqliteStore
from tests.simulation.choices import GAMES
from tests.simulation.faulty_store import Crash, FaultyStore
from tests.simulation.ledger import Broken, Ledger, require
from tests.simulation.loop import VirtualLoop
from tests.simulation.neighbour import Neighbour
from tests.simulation.network import Connection
from tests.simulation.oracles import Oracles
from tests.simulation.players import Player
from tests.simulation.umpire import Umpire

FAULTS = {
    "dropped connection": 0.05,
    "lost reply": 0.01,
    "repeated frame": 0.05,
    "old frame": 0.05,
    "takeover": 0.015,
    "crash before commit": 0.003,
    "crash after commit": 0.003,
    "not stored": 0.01,
    "uncertain, lost": 0.004,
    "uncertain, kept": 0.004,
    "failed read": 0.01,
    "everyone away": 0.015,
    "neighbour stops reading": 0.01,
}
"""The chance of each, whenever it could strike. A seed scales each one, so that runs differ in kind."""

KINDS = [["free"], *([game] for game in GAMES), ["referee"], ["free"], ["free", "referee", *GAMES]]
"""The tables that the players open, by the seed's remainder. Their number is odd, so each meets both stores."""

SETTLE_S = 120
"""Once the faults stop, every player must get its answers within this."""


class World:
    def __init__(self, seed, steps, folder):
        self.seed, self._steps_wanted, self._folder = seed, steps, folder
        self.rng = rng = Random(seed)
        self._chances = {fault: chance * rng.choice([0.2, 1, 1, 3]) for fault, chance in FAULTS.items()}
        self.limits = Limits(
            commands_per_s=rng.choice([20, 200]),
            command_burst=rng.choice([10, 100]),
            resume_events=rng.choice([5, 200]),
            history_events=rng.choice([20, 300]),
            watchers=2,
            grace_s=1,
            notice_s=0.3,
            break_s=0.8,
            called_clock_s=0.6,
            least_clock_s=0.3,
            idle_s=2,
            ping_s=3,
            stored_bytes_per_command=rng.choice([1_024, 4_096]),
            history_bytes=500_000,
            unread_bytes=100_000,
            unread_bytes_per_address=rng.choice([100_000, 1_000_000]),
            table_bytes_per_address=rng.choice([150_000, 1_000_000]),
        )
        self.heavy_codes, self.heavy_tables = [], set()
        self.kinds, self.tally = KINDS[seed % len(KINDS)], Counter()
        self.umpire = Umpire(self.tally)
        self.ledger = Ledger(self.umpire)
        self.oracles = Oracles(self.ledger)
        self.dealer = self._store = self.failure = self.fingerprint = None
        self.connections, self.codes, self.tables, self._players = [], [], {}, []
        self.open_hours, self._over = asyncio.Event(), asyncio.Event()
        self.ending = self.stirred = False
        self.steps, self.trace, self.recent = 0, sha256(), deque(maxlen=12)

    def strikes(self, fault):
        struck = not self.ending and self.rng.random() < self._chances[fault]
        if struck:
            self.tally[fault] += 1
            self.note(fault, b"")
        return struck

    def note(self, what, data):
        self.stirred = True
        self.trace.update(what.encode() + data)
        self.recent.append((what, data))

    def fail(self, error):
        self.failure = self.failure or (error, self.steps, list(self.recent))
        self._over.set()

    @contextmanager
    def watching(self):
        """A failure must end the run even where the code under test would catch it."""
        try:
            yield
        except Exception as error:
            self.fail(error)

    def spawn(self, work):
        self._players = [task for task in self._players if not task.done()] + [self._start(work)]

    def _start(self, work):
        task = asyncio.create_task(work)
        task.add_done_callback(lambda task: not task.cancelled() and task.exception() and self.fail(task.exception()))
        return task

    def at_rest(self):
        """A step is an instant in which a frame arrived, the store committed or a fault struck."""
        if not self.stirred or self._over.is_set():
            return False
        self.stirred = False
        self.steps += 1
        for connection in self.connections:
            connection.note_a_wait_for_cuts()
        with self.watching():
            self.oracles.at_rest(self.dealer, not self._store.busy, self.tables)
            if self.dealer:
                self.umpire.at_rest(self.dealer, not self._store.busy)
        if self.steps >= self._steps_wanted and not self.ending:
            self.ending = True
            self._start(self._wind_down())
        return True

    async def dial(self, codec, address):
        await asyncio.sleep(self.rng.uniform(0, 0.02))
        if not self.dealer:
            raise Unreachable("the simulated dealer is down")
        return Connection(self, codec, address)

    async def run(self):
        asyncio.get_running_loop().set_exception_handler(
            lambda loop, context: self.fail(context.get("exception") or Broken(context["message"]))
        )
        self.open_hours.set()
        background = [self._start(self._deal()), self._start(self._meddle())]
        for number in range(self.rng.randint(3, 7)):
            self.spawn(Player(self, f"player {number}").live())
        for number in range(self.rng.choice([0, 1, 2, 3])):
            self.spawn(Neighbour(self, f"neighbour {number}").live())
        await self._over.wait()
        for task in background:
            task.cancel()

    async def _deal(self):
        memory = MemoryStore() if self.seed % 2 else None
        while True:
            store = memory or SqliteStore(self._folder, fsync=False)
            self._store = FaultyStore(self, store)
            clock = asyncio.get_running_loop().time
            self.dealer = Dealer(
                self._store, self.limits, framed, clock=clock, monotonic=clock, random=self.rng.randbytes
            )
            self.umpire.restarted()
            try:
                with suppress(Crash):
                    await self.dealer.run()
            finally:
                self.dealer = None
                await store.close()
            while self.connections:
                self.connections.pop().lose_dealer()
            await asyncio.sleep(self.rng.uniform(0, 1))

    async def _meddle(self):
        while True:
            await asyncio.sleep(0.1)
            if self.connections and self.strikes("dropped connection"):
                self.rng.choice(self.connections).drop()
            if self.strikes("everyone away"):
                self.open_hours.clear()
                loaded = set(self.dealer.tables.by_code) if (dealer := self.dealer) else set()
                await asyncio.sleep(3 * self.limits.idle_s)
                self.tally["evicted"] += len(loaded - set(dealer.tables.by_code)) if dealer else 0
                self.open_hours.set()

    async def _wind_down(self):
        await asyncio.wait(self._players, timeout=SETTLE_S)
        require(all(task.done() for task in self._players), "Kept", "a player still waits, long after the last fault")
        self._over.set()


class _Faults(logging.Handler):
    """The dealer survives its own bugs, and only its log tells of them."""

    def __init__(self, world):
        super().__init__()
        self._world = world

    def emit(self, record):
        if record.exc_info:
            self._world.fail(record.exc_info[1])


def simulate(seed, steps):
    """Run, and return the world as it ended. Raises `Broken`, with the way to replay it."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        world, log = World(seed, steps, Path(folder)), logging.getLogger("cutcard")
        rng = world.rng
        for patched in (
            patch("os.urandom", rng.randbytes),
            patch("random.uniform", rng.uniform),
            patch("secrets.token_hex", lambda size: rng.randbytes(size).hex()),
            # A set of loaded tables would otherwise be walked in the order of their addresses in memory.
            patch.object(LoadedTable, "__hash__", lambda loaded: crc32(loaded.table.code.encode())),
            patch.object(entries, "SNAPSHOT_ENTRIES", rng.choice([3, 16, 50])),
            patch.object(log, "handlers", [_Faults(world)]),
            patch.object(log, "propagate", False),
        ):
            stack.enter_context(patched)
        with asyncio.Runner(loop_factory=lambda: VirtualLoop(world.at_rest)) as runner:
            runner.run(world.run())
            # Taken now, since the tasks that are left are cancelled in no fixed order.
            failure = world.failure
            world.fingerprint = world.trace.hexdigest()[:16]
    if failure:
        error, step, recent = failure
        broken = Broken(str(error) if isinstance(error, Broken) else repr(error))
        broken.add_note("\n".join(f"  {what} {data[:300]!r}" for what, data in recent))
        broken.add_note(f"at step {step}; replay with: python -m tests.simulation --seed {seed} --steps {steps}")
        raise broken from error
    return world
