"""Plays a match with the rules and every bot in this one process."""

import random
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from cutcard import Card
from cutcard.errors import CutcardError
from cutcard.hand_result import HandResult
from cutcard.turns import Action, Bot, Turn, codes_of
from cutcard_server.engine import visibility
from cutcard_server.games import LocalTable
from cutcard_tools.arena.match.ask import ask, tell, writable
from cutcard_tools.arena.match.forfeit_limit import NOT_LOADED, ForfeitLimit, too_slow
from cutcard_tools.arena.match.in_step import out_of_step
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.arena.match.updates import Forfeit, LoggedAction, PlayedDeal, PlayedHand, UpdateBatcher, on_the_table
from cutcard_tools.bots.faults import BadBot, raised
from cutcard_tools.bots.loading import HandOver, hand_over_of, load_bot
from cutcard_tools.bots.messages import LOAD_S, Reply, own_copy
from cutcard_tools.bots.program import ProgramBot

A = TypeVar("A")
B = TypeVar("B")


def simulate(plan: MatchPlan, batcher: UpdateBatcher) -> None:
    random.seed(plan.seed_for("random"))
    timer, limits = _Timer(), [ForfeitLimit() for _ in plan.specs]
    with ExitStack() as stack:
        rotations = []
        for number in plan.rotations:
            bots = [
                _LocalBot(plan, bot, plan.output_of(number, seat), limits[bot], timer, batcher)
                for seat, bot in enumerate(plan.lineup(number))
            ]
            rotations.append(_Rotation(plan, number, bots, batcher, stack))
        try:
            for deal in range(1, plan.deals + 1):
                _play_deal(plan, deal, rotations, batcher)
        except OSError:  # A log cannot be written.
            raise
        except (Exception, SystemExit) as error:
            raise CutcardError(f"the game stopped: its rules raised {raised(error)}") from None


def _play_deal(plan: MatchPlan, deal: int, rotations: list["_Rotation"], batcher: UpdateBatcher) -> None:
    if deal > 1:
        new_game = [bool(rotation.table.winners) for rotation in rotations]
        dealt = [rotation.begin() for rotation in rotations]
    if deal == 1 or out_of_step(plan, dealt, new_game):
        for rotation in rotations:
            rotation.sit_down(deal)
    hands = [hand for rotation in rotations if (hand := rotation.play(deal))]
    batcher.add(PlayedDeal([rotation.winnings() for rotation in rotations], hands))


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

    def run(self, seconds: float, function: Callable[[A, B], Reply], first: A, second: B) -> Reply:
        if sys.platform == "win32":
            return function(first, second)
        try:
            self._rang = False
            signal.setitimer(signal.ITIMER_REAL, seconds)
            self._running = True
            reply = function(first, second)
            self._running = False
        except _TimeIsUp:
            pass
        return Reply(fault=too_slow(seconds), stalled=True) if self._rang else reply


class _LocalBot:
    """One seat's own copy of a bot."""

    def __init__(
        self,
        plan: MatchPlan,
        bot: int,
        output: tuple[str, str] | None,
        limit: ForfeitLimit,
        timer: _Timer,
        batcher: UpdateBatcher,
    ) -> None:
        self.bot, self._plan, self._limit, self._timer, self._batcher = bot, plan, limit, timer, batcher
        self._output = OutputFile(*output) if output else None
        self._function: Bot
        self.hand_over: HandOver | None = None
        if not limit.benched and (fault := self._load().fault):
            if not plan.benches_unloadable:
                raise BadBot(fault)
            limit.benched = NOT_LOADED
            batcher.add(Forfeit(bot, fault, of_turn=False))

    def _load(self) -> Reply:
        def load(spec: str, game: str) -> Reply:
            try:
                self._function = load_bot(spec, game)
            except BadBot as error:
                return Reply(fault=writable(str(error)), stalled=True)
            self.hand_over = hand_over_of(self._function)
            return Reply()

        spec = self._plan.specs[self.bot]
        if self._output:
            sys.stdout = sys.stderr = self._output
        self._batcher.send(loading=True)
        reply = self._timer.run(LOAD_S, load, spec, self._plan.game)
        self._batcher.send()
        return (
            Reply(fault=f"cannot load {spec}: {reply.fault}", stalled=True)
            if reply.fault == too_slow(LOAD_S)
            else reply
        )

    def answer(self, turn: Turn[Any]) -> Action | str:
        """Return the bot's action if it is legal, or else a description of what went wrong."""
        if self._limit.benched:
            return self._limit.benched
        reply = self._prepare() or self._timer.run(self._plan.timeout, ask, self._function, turn)
        self._limit.count(stalled=reply.stalled)
        return reply.action or reply.fault or ""

    def tell(self, result: HandResult) -> str | None:
        """Return what went wrong, if anything did."""
        if self._limit.benched or not self.hand_over:
            return None
        reply = self._prepare() or self._timer.run(self._plan.timeout, tell, self.hand_over, own_copy(result))
        if reply.stalled:
            self._limit.count(stalled=True)
        return reply.fault

    def _prepare(self) -> Reply | None:
        """Start a program again if it has ended, outside the time for its answer. Returns a failure to do so."""
        if self._output:
            sys.stdout = sys.stderr = self._output
        if type(self._function) is ProgramBot and not self._function.running and (reply := self._load()).fault:
            return reply
        return None


