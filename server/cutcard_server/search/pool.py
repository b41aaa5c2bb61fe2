"""The processes in which strong bots think. Each is started when it is first needed, and is given only a `Turn`."""

import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import Any

from cutcard.turns import Action, Turn
from cutcard_server.search.bot import SECONDS

Thought = Future[Action | str | None]
"""The action; or why there is none; or None if the process hung or ended."""

LATE = "no process was free in time"
SPARE_S = 0.1

_COMMAND = [sys.executable, "-P", "-m", "cutcard_server.search.worker"]


class Pool:
    def __init__(self, processes: int) -> None:
        self._threads = ThreadPoolExecutor(processes, "strong bot")
        self._idle: LifoQueue[subprocess.Popen[bytes]] = LifoQueue()
        self._started: set[subprocess.Popen[bytes]] = set()

    def think(self, turn: Turn[Any], within_s: float, *, bundled: bool) -> Thought:
        return self._threads.submit(self._ask, turn, bundled, time.monotonic() + within_s)

    def _process(self) -> subprocess.Popen[bytes]:
        with suppress(Empty):
            while (process := self._idle.get_nowait()).poll() is not None:
                self._end(process)
            return process
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self._started.add(process)
        return process

    def _ask(self, turn: Turn[Any], bundled: bool, due: float) -> Action | str | None:
        """A turn that has waited gets the time that it has left."""
        if (seconds := min(SECONDS, due - time.monotonic() - SPARE_S)) <= 0:
            return LATE
        question, process = pickle.dumps((turn.game, bundled, seconds, turn)), self._process()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(question)
            process.stdin.flush()
            answer: Action | str = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._end(process)
            return None
        self._idle.put(process)
        return answer

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        self._started.discard(process)
        process.kill()
        process.communicate()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._started.copy():
            process.kill()
        self._threads.shutdown()
        for process in self._started.copy():
            self._end(process)
