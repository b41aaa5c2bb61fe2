"""A bot in one seat of one rotation: its process, started again after it hangs or exits."""

import msgspec

from cutcard.turns import Action
from cutcard.view import View
from cutcard_tools.bots import BadBot
from cutcard_tools.match.bot_process import LOAD_S, BotProcess, PlaySeat, ProcessEnded
from cutcard_tools.match.forfeit_limit import BENCHED, ForfeitLimit, too_slow
from cutcard_tools.match.plan import MatchPlan


class SeatedBot:
    def __init__(self, plan: MatchPlan, rotation: int, seat: int, limits: list[ForfeitLimit]) -> None:
        self.bot = plan.lineup(rotation)[seat]
        self._plan, self._rotation, self._seat, self._limit = plan, rotation, seat, limits[self.bot]
        self._bot_process: BotProcess | None = None
        self._starts = 0

    async def start(self) -> BotProcess:
        """Raises `BadBot`."""
        plan, spec = self._plan, self._plan.specs[self.bot]
        self._starts += 1
        seed = plan.seed_for(self._rotation, self._seat, self._starts)
        self._bot_process = await BotProcess.start(PlaySeat(spec, plan.game, self._seat, seed))
        try:
            fault = (await self._bot_process.reply(LOAD_S)).fault
        except TimeoutError:
            fault = f"cannot load {spec}: it took more than {LOAD_S} s"
        except ProcessEnded as error:
            fault = f"cannot load {spec}: its process {error}"
        if fault:
            raise BadBot(fault)
        return self._bot_process

    async def stop(self, *, at_once: bool = False) -> None:
        if bot_process := self._bot_process:
            self._bot_process = None
            await (bot_process.stop(0) if at_once else bot_process.stop())

    async def answer(self, view: View) -> Action | str:
        """Return the bot's action if it is legal, or else a description of what went wrong."""
        if self._limit.benched:
            return BENCHED
        try:
            bot_process = self._bot_process or await self.start()
            bot_process.send(msgspec.msgpack.encode(view))
            reply = await bot_process.reply(self._plan.timeout)
        except TimeoutError:
            fault = too_slow(self._plan.timeout)
        except ProcessEnded as error:
            fault = f"its process {error}"
        except BadBot as error:
            fault = str(error)
        else:
            self._limit.count(stalled=False)
            return reply.action or reply.fault or ""
        self._limit.count(stalled=True)
        await self.stop(at_once=True)
        return fault
