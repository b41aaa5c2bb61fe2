"""The link to a bot in a process of its own, and what that process does."""

import os
import random
from functools import partial
from typing import Any

from cutcard.hand_result import HandResult
from cutcard.turns import Turn
from cutcard_tools.arena.match.ask import LoadedBot, seeded
from cutcard_tools.arena.match.benching import too_slow
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.arena.match.plan import Launch
from cutcard_tools.arena.processes.launcher import Launcher
from cutcard_tools.bots.messages import (
    LOAD_S,
    Reply,
    StartMessage,
    TurnMessage,
    decode_message,
    decode_reply,
    encode,
    encode_request,
    vetted,
)
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import ChildProcess, ProcessEnded

REPLY_BYTES = 4 * 2**20


class ProcessLink:
    """The bot prints to `output`, or else to standard error. In a sandbox, it runs only while it is asked."""

    def __init__(self, launcher: Launcher, launch: Launch, output: OutputFile | None = None) -> None:
        self._launcher, self._launch, self._output = launcher, launch, output
        self._child: ChildProcess | None = None

    async def start(self, message: StartMessage) -> Reply:
        launch, output = self._launch, self._output
        main = partial(_main, launch.spec, launch.folder)
        self._child = await self._launcher.start(
            "its process", main, output.buffer.write if output else None, sandbox=launch.sandbox
        )
        self._child.most_bytes = REPLY_BYTES
        return vetted(await self.exchange(encode(message), LOAD_S), message).to_a_start(launch.spec)

    async def request(self, message: Turn[Any] | HandResult, seconds: float) -> Reply:
        return vetted(await self.exchange(encode_request(message), seconds), message)

    async def exchange(self, message: bytes, seconds: float) -> Reply:
        child = self._child
        assert child
        child.send(message)
        child.pause(False)
        try:
            reply = await child.receive(decode_reply, seconds)
        except TimeoutError:
            return Reply(fault=too_slow(seconds), stalled=True)
        except ProcessEnded as error:
            return Reply(fault=str(error), stalled=True)
        child.pause(self._launch.sandbox is not None)
        return reply

    async def stop(self, *, at_once: bool = False) -> None:
        if child := self._child:
            self._child = None
            await (child.stop(0) if at_once else child.stop())


def _main(spec: str, folder: str | None, parent: Parent) -> None:
    messages = map(decode_message, iter(parent.receive, b""))
    if not isinstance(start := next(messages, None), StartMessage):
        return
    try:
        os.chdir(folder or os.curdir)
    except OSError as error:
        parent.send(encode(Reply(fault=f"cannot enter its folder: {error.strerror}; let every user read it")))
        return
    random.seed(seeded(start.seed)[1])
    parent.send(encode((bot := LoadedBot()).load(spec, start)))
    for message in messages:
        if not isinstance(message, StartMessage):
            parent.send(encode(bot.answer(message.turn(bot.rng) if isinstance(message, TurnMessage) else message)))
