"""Measures the CPU, stored bytes and memory of each contender in the speed comparison."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from benchmarks.measure import BenchmarkError, cpu_seconds, pinned, rss_kib, two_cores
from cutcard_tools.child_dealer import READY, serve_command
from cutcard_tools.process import raise_open_file_limit

PEERS = Path(__file__).parent / "peers"
TABLES = 100
SETTLE_S = 2
STOP_S = 10
COLYSEUS_NODE = 22

NEWEST = "-newest"
"""A contender whose name ends in this runs on `Plan.newest_python`, and is left out without one."""

NEWEST_HELP = "also measure cutcard with this python, of an environment in which this clone is installed"

CUTCARD_WARM_UP_S = 2
"""CPython compiles nothing as it runs, so a longer warm-up only makes the benchmark longer."""


@dataclass(frozen=True)
class Workload:
    """The peers are compared with the first of `contenders`."""

    title: str
    unit: str
    seats: int
    contenders: dict[str, str]


WORKLOADS = (
    Workload(
        "Hold'em",
        "an action",
        6,
        {
            "cutcard-holdem": "cutcard, all six seats cutting",
            "cutcard-holdem-newest": "cutcard on the newest Python, all cutting",
            "colyseus-stored-holdem": "Colyseus 0.17, poker-ts, SQLite and cuts",
            "colyseus-holdem": "Colyseus 0.17, poker-ts, storing nothing",
        },
    ),
    Workload(
        "Shuffling and dealing",
        "a command",
        4,
        {
            "cutcard": "cutcard",
            "cutcard-newest": "cutcard on the newest Python",
            "cutcard-cuts": "cutcard, all four seats cutting",
            "boardgame": "boardgame.io 0.50, playerView",
            "colyseus-schema": "Colyseus 0.17, Schema with StateView",
            "colyseus-messages": "Colyseus 0.17, plain messages",
        },
    ),
)
CONTENDERS = {name: label for workload in WORKLOADS for name, label in workload.contenders.items()}
WORKLOAD_OF = {name: workload for workload in WORKLOADS for name in workload.contenders}


@dataclass(frozen=True)
class Plan:
    contenders: Sequence[str] = tuple(CONTENDERS)
    runs: int = 5
    seconds: float = 6
    warm_up: float = 8
    memory_runs: int = 3
    memory_tables: Sequence[int] = (100, 600)
    newest_python: str | None = None

    def python_for(self, contender: str) -> str | None:
        return self.newest_python if contender.endswith(NEWEST) else sys.executable


@dataclass(frozen=True)
class Run:
    """One measured period. A command is a shuffle, a deal or an action; busy is a share of one core.

    `stored_bytes` is the size of the data folder at the end, indexes and snapshots included, for each command played.
    """

    us_per_command: float
    us_counting_cuts: float
    commands_per_s: float
    server_busy: float
    driver_busy: float
    stored_bytes: float


class Child:
    """A process that answers in lines, and ends with its input: after its `with` block, or with this process."""

    def __init__(self, contender: str, *command: str) -> None:
        self.contender = contender
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env={"PATH": os.environ["PATH"], "NODE_ENV": "production"},  # No proxy, debugging or other store.
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self.process:
            try:
                self.process.communicate(timeout=STOP_S)  # A server that stops by itself empties SQLite's log.
            finally:
                self.process.kill()

    def ask(self, order: str) -> dict[str, Any]:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # Its last line says why it ended.
            self.process.stdin.write(f"{order}\n".encode())
        return self.answer()

    def answer(self) -> dict[str, Any]:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(READY.encode()):
                return {"url": line.decode().removeprefix(READY).strip()}
            if line.startswith(b"{"):  # The libraries log here too.
                answer: dict[str, Any] = json.loads(line)
                if "error" in answer:
                    raise BenchmarkError(f"{self.contender} failed: {answer['error']}")
                return answer
        raise BenchmarkError(f"{self.contender} failed: a process ended without an answer")


@contextmanager
def _bench(contender: str, plan: Plan, data: str) -> Iterator[tuple[int, Child]]:
    """Yield a fresh server's pid and its driver, each on its own core. This process shares the driver's."""
    server_core, driver_core = two_cores()
    if contender.startswith("cutcard"):
        serve = [*serve_command(str(plan.python_for(contender))), "--limits", "load", "--data"]
    else:
        serve = ["node", str(PEERS / f"servers/{contender}.js")]
    drive = ["node", str(PEERS / "drivers/drive.js"), contender.removesuffix(NEWEST)]
    with (
        pinned(server_core),
        Child(contender, *serve, data) as server,
        pinned(driver_core),
        Child(contender, *drive, server.answer()["url"]) as driver,
    ):
        yield server.process.pid, driver


def _play(contender: str, plan: Plan, data: str) -> tuple[list[float], int]:
    """The commands, cuts, server's CPU, driver's CPU and time of the measured period; and all the commands played."""
    with _bench(contender, plan, data) as (pid, driver):

        def sample() -> tuple[float, ...]:
            counts = driver.ask("count")
            clocks = cpu_seconds(pid), cpu_seconds(driver.process.pid), time.monotonic()
            return counts["commands"], counts["cuts"], *clocks

        driver.ask(f"seat {TABLES}")
        driver.ask("play")
        time.sleep(min(plan.warm_up, CUTCARD_WARM_UP_S) if contender.startswith("cutcard") else plan.warm_up)
        start = sample()
        time.sleep(plan.seconds)
        end = sample()
        played = driver.ask("stop")["commands"]  # A table that had stalled fails the run here.
    return [after - before for before, after in zip(start, end, strict=True)], played


def measure_cpu(contender: str, plan: Plan) -> Run:
    with tempfile.TemporaryDirectory() as data:
        (commands, cuts, server_s, driver_s, elapsed), played = _play(contender, plan, data)
        stored = sum(file.stat().st_size for file in Path(data).iterdir())
    if not commands or not server_s:
        raise BenchmarkError(f"{contender} did too little in {plan.seconds:g} s to measure; raise --seconds")
    return Run(
        us_per_command=server_s / commands * 1e6,
        us_counting_cuts=server_s / (commands + cuts) * 1e6,
        commands_per_s=commands / elapsed,
        server_busy=server_s / elapsed,
        driver_busy=driver_s / elapsed,
        stored_bytes=stored / played,
    )


def measure_memory(contender: str, plan: Plan) -> float:
    """Measure KiB for each seated connection as a slope, which leaves out the runtime's own memory."""
    (few, many), sizes = plan.memory_tables, []
    with tempfile.TemporaryDirectory() as data, _bench(contender, plan, data) as (pid, driver):
        for tables in (few, many):
            driver.ask(f"seat {tables}")
            time.sleep(SETTLE_S)
            sizes.append(rss_kib(pid))
        driver.ask("count")  # A connection that was lost meanwhile fails the run here.
    return (sizes[1] - sizes[0]) / ((many - few) * WORKLOAD_OF[contender].seats)


