"""A bot in one seat of one rotation of a served match. It is started again after it hangs or exits."""

import asyncio
from typing import Protocol

from cutcard.errors import IllegalAction
from cutcard.hand_result import HandResult
from cutcard.turns import Action, checked
from cutcard_tools.arena.match.child_process import ChildProcess, ProcessEnded
from cutcard_tools.arena.match.forfeit_limit import ForfeitLimit, too_slow
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.bots.faults import BadBot, shortened
from cutcard_tools.bots.messages import LOAD_S, Reply, StartMessage, TurnMessage, decode_reply, encode


class Link(Protocol):
    """The way to one copy of a bot. A failure of the bot is a reply with a `fault`, never an exception."""

    async def start(self, message: bytes) -> Reply: ...
    async def request(self, message: bytes, seconds: float) -> Reply: ...
    async def stop(self, *, at_once: bool = False) -> None: ...


class ProcessLink:
    """A copy of a bot in a process of its own. It prints to `output`, a file and a label, or to standard error."""

    def __init__(self, spec: str, output: tuple[str, str] | None = None) -> None:
        self._spec, self._output = spec, output
        self._child: ChildProcess | None = None

    async def start(self, message: bytes) -> Reply:
        self._child = await ChildProcess.start("bot_main", self._spec, *(self._output or ()))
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
            return Reply(fault=f"its process {error}", stalled=True)

    async def stop(self, *, at_once: bool = False) -> None:
        if child := self._child:
            self._child = None
            await (child.stop(0) if at_once else child.stop())


class SeatedBot:
    def __init__(
        self, plan: MatchPlan, rotation: int, seat: int, link: Link, limit: ForfeitLimit, thinking: asyncio.Lock
    ) -> None:
        """`thinking` is shared by the whole match, so that no bot's time is spent waiting for another's CPU."""
        self.bot = plan.lineup(rotation)[seat]
        self.has_hand_over = False
        self.link, self.limit = link, limit
        self._plan, self._rotation, self._seat, self._thinking = plan, rotation, seat, thinking
        self._starts, self._running = 0, False

    async def start(self) -> None:
        """Raises `BadBot`."""
        self._starts += 1
        seed = self._plan.seed_for(self._rotation, self._seat, self._starts)
        reply = await self.link.start(encode(StartMessage(self._plan.game, seed)))
        if reply.fault:
            await self.link.stop(at_once=True)
            raise BadBot(reply.fault)
        self._running, self.has_hand_over = True, reply.has_hand_over

    async def answer(self, turn: TurnMessage) -> Action | str:
        """Return the bot's action if it is legal, or else a description of what went wrong."""
        if not (reply := await self._request(encode(turn), is_turn=True)):
            return self.limit.benched
        try:
            return reply.fault or checked(reply.action or "", turn.legal)
        except IllegalAction as error:  # Only a bot on another machine can get such an answer this far.
            return f"illegal answer: {shortened(str(error))}"

    async def tell(self, result: HandResult) -> str | None:
        """Return what went wrong, if anything did."""
        reply = await self._request(encode(result), is_turn=False)
        return reply.fault if reply else None

    async def _request(self, message: bytes, *, is_turn: bool) -> Reply | None:
        """None if the bot is benched."""
        async with self._thinking:
            if self.limit.benched:
                return None
            try:
                if not self._running:
                    await self.start()
                reply = await self.link.request(message, self._plan.timeout)
            except BadBot as error:
                reply = Reply(fault=str(error), stalled=True)
            if is_turn or reply.stalled:
                self.limit.count(stalled=reply.stalled)
            if reply.stalled:
                self._running = False
                await self.link.stop(at_once=True)
            return reply
