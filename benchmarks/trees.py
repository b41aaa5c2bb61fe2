"""Runs a module of this tree or of another commit, and measures it."""

import io
import os
import resource
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import BenchmarkError

ROOT = Path(__file__).parents[1]
PACKAGES = ("core", "server", "client", "tools")


class Cost(NamedTuple):
    seconds: float
    cpu_s: float
    """Of all the processes together."""
    printed: str


def run(tree: Path, arguments: list[str], scratch: Path) -> Cost:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env["PYTHONPATH"] = os.pathsep.join(str(tree / package) for package in PACKAGES)
    env["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=tree, env=env, capture_output=True, text=True)
    seconds, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or "forfeited" in done.stdout:
        raise BenchmarkError(f"{arguments[0]} failed in {tree}: {(done.stderr or done.stdout).strip()[-300:]}")
    return Cost(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout)


def trees(commit: str | None, scratch: Path) -> dict[str, Path]:
    if not commit:
        return {"this tree": ROOT}
    archive = subprocess.run(
        ["git", "archive", "--format=zip", commit, "benchmarks", *PACKAGES], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        raise BenchmarkError(f"git cannot read {commit}: {archive.stderr.decode(errors='replace').strip()}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(scratch / "commit")
    return {"this tree": ROOT, commit: scratch / "commit"}
