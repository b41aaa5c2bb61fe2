"""One process with many tables, many watchers, a restart under load, and a long run."""

import argparse
import tempfile
import time
from collections.abc import Callable
from statistics import mean, median
from typing import Any

from benchmarks.loading import dealer, load, result_of, start_load
from benchmarks.measure import BenchmarkError, exit_on_failure, machine

RUNS = 3


def _interleaved(loads: list[str], figure: Callable[[dict[str, Any]], float]) -> list[float]:
    """The median of a figure for each load."""
    runs = [[figure(load(flags)) for flags in loads] for _ in range(RUNS)]
    return [median(column) for column in zip(*runs, strict=True)]


def _cpu(result: dict[str, Any]) -> float:
    return float(result["server"]["cpu_us_per_command"])


def latency() -> str:
    loads = [f"--tables {tables} --rate {tables} --seconds 12" for tables in (100, 2500)]
    few, many = _interleaved(loads, lambda result: result["latency_ms"]["p99"])
    return f"p99, each table acting once a second: {few:.1f} ms at 100, {many:.1f} ms at 2,500: {many / few:.1f} times"


def cpu() -> str:
    few, many = _interleaved([f"--tables {tables} --seconds 6" for tables in (100, 1000)], _cpu)
    return f"CPU a command, flat out: {few:.0f} µs at 100 tables, {many:.0f} µs at 1,000: {many / few:.2f} times"


def watchers() -> str:
    none, some, many = _interleaved([f"--tables 4 --watchers {count} --seconds 3" for count in (0, 50, 200)], _cpu)
    each = (some - none) / 50, (many - none) / 200
    return f"CPU a command for each watcher: {each[0]:.1f} µs with 50, {each[1]:.1f} µs with 200"


def restart() -> str:
    """`cutcard load` fails if a connection stays away, or anything acknowledged is lost."""
    with tempfile.TemporaryDirectory() as data, dealer(data) as first:
        loading = start_load(first.url, "--tables 2500 --rate 2500 --seconds 30")
        time.sleep(20)
        first.process.kill()
        first.process.wait()
        with dealer(data, port=first.port):
            away = result_of(loading)["interruptions"]
    if away["broken"] < 10_000:
        raise BenchmarkError("the dealer was killed before everyone was seated")
    times = away["away_ms"]["p50"] / 1000, away["away_ms"]["max"] / 1000
    return f"after SIGKILL, all 10,000 connections were back: half in {times[0]:.1f} s, the last in {times[1]:.1f} s"


def soak(minutes: float) -> str:
    result = load(f"--tables 500 --scenario churn --rate 1000 --drop-every 10 --seconds {minutes * 60}")
    sizes = [
        each["server_memory_bytes"] / 2**20
        for each in result["series"]
        if each["measured"] and each["server_memory_bytes"]
    ]
    tenths = [mean(sizes[len(sizes) * tenth // 10 : len(sizes) * (tenth + 1) // 10]) for tenth in range(10)]
    counts = f"{result['commands']:,} commands and {result['interruptions']['dropped']:,} drops"
    return f"MiB in each tenth of {minutes:g} minutes, with {counts}: {' '.join(f'{size:.1f}' for size in tenths)}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of the soak (10)")
    parser.add_argument("parts", nargs="*", help="any of: latency cpu watchers restart soak")
    given = parser.parse_args()
    parts = {part.__name__: part for part in (latency, cpu, watchers, restart)} | {"soak": lambda: soak(given.minutes)}
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with exit_on_failure():
        for name in given.parts or parts:
            print(parts[name](), flush=True)
    print(machine())


if __name__ == "__main__":
    main()
