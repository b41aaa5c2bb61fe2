"""How long a quiet table waits beside hundreds of tables of bots that never pause, all from its own address.

The dealer has its default limits. The bots are the house's, or remote ones that `cutcard load` plays. The wait is
measured from before the first of their tables is made, as in `benchmarks.neighbours`.
"""

import argparse
import asyncio
from statistics import median, quantiles

from benchmarks import neighbours
from benchmarks.loading import dealer, result_of, start_load
from benchmarks.measure import BenchmarkError, exit_on_failure, machine, pinned, two_cores
from cutcard_tools import process
from cutcard_tools.load.neighbour.messages import NeighbourPlan


def beside_house_bots(tables: int, seconds: float) -> tuple[list[float], list[float]]:
    plan = NeighbourPlan(url="", kind="bots", spread=True, seconds=seconds, set_up_s=30, spare_connections=1)
    figures = neighbours.measure(plan, flags=(f"--limit=connections_per_address={tables + 1}",))
    if figures.troubles:
        raise BenchmarkError("; ".join(figures.troubles))
    return figures.wall_ms, figures.cpu_ms


async def beside_remote_bots(tables: int, seconds: float) -> tuple[list[float], list[float]]:
    flags = f"--game holdem --seats 2 --think 0 --option pause_s=0 --tables {tables} --seconds {seconds}"
    with dealer(lift_limits=False) as server:
        quiet = neighbours.QuietTable(NeighbourPlan(url=server.url, seconds=seconds, set_up_s=0), [server.process.pid])
        await quiet.client.take_place({"type": "create", "name": "quiet"})
        playing, bots = asyncio.create_task(quiet.play()), start_load(server.url, flags)
        try:
            with pinned(two_cores()[0]):
                await asyncio.to_thread(result_of, bots)
        finally:
            quiet.playing = False
            await playing
            quiet.client.drop()
    return quiet.wall_ms, quiet.cpu_ms


def row(name: str, wall_ms: list[float], cpu_ms: list[float]) -> str:
    p99 = quantiles(cpu_ms, n=100, method="inclusive")[-1]
    waits = " | ".join(f"{ms:.0f} ms" for ms in (median(cpu_ms), p99, max(cpu_ms)))
    return f"| {name} | {waits} ({max(wall_ms):.0f} by the clock) |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.classroom", description=__doc__)
    parser.add_argument("--tables", type=int, default=400, help="of bots (%(default)s)")
    parser.add_argument("--seconds", type=float, default=10, help="of their play (%(default)s)")
    given = parser.parse_args()
    if not (1 <= given.tables <= 500 and 1 <= given.seconds <= 600):
        parser.error("--tables takes 1 to 500, and --seconds 1 to 600")
    process.raise_open_file_limit()
    with exit_on_failure():
        print(f"| beside {given.tables} tables of | median wait | p99 | longest wait |\n|---|--:|--:|--:|")
        print(row("house bots", *beside_house_bots(given.tables, given.seconds)), flush=True)
        print(row("two remote bots", *asyncio.run(beside_remote_bots(given.tables, given.seconds))))
    print(machine())


if __name__ == "__main__":
    main()
