"""One copy of a bot in a process of its own: the parent's way to it, and what the process does."""

import random
import sys
from functools import partial

from cutcard_tools.arena.match.ask import LoadedBot
from cutcard_tools.arena.match.forfeit_limit import too_slow
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.bots.messages import LOAD_S, Reply, StartMessage, TurnMessage, decode_message, decode_reply, encode
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import ChildProcess, ProcessEnded


class ProcessLink:
    """A copy of a bot in a process of its own. It prints to `output`, a file and a label, or to standard error."""

    def __init__(self, spec: str, output: tuple[str, str] | None = None) -> None:
        self._spec, self._output = spec, output
        self._child: ChildProcess | None = None

    async def start(self, message: bytes) -> Reply:
        self._child = await ChildProcess.start("its process", partial(_main, self._spec, self._output))
        reply = await self.request(message, LOAD_S)
        return Reply(fault=f"cannot load {self._spec}: {reply.fault}") if reply.stalled else reply

    async def request(self, message: bytes, seconds: float) -> Reply:
        assert self._child
        self._child.send(message)
        try:
            return await self._child.receive(decode_reply, seconds)
        except TimeoutError:
            return Reply(fault=too_slow(seconds), stalled=True)
        except ProcessEnded as error:
            return Reply(fault=str(error), stalled=True)

    async def stop(self, *, at_once: bool = False) -> None:
        if child := self._child:
            self._child = None
            await (child.stop(0) if at_once else child.stop())


def seeded(seed: int) -> tuple[random.Random, int]:
    """A bot's `turn.rng`, and a seed for the `random` module of its process."""
    rng = random.Random(seed)
    return rng, rng.getrandbits(64)


def _main(spec: str, output: tuple[str, str] | None, parent: Parent) -> None:
    messages = map(decode_message, iter(parent.receive, b""))
    if not isinstance(start := next(messages, None), StartMessage):
        return
    if output:
        sys.stdout = sys.stderr = OutputFile(*output)
    rng, modules_seed = seeded(start.seed)
    random.seed(modules_seed)
    parent.send(encode((bot := LoadedBot()).load(spec, start.game)))
    for message in messages:
        if not isinstance(message, StartMessage):
            parent.send(encode(bot.answer(message.turn(rng) if isinstance(message, TurnMessage) else message)))
