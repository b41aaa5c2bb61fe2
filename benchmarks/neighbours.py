"""How long a quiet table waits, and how much the dealer grows, while one address does its worst within the limits.

Each kind of `cutcard load --neighbour` runs against a fresh default dealer: as one copy, and spread over all the
connections of an address. The neighbour's set-up is measured too. The quiet table shares the dealer's core, so the
dealer cannot run on while a reply waits to be timed. The neighbour and PostgreSQL have the other core.
"""

import argparse
import asyncio
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median
from typing import IO, NamedTuple

import trustme
from msgspec.structs import replace

from benchmarks.measure import BenchmarkError, cpu_seconds, exit_on_failure, machine, pinned, rss_kib, two_cores
from cutcard_tools import process
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.load.neighbour.client import NeighbourClient, NeighbourState
from cutcard_tools.load.neighbour.kinds import KINDS
from cutcard_tools.load.neighbour.messages import NeighbourPlan, NeighbourReport
from cutcard_tools.load.neighbour.process import SECOND_ADDRESS, NeighbourProcess
from cutcard_tools.load.plan import MIX
from cutcard_tools.load.summary import counted
from cutcard_tools.output.messages import fail
from tests.support.postgres import Postgres, programs, query

MOST_CPU_MS, MOST_MIB = 100, 100
QUIET_S = 0.02

KILL_MIB = 1024
"""A dealer that has grown by this much is killed, to spare the machine."""

LAST_REPLY_S = 10

HANDSHAKES_S = 20
"""The time that the neighbour gets for a thousand TLS handshakes, besides its usual set-up."""

HEADING = f"""\
{"":<24}{"wall ms":>16}{"CPU ms":>16}{"grew":>7}{"stored":>9}
{"kind":<24}{"p50":>8}{"longest":>8}{"p50":>8}{"longest":>8}{"MiB":>7}{"KB/s":>9}{"conns":>7}  the neighbour got done"""


class Figures(NamedTuple):
    wall_ms: list[float]
    cpu_ms: list[float]
    """With two nodes, the sum of both."""
    grown_mib: float
    """With two nodes, the greater."""
    seconds: float
    neighbour: NeighbourReport
    troubles: list[str]
    stored_bytes: int = 0


def _peak_kib(pid: int) -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


class QuietTable:
    """One seat that sends a chat line about every `QUIET_S`, which takes a commit like any move."""

    def __init__(self, plan: NeighbourPlan, pids: list[int]) -> None:
        self.shared, self._pids = NeighbourState(replace(plan, source=None)), pids
        self.client = NeighbourClient(self.shared)
        self.wall_ms: list[float] = []
        self.cpu_ms: list[float] = []
        self.playing = True

    async def play(self) -> None:
        while self.playing:
            began, cpu = time.perf_counter(), sum(map(cpu_seconds, self._pids))
            try:
                await self.client.ask({"type": "say", "text": "hello"})
            finally:  # A command that is never answered counts with the time that it had waited.
                self.cpu_ms.append((sum(map(cpu_seconds, self._pids)) - cpu) * 1000)
                self.wall_ms.append((time.perf_counter() - began) * 1000)
            await asyncio.sleep(QUIET_S)


async def _beside(plan: NeighbourPlan, nodes: list[LocalServer], core: int) -> Figures:
    pids = [node.process.pid for node in nodes]
    troubles: list[str] = []
    quiet = QuietTable(plan, pids)
    await quiet.client.take_place({"type": "create", "name": "quiet"})
    before, began, grown = [rss_kib(pid) for pid in pids], time.perf_counter(), 0.0
    playing = asyncio.create_task(quiet.play())

    async def watch(going_on: Callable[[], bool]) -> None:
        nonlocal grown
        while going_on() and not troubles:
            await asyncio.sleep(0.05)
            peaks = [_peak_kib(pid) for pid in pids]
            grown = max(grown, *((peak - was) / 1024 for peak, was in zip(peaks, before, strict=True)))
            if not all(peaks):
                troubles.append("the dealer exited")
            elif grown > KILL_MIB:
                troubles.append(f"the dealer was killed past {KILL_MIB} MiB")
                for node in nodes:
                    node.process.kill()

    async with AsyncExitStack() as stack:
        with pinned(core):
            neighbour = await stack.enter_async_context(NeighbourProcess(plan))
        await watch(lambda: neighbour.setting_up)
        end = time.perf_counter() + plan.seconds
        await watch(lambda: time.perf_counter() < end)
        report = await neighbour.stop()
    end = time.perf_counter() + 0.2  # All its connections have just ended at once, which is work too.
    await watch(lambda: time.perf_counter() < end)
    quiet.playing = False
    await watch(lambda: not playing.done() and time.perf_counter() < end + LAST_REPLY_S)
    if not (playing.done() or troubles):
        troubles.append("the quiet table got no answer")
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)
    quiet.client.drop()
    if quiet.shared.dropped:
        troubles.append("the quiet table was disconnected")
    if quiet.shared.errors:
        troubles.append(f"the quiet table got {', '.join(quiet.shared.errors)}")
    return Figures(quiet.wall_ms, quiet.cpu_ms, grown, time.perf_counter() - began, report, troubles)