def version_of(program: str) -> str:
    return subprocess.check_output([program, "--version"], text=True).split()[-1].removeprefix("v")


def _install() -> None:
    """Install the peers unless they are there at the right versions."""
    if not (shutil.which("node") and shutil.which("npm")):
        raise BenchmarkError("the comparison needs node and npm on the PATH")
    if subprocess.run(["npm", "ls"], cwd=PEERS, capture_output=True).returncode:
        print("installing the peers, which takes minutes if better-sqlite3 has to be compiled", file=sys.stderr)
        command = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
        if subprocess.run(command, cwd=PEERS, stdout=sys.stderr).returncode:
            raise BenchmarkError(f"npm install failed in {PEERS}")
    version = version_of("node")
    if int(version.partition(".")[0]) < COLYSEUS_NODE:
        print(f"Colyseus asks for Node {COLYSEUS_NODE} or later, and may be slower on {version}", file=sys.stderr)


def cpu_runs(plan: Plan) -> dict[str, list[Run]]:
    """Measure every contender. They take turns, so that a slow spell of the machine falls on all of them."""
    two_cores()
    if plan.newest_python and not shutil.which(plan.newest_python):
        raise BenchmarkError(f"there is no program {plan.newest_python}")
    _install()
    raise_open_file_limit()
    runs: dict[str, list[Run]] = {name: [] for name in plan.contenders if plan.python_for(name)}
    for turn in range(1, plan.runs + 1):
        for name in runs:
            runs[name].append(measure_cpu(name, plan))
            print(f"CPU {turn}/{plan.runs} {name}: {runs[name][-1].us_per_command:.0f} µs", file=sys.stderr)
    return runs


def memory_runs(plan: Plan) -> dict[str, list[float]]:
    """Call `cpu_runs` first, which installs the peers. The newest Python is left out, to save time."""
    memory: dict[str, list[float]] = {name: [] for name in plan.contenders if not name.endswith(NEWEST)}
    for turn in range(1, plan.memory_runs + 1):
        for name in memory:
            memory[name].append(measure_memory(name, plan))
            print(f"memory {turn}/{plan.memory_runs} {name}: {memory[name][-1]:.1f} KiB", file=sys.stderr)
    return memory
