"""What PostgreSQL and the relay cost: one node against SQLite, relayed against direct, and statements a second.

The node that owns the tables has one core. The load, PostgreSQL (which waits for the disk) and the relay share the
other, so latencies include some waiting for it.
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.loading import dealer
from benchmarks.measure import BenchmarkError, cpu_seconds, exit_on_failure, machine, pinned, two_cores
from cutcard_tools import process
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.load.plan import LoadPlan
from cutcard_tools.load.run import LoadRun
from tests.support.postgres import Postgres, programs, query

SEATS = 4
RELAYED_TABLES, RELAYED_RATE = 100, 500


class Cost(NamedTuple):
    """Microseconds of CPU a command, and milliseconds to the reply."""

    commands_per_s: float
    node_us: float
    p50_ms: float
    p99_ms: float
    database_us: float = 0
    relay_us: float = 0
    statements_per_s: float = 0


class Figures(NamedTuple):
    """Each is the median of the runs."""

    stores: dict[str, tuple[Cost, Cost]]
    """For each kind of load, SQLite and PostgreSQL."""
    direct: Cost
    relayed: Cost
    by_tables: dict[int, Cost]


class _Database:
    """A new database, with its CPU and statement counters."""

    def __init__(self, postgres: Postgres) -> None:
        self._parent, self.url = postgres.pid, postgres.database()

    @contextmanager
    def node(self, core: int) -> Iterator[LocalServer]:
        with pinned(core):
            server = LocalServer("--database", self.url, "--limits", "load")
        with server:
            yield server

    def cpu_by_process(self) -> dict[int, float]:
        found = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == self._parent:
                    found[int(stat.parent.name)] = cpu_seconds(int(stat.parent.name))
        return found

    async def statements(self) -> int:
        """Count the statements that wrote. Each is one transaction, and play itself reads nothing."""
        return int((await query(self.url, "SELECT txid_snapshot_xmax(txid_current_snapshot())"))[0][0])


async def _loaded(url: str, database: _Database | None, tables: int, rate: float | None, seconds: float) -> Cost:
    """One run of `cutcard load`, with the database's meters read as its measured period starts and ends."""
    run = LoadRun(LoadPlan(urls=[url], tables=tables, seats=SEATS, rate=rate, seconds=seconds, timeout=60))
    running = asyncio.create_task(run.result())
    readings = []
    for measuring in (True, False) if database else ():
        while (run.stage == "measuring") != measuring and not running.done():
            await asyncio.sleep(0.01)
        assert database
        readings.append((database.cpu_by_process(), await database.statements(), time.perf_counter()))
    result = await running
    if result.failures or result.errors:
        raise BenchmarkError(f"cutcard load failed: {result.failures} {result.errors}")
    latency = result.latency_ms
    cost = Cost(result.commands_per_s, result.server.cpu_us_per_command or 0, latency.p50 or 0, latency.p99 or 0)
    if not readings:
        return cost
    (cpu_before, before, began), (cpu_after, after, ended) = readings
    spent = sum(cpu - cpu_before.get(pid, 0) for pid, cpu in cpu_after.items())
    return cost._replace(database_us=spent * 1e6 / result.commands, statements_per_s=(after - before) / (ended - began))


def _on_sqlite(tables: int, rate: float | None, seconds: float) -> Cost:
    with dealer() as server, pinned(two_cores()[1]):
        return asyncio.run(_loaded(server.url, None, tables, rate, seconds))


def _on_postgres(postgres: Postgres, tables: int, rate: float | None, seconds: float) -> Cost:
    database = _Database(postgres)
    with database.node(two_cores()[0]) as server, pinned(two_cores()[1]):
        return asyncio.run(_loaded(server.url, database, tables, rate, seconds))


async def _ask(socket: ClientConnection, **command: object) -> dict[str, Any]:
    await socket.send(msgpack.packb(command))
    while (frame := msgpack.unpackb(await socket.recv()))["type"] != "ok":
        if frame["type"] == "error":
            raise BenchmarkError(f"the dealer refused {command['type']}: {frame['message']}")
    return dict(frame)


@asynccontextmanager
async def _table(owner: str, entrance: str) -> AsyncIterator[list[ClientConnection]]:
    """Play at a table of `owner` with every seat connected to `entrance`, which `cutcard load` cannot arrange."""
    async with AsyncExitStack() as stack:
        offered = [Subprotocol("cutcard.v1.msgpack")]
        maker, *seats = [
            await stack.enter_async_context(connect(url, subprotocols=offered, proxy=None, max_queue=None))
            for url in [owner] + [entrance] * SEATS
        ]
        made = await _ask(maker, type="create", name="host", seats=SEATS)
        await _ask(seats[0], type="join", token=made["token"])
        for seat in seats[1:]:
            await _ask(seat, type="join", table=made["table"])
        yield seats