@contextmanager
def _store(postgres: Postgres | None) -> Iterator[tuple[list[str], Callable[[], int]]]:
    """The flags for a new store, and a function that gives its size."""
    if postgres:
        url, size = postgres.database(), "SELECT pg_database_size(current_database())"
        yield ["--database", url], lambda: int(asyncio.run(query(url, size))[0][0])
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield ["--data", folder], lambda: sum(file.stat().st_size for file in Path(folder).iterdir())


@contextmanager
def _tls_flags() -> Iterator[tuple[str, ...]]:
    """The flags for a certificate that this process and its children trust."""
    with tempfile.TemporaryDirectory() as folder:
        authority, trusted, certificate = trustme.CA(), Path(folder, "authority.pem"), Path(folder, "dealer.pem")
        authority.cert_pem.write_to_path(str(trusted))
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(str(certificate))
        os.environ["SSL_CERT_FILE"] = str(trusted)
        yield "--cert", str(certificate)


@contextmanager
def _errors_only() -> Iterator[IO[str]]:
    """Yield a file for the dealer's log, and later print it without the warnings about dropped connections."""
    with tempfile.TemporaryFile("a+") as log:
        try:
            yield log
        finally:
            log.seek(0)
            sys.stderr.writelines(line for line in log if " WARNING " not in line)


def measure(plan: NeighbourPlan, postgres: Postgres | None = None, flags: tuple[str, ...] = ()) -> Figures:
    """With PostgreSQL there are two nodes: one owns every table, and both parties connect to the other."""
    first, second = two_cores()
    with _store(postgres) as (store, stored), pinned(first):
        with ExitStack() as stack:
            log = stack.enter_context(_errors_only())
            nodes = [stack.enter_context(LocalServer(*store, *flags, stderr=log)) for _ in range(2 if postgres else 1)]
            plan = replace(plan, url=nodes[-1].url, create_url=nodes[0].url if postgres else None)
            before = stored()
            figures = asyncio.run(_beside(plan, nodes, second))
        return figures._replace(stored_bytes=max(0, stored() - before))  # Stopping has emptied SQLite's log.


def failures(figures: Figures) -> Iterator[str]:
    yield from figures.troubles
    if not figures.neighbour.done:
        yield "the neighbour got nothing done"
    if max(figures.cpu_ms) > MOST_CPU_MS:
        yield f"past {MOST_CPU_MS} ms of CPU"
    if figures.grown_mib > MOST_MIB:
        yield f"past {MOST_MIB} MiB"


def row(name: str, figures: Figures) -> str:
    waits = "".join(f"{median(times):8.1f}{max(times):8.1f}" for times in (figures.wall_ms, figures.cpu_ms))
    report, stored = figures.neighbour, figures.stored_bytes / figures.seconds / 1000
    notes = [counted(report.done)]
    if report.errors:
        notes.append(f"refused: {counted(report.errors)}")
    if report.dropped:
        notes.append(f"dropped: {report.dropped:,}")
    notes += [f"FAILED: {failure}" for failure in failures(figures)]
    return f"{name:<24}{waits}{figures.grown_mib:7.0f}{stored:9,.0f}{report.connections:7,}  {'; '.join(notes)}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.neighbours", description=__doc__)
    names = [*KINDS, MIX]
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"by default all: {', '.join(names)}")
    parser.add_argument("--seconds", type=float, default=5, help="of work, after about as long at most to set up (5)")
    parser.add_argument("--only", choices=["one", "spread"], help="run only the one copy, or only the spread")
    parser.add_argument("--same-address", action="store_true", help="the neighbour has the quiet table's address")
    parser.add_argument("--cluster", action="store_true", help="two nodes on PostgreSQL, with both parties relayed")
    parser.add_argument("--tls", action="store_true", help="the dealer does TLS itself")
    parser.add_argument("--limit", action="append", default=[], metavar="NAME=VALUE", help="for a smaller trial")
    given = parser.parse_args()
    if unknown := [kind for kind in given.kinds if kind not in names]:
        parser.error(f"there is no kind {unknown[0]}; the kinds are {', '.join(names)}")
    if not 0.1 <= given.seconds <= 600:
        parser.error("--seconds takes 0.1 to 600")
    process.raise_open_file_limit()
    flags = tuple(f"--limit={limit}" for limit in given.limit)
    set_up_s = given.seconds + (HANDSHAKES_S if given.tls else 0)
    plan = NeighbourPlan(url="", seconds=given.seconds, set_up_s=set_up_s, source=SECOND_ADDRESS)
    if given.same_address:
        plan = replace(plan, source=None, spare_connections=1)
    failed = []
    with exit_on_failure(), ExitStack() as stack:
        postgres = None
        if given.tls:
            flags += stack.enter_context(_tls_flags())
        if given.cluster:
            if not programs():
                raise BenchmarkError("--cluster starts a PostgreSQL of its own, and none is installed")
            with pinned(two_cores()[1]):
                postgres = stack.enter_context(closing(Postgres(durable=True)))
        print(HEADING, flush=True)
        for kind in given.kinds or names:
            for spread in [given.only == "spread"] if given.only else [False, True]:
                name = f"{kind}, spread" if spread else kind
                figures = measure(replace(plan, kind=kind, spread=spread), postgres, flags)
                print(row(name, figures), flush=True)
                if any(failures(figures)):
                    failed.append(name)
    print(machine())
    if failed:
        fail(f"failed: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