class _Rotation:
    """A table with its own copy of each bot."""

    def __init__(
        self, plan: MatchPlan, number: int, bots: list[_LocalBot], batcher: UpdateBatcher, stack: ExitStack
    ) -> None:
        self._plan, self._number, self._bots, self._batcher = plan, number, bots, batcher
        self._names = plan.names_by_seat(number)
        self._rngs = [random.Random(plan.seed_for(number, seat)) for seat in range(plan.seats)]
        self._records = {
            seat: stack.enter_context(SeatRecord(plan, number, seat))
            for seat, bot in enumerate(bots)
            if bot.hand_over or plan.keeps_logs
        }
        self.table: LocalTable

    def sit_down(self, deal: int) -> None:
        """Open a table whose first hand is this deal, and begin that hand."""
        plan, seed = self._plan, self._plan.deal_seed(self._number, deal)
        self.table = LocalTable(plan.game, plan.seats, plan.options, seed=seed)
        self.table.felt.notes_cards = bool(self._records)
        for record in self._records.values():
            record.begin_new_table()
        self.begin()

    def begin(self) -> object:
        """Begin the next hand, and return the cards that were dealt."""
        self.table.begin()
        return self._hands()

    def _hands(self) -> list[list[Card]]:
        return [self.table.felt.cards(f"hand:{seat}") for seat in range(self._plan.seats)]

    def winnings(self) -> list[int]:
        return self.table.winnings()

    def play(self, deal: int) -> PlayedHand | None:
        """Play the hand that has begun. Returns its line for the log, if one is kept."""
        table, keep, actions = self.table, self._plan.keeps_hands, []
        cards: list[list[str | None]] = [[*codes_of(hand)] for hand in self._hands()] if keep else []
        while (seat := table.game.to_act) is not None:
            turn = table.turn()
            # The table's own generator would repeat its choices in every rotation.
            turn.rng, turn.hand_number, turn.names = self._rngs[seat], deal, self._names.copy()
            answer = self._bots[seat].answer(turn)
            fault = answer if isinstance(answer, str) else None
            if seat in self._records:
                self._records[seat].note_turn(fault)
            if fault is not None:
                self._batcher.add(Forfeit(self._bots[seat].bot, fault, self._number, deal))
            action = table.act(answer if fault is None else table.turn().default)
            if keep:
                actions.append(LoggedAction.of(seat, action, fault))
            self._batcher.send_if_due()
        if self._records:
            self._finish(deal)
        if not keep:
            return None
        return PlayedHand(
            deal=deal,
            rotation=self._number,
            bots=[self._plan.names[bot.bot] for bot in self._bots],
            button=table.felt.button,
            cards=cards,
            actions=actions,
            piles=on_the_table(visibility.view(table.felt.table, visibility.ANYONE).piles),
            public=table.view(0).public,
            winnings=self.winnings(),
        )

    def _finish(self, deal: int) -> None:
        """Give each seat's events to its record, and the result to its bot."""
        for (seat, record), happened in zip(self._records.items(), self.table.events(self._records), strict=True):
            result, bot = record.add_hand(happened, deal), self._bots[seat]
            if result and (fault := bot.tell(result)):
                self._batcher.add(Forfeit.in_hand_over(bot.bot, fault, self._number, deal))
            self._batcher.send_if_due()
