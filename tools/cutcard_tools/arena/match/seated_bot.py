"""A bot in one seat of one rotation of a served match. It is started again after it hangs or exits."""

import asyncio
from typing import Protocol

from cutcard.errors import IllegalAction
from cutcard.hand_result import HandResult
from cutcard.turns import Action, checked
from cutcard_tools.arena.match.forfeit_limit import ForfeitLimit
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.bots.faults import BadBot, shortened
from cutcard_tools.bots.messages import Reply, StartMessage, TurnMessage, encode


class Link(Protocol):
    """The way to one copy of a bot. A failure of the bot is a reply with a `fault`, never an exception."""

    async def start(self, message: bytes) -> Reply: ...
    async def request(self, message: bytes, seconds: float) -> Reply: ...
    async def stop(self, *, at_once: bool = False) -> None: ...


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
