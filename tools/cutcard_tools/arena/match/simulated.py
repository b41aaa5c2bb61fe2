"""Plays a match with the rules and every bot in this one process."""

import random
import signal
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from cutcard import Card
from cutcard.errors import CutcardError, IllegalAction
from cutcard.hand_result import HandResult
from cutcard.turns import Turn, checked, codes_of
from cutcard_server.engine import visibility
from cutcard_server.games import LocalTable
from cutcard_tools.arena.match.ask import LoadedBot
from cutcard_tools.arena.match.bot_process import seeded
from cutcard_tools.arena.match.forfeit_limit import too_slow
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.rotation import Match, Rotation
from cutcard_tools.arena.match.updates import LoggedAction, PlayedHand, UpdateBatcher, on_the_table
from cutcard_tools.bots.faults import raised
from cutcard_tools.bots.messages import LOAD_S, Reply, own_copy
from cutcard_tools.bots.program import ProgramBot
from cutcard_tools.output.files import CannotCreate

T = TypeVar("T")


def simulate(plan: MatchPlan, batcher: UpdateBatcher) -> None:
    random.seed(plan.seed_for("random"))
    match, timer = Match(plan, batcher.add), _Timer()
    rotations = [
        _LocalRotation(match, number, [_LocalBot(plan, number, seat, timer, batcher) for seat in range(plan.seats)])
        for number in plan.rotations
    ]

    async def play() -> None:
        await _in_turn(rotation.start(seat) for rotation in rotations for seat in range(plan.seats))
        try:
            await match.play(rotations, _in_turn)
        except (OSError, CannotCreate):  # A log cannot be written.
            raise
        except (Exception, SystemExit) as error:
            raise CutcardError(f"the game stopped: its rules raised {raised(error)}") from None

    with suppress(StopIteration):
        play().send(None)  # Nothing here waits, and a running event loop would keep an async bot from having its own.


async def _in_turn(work: Iterable[Awaitable[T]]) -> list[T]:
    return [await each for each in work]


class _TimeIsUp(SystemExit):
    """Derives from `SystemExit`, so that neither a bot's `except Exception` nor an event loop swallows it."""


class _Timer:
    """Interrupts a bot with an alarm signal, where the system has one."""

    def __init__(self) -> None:
        self._running = self._rang = False
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._ring)

    def _ring(self, *_: object) -> None:
        if self._running:
            self._running, self._rang = False, True
            raise _TimeIsUp

    def run(self, seconds: float, function: Callable[[T], Reply], argument: T) -> Reply:
        if sys.platform == "win32":
            return function(argument)
        try:
            self._rang = False
            signal.setitimer(signal.ITIMER_REAL, seconds)
            self._running = True
            reply = function(argument)
            self._running = False
        except _TimeIsUp:
            pass
        return Reply(fault=too_slow(seconds), stalled=True) if self._rang else reply


class _LocalBot(LoadedBot):
    def __init__(self, plan: MatchPlan, rotation: int, seat: int, timer: _Timer, batcher: UpdateBatcher) -> None:
        self._plan, self._spec = plan, plan.specs[plan.lineup(rotation)[seat]]
        self._output = OutputFile(*output) if (output := plan.output_of(rotation, seat)) else None
        self._timer, self._batcher, self.running = timer, batcher, False

    async def start(self) -> Reply:
        if self._output:
            sys.stdout = sys.stderr = self._output
        self._batcher.send(loading=True)
        reply = self._timer.run(LOAD_S, lambda game: self.load(self._spec, game), self._plan.game)
        self._batcher.send()
        self.running = not reply.fault
        return Reply(fault=f"cannot load {self._spec}: {reply.fault}") if reply.stalled else reply

    async def request(self, message: Turn[Any] | HandResult) -> Reply:
        if self._output:
            sys.stdout = sys.stderr = self._output
        reply = self._timer.run(
            self._plan.timeout, self.answer, own_copy(message) if isinstance(message, HandResult) else message
        )
        if reply.fault and type(self.function) is ProgramBot:  # A new one then starts outside the time for an answer.
            self.running = self.function.running
        self._batcher.send_if_due()
        return reply


class _LocalRotation(Rotation[Turn[Any]]):
    def __init__(self, match: Match, number: int, bots: list[_LocalBot]) -> None:
        super().__init__(match, number, bots)
        # The table's own generator would repeat its choices in every rotation.
        self._rngs = [seeded(match.plan.seed_for(number, seat, 1))[0] for seat in range(len(bots))]

    async def _open_table(self, seed: int) -> None:
        self._table = table = LocalTable(self._plan.game, self._plan.seats, self._plan.options, seed=seed)
        table.names = self._names
        if self._records:
            table.note_everything()
        table.begin()

    async def begin(self) -> tuple[bool, object]:
        new_game = bool(self._table.winners)
        self._table.begin()
        return new_game, self._hands()

    def _hands(self) -> list[list[Card]]:
        return [self._table.felt.cards(f"hand:{seat}") for seat in range(self._plan.seats)]

    async def play(self, deal: int, log: list[PlayedHand]) -> list[int]:
        table, keep, actions = self._table, self._plan.keeps_hands, []
        cards: list[list[str | None]] = [[*codes_of(hand)] for hand in self._hands()] if keep else []
        while (seat := table.game.to_act) is not None:
            turn = table.view(seat)
            turn.rng, turn.hand_number = self._rngs[seat], deal
            reply = await self._ask(seat, turn, deal)
            try:
                table.act_unchecked(action := reply.action or checked(table.turn().default, table.legal))
            except IllegalAction as refusal:
                reply, action = self._refused(seat, reply, refusal, deal), table.act(table.turn().default)
            if keep:
                actions.append(LoggedAction.of(seat, action, reply.fault))
        if self._records:
            await self._hand_over(table.events(self._records), deal)
        winnings = table.winnings()
        if keep:
            view, public = visibility.view(table.felt.table, visibility.ANYONE), table.view(0).public
            button, piles = view.button, on_the_table(view)
            log.append(PlayedHand(deal, self._number, self._names, button, cards, actions, piles, public, winnings))
        return winnings
