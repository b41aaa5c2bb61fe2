"""A process that runs bots, as its parent sees it, and the messages between the two."""

import asyncio
import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import Self

import msgspec
from msgspec import Struct

from cutcard.turns import Action
from cutcard_tools.match.plan import MatchPlan
from cutcard_tools.match.updates import Forfeit, PlayedDeal

LOAD_S = 60
"""The time that a bot has to load, which may mean importing a large library."""
MESSAGE_BYTES = 64 * 2**20
EXIT_S = 1
"""The time that a process has to end by itself, which lets a bot's files be flushed."""
LENGTH_BYTES = 4


class PlaySeat(Struct):
    """Asks the process to play one seat with one bot. Each later message is a view in which that seat is to act."""

    spec: str
    game: str
    seat: int
    seed: int


class Simulate(Struct):
    """Asks the process to play a whole match."""

    plan: MatchPlan
    keep_hands: bool


class Reply(Struct, omit_defaults=True):
    action: Action | None = None
    fault: str | None = None
    updates: list[PlayedDeal | Forfeit] = []
    done: bool = False


class ProcessEnded(Exception):
    """The process has ended. The exception's message says how."""


_replies = msgspec.msgpack.Decoder(Reply)


def framed(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES) + body


class BotProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    @classmethod
    async def start(cls, request: PlaySeat | Simulate) -> Self:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-m", "cutcard_tools.match.bot_main"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # So that a set of strings keeps its order from run to run.
            start_new_session=True,  # Keeps Ctrl-C away, and lets `stop` kill whatever a bot has started.
        )
        bot_process = cls(process)
        bot_process.send(pickle.dumps(request))  # Unlike msgpack, this carries a file name that is not UTF-8.
        return bot_process

    def send(self, body: bytes) -> None:
        assert self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(framed(body))

    async def reply(self, seconds: float) -> Reply:
        """Raises `TimeoutError` or `ProcessEnded`."""
        assert self._process.stdout
        try:
            async with asyncio.timeout(seconds):
                length = int.from_bytes(await self._process.stdout.readexactly(LENGTH_BYTES))
                if length <= MESSAGE_BYTES:
                    return _replies.decode(await self._process.stdout.readexactly(length))
        except (asyncio.IncompleteReadError, msgspec.DecodeError):
            pass
        status = await self.stop()
        raise ProcessEnded(f"was killed by signal {-status}" if status < 0 else f"exited with status {status}")

    async def stop(self, seconds: float = EXIT_S) -> int:
        """End the process and all that it started."""
        process = self._process
        assert process.stdin
        process.stdin.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
        return await process.wait()
