"""Hold'em hands a second for two bots at a real dealer, optionally beside another commit in the same run.

Each side runs its own client, command and dealer. A short run's time is taken from a long one's, which leaves out the
time to start.
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.measure import BenchmarkError, exit_on_failure, machine
from cutcard_tools.output.messages import fail

ROOT = Path(__file__).parents[1]
PACKAGES = ("core", "server", "client", "tools")
FEW_HANDS = 20
BOT = "def bot(turn):\n    return turn.rng.choice(turn.legal).at_random(turn.rng)\n"

Command = Callable[[int, Path], list[str]]
WORKLOADS: dict[str, Command] = {
    "reference client": lambda hands, bot: ["benchmarks.served_hands", "--tables", "1", "--hands", str(hands)],
    "cutcard match": lambda hands, bot: [
        *("cutcard_tools", "match", "holdem", str(bot), str(bot), "--seed", "1", "--hands", str(hands))
    ],
}


class Cost(NamedTuple):
    seconds: float
    cpu_s: float
    """Of all the processes together."""


def _run(tree: Path, arguments: list[str], scratch: Path) -> Cost:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env["PYTHONPATH"] = os.pathsep.join(str(tree / package) for package in PACKAGES)
    env["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=tree, env=env, capture_output=True, text=True)
    seconds, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or "forfeited" in done.stdout:
        raise BenchmarkError(f"{arguments[0]} failed in {tree}: {(done.stderr or done.stdout).strip()[-300:]}")
    return Cost(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def _extract(commit: str, folder: Path) -> Path:
    archive = subprocess.run(
        ["git", "archive", "--format=zip", commit, "benchmarks", *PACKAGES], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        raise BenchmarkError(f"git cannot read {commit}: {archive.stderr.decode(errors='replace').strip()}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


def compare(commit: str | None, hands: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        trees = {"this tree": ROOT} | ({commit: _extract(commit, scratch / "commit")} if commit else {})
        (bot := scratch / "bot.py").write_text(BOT)
        for workload, command in WORKLOADS.items():
            costs: dict[str, list[tuple[Cost, Cost]]] = {name: [] for name in trees}
            for tree in trees.values():  # This compiles the modules.
                _run(tree, command(FEW_HANDS, bot), scratch)
            for _ in range(rounds):
                for name, tree in trees.items():
                    short, long = (_run(tree, command(count, bot), scratch) for count in (FEW_HANDS, FEW_HANDS + hands))
                    costs[name].append((short, long))
            print(workload)
            rates = []
            for name, runs in costs.items():
                rates.append(hands / median(long.seconds - short.seconds for short, long in runs))
                cpu_ms = 1000 * median(long.cpu_s - short.cpu_s for short, long in runs) / hands
                start_s = median(short.seconds for short, _ in runs)
                print(
                    f"  {name:9} {rates[-1]:5,.0f} hands a second, {cpu_ms:.2f} ms of CPU a hand,",
                    f"{start_s:.1f} s to start",
                )
            if commit:
                print(f"  {rates[0] / rates[1]:.2f} times {commit}", flush=True)
    print(machine())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.one_table", description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="also run this commit")
    parser.add_argument("--hands", type=int, default=1000, help="hands in each run (%(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="runs, of which the median counts (%(default)s)")
    plan = parser.parse_args()
    if not (100 <= plan.hands <= 50_000 and 1 <= plan.rounds <= 100):
        fail("--hands takes 100 to 50,000, and --rounds 1 to 100", 2)
    with exit_on_failure():
        compare(plan.against, plan.hands, plan.rounds)


if __name__ == "__main__":
    main()
