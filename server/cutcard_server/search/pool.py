"""The processes in which strong bots think. Each is started when it is first needed, and is given only a `Turn`."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, LifoQueue
from typing import Any

from cutcard.turns import Action, Turn

_COMMAND = [sys.executable, "-P", "-m", "cutcard_server.search.worker"]


class Pool:
    def __init__(self, processes: int) -> None:
        self._threads = ThreadPoolExecutor(processes, "strong bot")
        self._idle: LifoQueue[subprocess.Popen[bytes]] = LifoQueue()
        self._started: set[subprocess.Popen[bytes]] = set()

    def think(self, turn: Turn[Any], *, bundled: bool) -> Future[Action | str | None]:
        """The action; or the name of the exception that the game raised; or None if its process hung or ended."""
        return self._threads.submit(self._ask, pickle.dumps((turn.game, bundled, turn)))

    def _ask(self, question: bytes) -> Action | str | None:
        try:
            process = self._idle.get_nowait()
        except Empty:
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
            self._started.add(process)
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
