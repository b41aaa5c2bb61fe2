"""A match that is interrupted or killed leaves no process behind."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.support.matches import BOTH_WAYS

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="signals")]

PARENT = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
with open("pids", "a") as file:
    print(os.getpid(), child.pid, file=file)
turns = 0

def bot(turn):
    global turns
    turns += 1
    if turns > 8:
        open("hanging", "w").close()
        time.sleep(120)
    time.sleep(0.03)
    return turn.default
"""

PROGRAM = """
import json, os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
with open("pids", "a") as file:
    print(os.getpid(), child.pid, file=file)
for line in sys.stdin:
    if json.loads(line)["type"] == "turn":
        open("hanging", "w").close()
        time.sleep(120)
    print("{}", flush=True)
"""

SLOW_TO_LOAD = PARENT + "open('hanging', 'w').close(); time.sleep(120)"


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def parents():
    """Of each living process."""
    lines = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True).stdout.splitlines()
    return {int(pid): int(parent) for pid, parent, state in map(str.split, lines) if not state.startswith("Z")}


def descendants(pid, parent_of):
    children = {child for child, parent in parent_of.items() if parent == pid}
    return children.union(*(descendants(child, parent_of) for child in children))


@contextmanager
def signalled(folder, number, *arguments):
    """A match that got the signal while its bot hung. At the end, all that it had started must be gone."""
    command = [sys.executable, "-m", "cutcard_tools", "match", *arguments, "--json", "--timeout", "120"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            wait_for((folder / "hanging").exists)
        finally:
            told = set(map(int, (folder / "pids").read_text().split()))  # First, as more copies may be starting.
            started = descendants(process.pid, parents())
            os.killpg(process.pid, getattr(signal, number))
        try:
            assert started >= told
            yield process
            wait_for(lambda: not started & parents().keys())
        finally:
            process.kill()
            for pid in started & parents().keys():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


@BOTH_WAYS
def test_ctrl_c_reports_the_hands_so_far_and_leaves_no_process(tmp_path, way):
    (tmp_path / "parent.py").write_text(PARENT)
    with signalled(tmp_path, "SIGINT", "blackjack", "parent.py", *way) as process:
        result = json.loads(process.communicate(timeout=30)[0])
    assert (process.returncode, result["complete"]) == (130, False)
    assert 2 <= result["hands"] <= 8


@pytest.mark.parametrize(
    ("number", "source", "bot", "way"),
    [
        pytest.param("SIGKILL", PARENT, "parent.py", [], id="killed"),
        pytest.param("SIGKILL", PARENT, "parent.py", ["--local"], id="killed when local"),
        pytest.param("SIGKILL", PROGRAM, f'"{sys.executable}" parent.py', [], id="killed with a program"),
        pytest.param("SIGKILL", SLOW_TO_LOAD, "parent.py", [], id="killed while loading"),
        pytest.param("SIGINT", SLOW_TO_LOAD, "parent.py", [], id="interrupted while loading"),
    ],
)
def test_no_process_outlives_the_command(tmp_path, number, source, bot, way):
    (tmp_path / "parent.py").write_text(source)
    with signalled(tmp_path, number, "holdem", bot, "house", *way) as process:
        assert process.wait(30) == {"SIGINT": 130, "SIGKILL": -9}[number]