async def _through(owner: LocalServer, entrance: LocalServer, seconds: float) -> Cost:
    waits: list[float] = []

    async def deal(host: ClientConnection, first: int, began: float) -> None:
        for turn, number in enumerate(range(first, int(seconds * RELAYED_RATE), RELAYED_TABLES)):
            await asyncio.sleep(began + number / RELAYED_RATE - time.perf_counter())
            sent = time.perf_counter()
            await (_ask(host, type="deal", count=5) if turn % 2 else _ask(host, type="shuffle", gather=True))
            waits.append((time.perf_counter() - sent) * 1000)

    async with AsyncExitStack() as stack:
        tables = [await stack.enter_async_context(_table(owner.url, entrance.url)) for _ in range(RELAYED_TABLES)]
        pids = owner.process.pid, entrance.process.pid
        before, began = [cpu_seconds(pid) for pid in pids], time.perf_counter()
        await asyncio.gather(*(deal(seats[0], number, began) for number, seats in enumerate(tables)))
        node_us, relay_us = [(cpu_seconds(pid) - was) * 1e6 / len(waits) for pid, was in zip(pids, before, strict=True)]
        cost = Cost(len(waits) / (time.perf_counter() - began), node_us, median(waits), quantiles(waits, n=100)[-1])
    return cost if entrance is owner else cost._replace(relay_us=relay_us)


def _direct_and_relayed(postgres: Postgres, seconds: float) -> list[Cost]:
    database, (first, second) = _Database(postgres), two_cores()
    with database.node(first) as owner, database.node(second) as relay, pinned(second):
        return [asyncio.run(_through(owner, entrance, seconds)) for entrance in (owner, relay)]


def _medians(runs: list[list[Cost]]) -> list[Cost]:
    return [Cost(*map(median, zip(*same, strict=True))) for same in zip(*runs, strict=True)]


def measure(seconds: float = 3, runs: int = 3, tables: tuple[int, ...] = (10, 100, 1000)) -> Figures:
    if not programs():
        raise BenchmarkError("this benchmark starts a PostgreSQL of its own, and none is installed")
    process.raise_open_file_limit()
    with pinned(two_cores()[1]):
        postgres = Postgres(durable=True)
    with closing(postgres):
        stores = {}
        for name, rate in {"100 tables, flat out": None, "100 tables, 1,000 a second": 1000}.items():
            pairs = [[_on_sqlite(100, rate, seconds), _on_postgres(postgres, 100, rate, seconds)] for _ in range(runs)]
            sqlite, postgresql = _medians(pairs)
            stores[name] = sqlite, postgresql
        direct, relayed = _medians([_direct_and_relayed(postgres, seconds) for _ in range(runs)])
        by_tables = {count: _on_postgres(postgres, count, count, seconds) for count in tables}
    return Figures(stores, direct, relayed, by_tables)


def _line(name: str, cost: Cost) -> str:
    others = {"PostgreSQL": cost.database_us, "the relay": cost.relay_us}
    cpu = "".join(f" and {us:.0f} in {where}" for where, us in others.items() if us)
    statements = f", {cost.statements_per_s:,.0f} statements" if cost.statements_per_s else ""
    return (
        f"  {name:<12} {cost.commands_per_s:,.0f} commands{statements} a second; {cost.node_us:.0f} µs a command in "
        f"the node{cpu}; p50 {cost.p50_ms:.1f} ms, p99 {cost.p99_ms:.1f} ms"
    )


def report(figures: Figures) -> Iterator[str]:
    for name, (sqlite, postgresql) in figures.stores.items():
        ratio = postgresql.node_us / sqlite.node_us
        yield f"{name}: the node's CPU is {ratio:.2f} times SQLite's"
        yield from (_line("SQLite", sqlite), _line("PostgreSQL", postgresql))
    yield f"{RELAYED_TABLES} tables on PostgreSQL, with every seat at the owner or every seat at another node"
    yield from (_line("direct", figures.direct), _line("relayed", figures.relayed))
    yield "each table acting once a second, in one run"
    yield from (_line(f"{count:,} tables", cost) for count, cost in figures.by_tables.items())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cluster", description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="of each run (3)")
    parser.add_argument("--runs", type=int, default=3, help="of which the median is taken (3)")
    given = parser.parse_args()
    if not (1 <= given.seconds <= 600 and given.runs >= 1):
        parser.error("--seconds takes 1 to 600, and --runs 1 or more")
    with exit_on_failure():
        print(*report(measure(given.seconds, given.runs)), machine(), sep="\n")


if __name__ == "__main__":
    main()
