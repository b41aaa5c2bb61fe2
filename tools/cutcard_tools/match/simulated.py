"""Plays a match with the rules and every bot in this one process."""

import random
import signal
import sys
from collections.abc import Callable
from time import monotonic
from typing import Any

from cutcard.turns import Action, Bot, Turn
from cutcard_server.games import LocalTable
from cutcard_tools.bots.faults import raised
from cutcard_tools.bots.loading import load_bot
from cutcard_tools.match.ask import ask
from cutcard_tools.match.bot_process import Reply
from cutcard_tools.match.forfeit_limit import BENCHED, ForfeitLimit, too_slow
from cutcard_tools.match.plan import MatchPlan
from cutcard_tools.match.updates import Forfeit, LoggedAction, PlayedDeal, PlayedHand, on_the_table

SEND_EVERY_S = 0.1


def simulate(plan: MatchPlan, keep_hands: bool, send: Callable[[Reply], None]) -> None:
    random.seed(plan.seed_for("random"))
    batcher, timer, limits = _UpdateBatcher(send), _Timer(plan.timeout), [ForfeitLimit() for _ in plan.specs]
    rotations = [_Rotation(plan, number, batcher, timer, limits) for number in plan.rotations]
    try:
        for deal in range(1, plan.deals + 1):
            hands = [hand for rotation in rotations if (hand := rotation.play(deal, keep_hands))]
            batcher.updates.append(PlayedDeal([rotation.winnings() for rotation in rotations], hands))
            batcher.send_if_due()
    except Exception as error:
        send(Reply(updates=batcher.updates, fault=f"the game stopped: its rules raised {raised(error)}"))
    else:
        send(Reply(updates=batcher.updates, done=True))


class _UpdateBatcher:
    """Sends updates in batches. Each batch also shows the parent that this process is alive."""

    def __init__(self, send: Callable[[Reply], None]) -> None:
        self._send, self._due = send, 0.0
        self.updates: list[PlayedDeal | Forfeit] = []

    def send_if_due(self) -> None:
        if (now := monotonic()) >= self._due:
            self._send(Reply(updates=self.updates))
            self.updates, self._due = [], now + SEND_EVERY_S


class _TimeIsUp(SystemExit):
    """Derives from `SystemExit`, so that neither a bot's `except Exception` nor an event loop swallows it."""


class _Timer:
    """Interrupts a bot with an alarm signal, where the system has one."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._running, self._rang = seconds, False, False
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._ring)

    def _ring(self, *_: object) -> None:
        if self._running:
            self._running, self._rang = False, True
            raise _TimeIsUp

    def ask(self, bot: Bot, turn: Turn[Any]) -> Action | str | None:
        """Ask the bot for its action, or return None if its time runs out."""
        if sys.platform == "win32":
            return ask(bot, turn)
        try:
            self._rang = False
            signal.setitimer(signal.ITIMER_REAL, self._seconds)
            self._running = True
            answer = ask(bot, turn)
            self._running = False
        except _TimeIsUp:
            return None
        return None if self._rang else answer


class _Rotation:
    """A table with its own copy of each bot."""

    def __init__(
        self, plan: MatchPlan, number: int, batcher: _UpdateBatcher, timer: _Timer, limits: list[ForfeitLimit]
    ) -> None:
        self._plan, self._number, self._batcher, self._timer, self._limits = plan, number, batcher, timer, limits
        self._table = LocalTable(plan.game, plan.seats, plan.options, seed=plan.seed_for("deals"))
        self._lineup = plan.lineup(number)
        self._rngs = [random.Random(plan.seed_for(number, seat)) for seat in range(plan.seats)]
        self._bots = []
        for bot in self._lineup:
            self._bots.append(load_bot(plan.specs[bot], plan.game))
            batcher.send_if_due()

    def winnings(self) -> list[int]:
        return [self._table.game.winnings.get(seat, 0) for seat in range(self._plan.seats)]

    def play(self, deal: int, keep: bool) -> PlayedHand | None:
        table, moves = self._table, []
        table.begin()
        cards = [self._codes(f"hand:{seat}", seat) for seat in range(self._plan.seats)] if keep else []
        while (seat := table.game.to_act) is not None:
            answer = self._answer(seat)
            fault = answer if isinstance(answer, str) else None
            if fault is not None:
                self._batcher.updates.append(Forfeit(self._lineup[seat], fault))
            action = table.act(answer if fault is None else table.turn().default)
            if keep:
                moves.append(LoggedAction.of(seat, action, fault))
            self._batcher.send_if_due()
        if not keep:
            return None
        return PlayedHand(
            deal=deal,
            rotation=self._number,
            bots=[self._plan.names[bot] for bot in self._lineup],
            button=table.felt.button,
            cards=cards,
            actions=moves,
            piles=on_the_table({name: self._codes(name, None) for name in table.felt.pile_names()}),
            public=table.game.public(table.felt),
            winnings=self.winnings(),
        )

    def _answer(self, seat: int) -> Action | str:
        limit = self._limits[self._lineup[seat]]
        if limit.benched:
            return BENCHED
        turn = self._table.turn()
        turn.rng = self._rngs[seat]  # The table's own generator would repeat its choices in every rotation.
        answer = self._timer.ask(self._bots[seat], turn)
        limit.count(stalled=answer is None)
        return answer or too_slow(self._plan.timeout)

    def _codes(self, pile: str, seat: int | None) -> list[str | None]:
        return [card.code if card else None for card in self._table.felt.seen(pile, seat)]
