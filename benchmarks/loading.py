"""A default dealer on one core and `cutcard load` on the other."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.measure import BenchmarkError, pinned, two_cores
from cutcard_tools.child_dealer import METRICS_KEY, LocalServer


@contextmanager
def dealer(data: str | None = None, *flags: str, port: int = 0, lift_limits: bool = True) -> Iterator[LocalServer]:
    """On SQLite, by default in a new folder."""
    limits = ["--limits", "load"] if lift_limits else []
    with tempfile.TemporaryDirectory() as scratch:
        with pinned(two_cores()[0]):
            server = LocalServer("--data", data or scratch, *limits, *flags, port=port)
        with server:
            yield server


def start_load(url: str, flags: str) -> subprocess.Popen[bytes]:
    with pinned(two_cores()[1]):
        command = [sys.executable, "-m", "cutcard_tools", "load", url, "--json", "--timeout", "60", *flags.split()]
        return subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"CUTCARD_METRICS_KEY": METRICS_KEY})


def result_of(load: subprocess.Popen[bytes]) -> dict[str, Any]:
    """The figures of a run in which nothing went wrong."""
    printed, _ = load.communicate()
    result: dict[str, Any] = json.loads(printed or "{}")
    if load.returncode or result["errors"]:
        raise BenchmarkError(f"cutcard load failed: {result.get('failures')} {result.get('errors')}")
    return result


def load(flags: str) -> dict[str, Any]:
    """One run against a fresh dealer."""
    with dealer() as server:
        return result_of(start_load(server.url, flags))
