"""The `BotCopy` of a served match, which runs in another process or on another machine."""

from itertools import count
from typing import Protocol

from cutcard.errors import IllegalAction
from cutcard.hand_result import HandResult
from cutcard.turns import checked
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.bots.faults import shortened
from cutcard_tools.bots.messages import Reply, StartMessage, TurnMessage, encode


class Link(Protocol):
    """The way to one copy of a bot. A failure of the bot is a reply with a `fault`, never an exception."""

    async def start(self, message: bytes) -> Reply: ...
    async def request(self, message: bytes, seconds: float) -> Reply: ...
    async def stop(self, *, at_once: bool = False) -> None: ...


class SeatedBot:
    def __init__(self, plan: MatchPlan, rotation: int, seat: int, link: Link) -> None:
        self.link, self.running, self._plan = link, False, plan
        self._seeds = (plan.seed_for(rotation, seat, start) for start in count(1))

    async def start(self) -> Reply:
        reply = await self.link.start(encode(StartMessage(self._plan.game, next(self._seeds))))
        self.running = not reply.fault
        if reply.fault:
            await self.link.stop(at_once=True)
        return reply

    async def request(self, message: TurnMessage | HandResult) -> Reply:
        reply = await self.link.request(encode(message), self._plan.timeout)
        if reply.stalled:
            self.running = False
            await self.link.stop(at_once=True)
        if isinstance(message, TurnMessage):
            try:
                reply.action = None if reply.fault else checked(reply.action or "", message.legal)
            except IllegalAction as error:  # Only a bot on another machine can get such an answer this far.
                reply.action, reply.fault = None, f"illegal answer: {shortened(str(error))}"
        return reply
