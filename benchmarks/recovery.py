"""What a table's past costs: loading a long one after a crash, and the memory that abandoned ones leave."""

import argparse
import asyncio
import tempfile
import time
from collections.abc import Callable
from statistics import median

import cutcard_client
from benchmarks.loading import dealer
from benchmarks.measure import BenchmarkError, exit_on_failure, machine, rss_kib
from cutcard.limits import Limits
from cutcard_tools import process

RUNS = 7
EVICTING_S = 3
TABLES = 10_000


async def _table_with(events: int, data: str) -> str:
    """Fill a table with this many events, kill its dealer, and return the token."""
    with dealer(data) as server:
        async with cutcard_client.connect(server.url, cuts=False) as client:
            table = await client.create("ada")
            while table.seq < events:
                await asyncio.gather(*(step for _ in range(10) for step in (table.shuffle(gather=True), table.deal(5))))
            server.process.kill()
            return table.token


async def _come_back(data: str, token: str) -> tuple[float, float, float]:
    """Milliseconds to start, milliseconds to resume, and MiB afterwards."""
    began = time.perf_counter()
    with dealer(data) as server:
        started = time.perf_counter() - began
        async with cutcard_client.connect(server.url, cuts=False) as client:
            began = time.perf_counter()
            await client.join(token=token)
            found = started * 1000, (time.perf_counter() - began) * 1000, rss_kib(server.process.pid) / 1024
            server.process.kill()
            return found


async def long_tables() -> None:
    with tempfile.TemporaryDirectory() as short, tempfile.TemporaryDirectory() as long:
        tables = {events: (data, await _table_with(events, data)) for events, data in ((1_000, short), (100_000, long))}
        runs = [{events: await _come_back(*table) for events, table in tables.items()} for _ in range(RUNS)]
    for events in tables:
        start, resume, memory = (median(column) for column in zip(*(run[events] for run in runs), strict=True))
        print(f"{events:,} events: starts in {start:.0f} ms, resumes in {resume:.1f} ms, holds {memory:.1f} MiB")


async def abandoned_tables(meanwhile: Callable[[], None] = lambda: None) -> str:
    """With the default `idle_s`, so a whole wave of tables is in memory at once.

    `meanwhile` is called while the first wave waits to be evicted.
    """

    async def walk_away(url: str) -> None:
        for _ in range(TABLES // 20):
            async with cutcard_client.connect(url, cuts=False) as client:
                await (await client.create("ada")).deal(5)

    async def wave(url: str) -> None:
        began = time.monotonic()
        await asyncio.gather(*(walk_away(url) for _ in range(20)))
        if time.monotonic() - began > idle_s:
            raise BenchmarkError("the first tables were evicted before the last were made; use an idle machine")

    idle_s = Limits().idle_s
    with dealer() as server:
        kib = {"at first": rss_kib(server.process.pid)}
        await wave(server.url)
        kib[f"with {TABLES:,} abandoned tables"] = rss_kib(server.process.pid)
        evicted_at = time.monotonic() + idle_s + EVICTING_S
        meanwhile()
        await asyncio.sleep(evicted_at - time.monotonic())
        kib["after their eviction"] = rss_kib(server.process.pid)
        await wave(server.url)
        kib[f"with {TABLES:,} more"] = rss_kib(server.process.pid)
    return "MiB " + "; ".join(f"{when}: {size / 1024:.1f}" for when, size in kib.items())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recovery", description=__doc__)
    parser.add_argument("--only", choices=["long", "abandoned"])
    only = parser.parse_args().only
    with exit_on_failure():
        if only != "abandoned":
            process.run(long_tables())
        if only != "long":
            print(process.run(abandoned_tables()))
    print(machine())


if __name__ == "__main__":
    main()
