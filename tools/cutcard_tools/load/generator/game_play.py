"""A table whose seats answer each turn with a random legal action, or if the game refuses that, the default."""

import asyncio
import random
from functools import partial
from time import perf_counter

import msgspec

from cutcard_tools.load.generator.game_audit import GameAudit
from cutcard_tools.load.generator.game_checks import GameChecker
from cutcard_tools.load.generator.messages import Message
from cutcard_tools.load.generator.pacing import RETRY_CODES, RETRY_S, thinking_s
from cutcard_tools.load.generator.player import Fields
from cutcard_tools.load.generator.table import LoadTable, Play

_rng = random.Random()


class GamePlay(Play):
    def __init__(self, table: LoadTable) -> None:
        assert isinstance(table.audit, GameAudit)
        self._table, self._audit, self._stats = table, table.audit, table.stats
        seats = table.players[: table.plan.seats]
        self._checkers = [player.checker for player in seats if isinstance(player.checker, GameChecker)]
        self._turns = [-1] * len(seats)
        """The latest turn that each seat was offered."""
        self._to_act: set[int] = set()
        """The seats that have yet to answer it."""
        self._is_dealt = False
        """Whether the head start's hand has begun."""
        for seat, checker in enumerate(self._checkers):
            checker.on_state = partial(self._on_state, seat)
            self._on_state(seat)

    def take_head_start(self) -> None:
        """Hurry to a random point of the first hand, so that tables that sat down together do not end hands together.

        A hand has about as many turns as it has cards in the players' hands, which are known once it has been dealt.
        """
        self.head_start = 1
        for seat in list(self._to_act):
            self._offered(seat)

    def start(self) -> None:
        self.is_started = True
        for seat in list(self._to_act):
            self._think(seat, random.random() * thinking_s(self._stats.plan))

    def send(self, due: float) -> bool:
        if self._to_act:
            seat = self._to_act.pop()
            self._act(seat, self._turns[seat], due)
            return True
        return False

    def _on_state(self, seat: int) -> None:
        state = self._checkers[seat].state
        if state.stopped or state.over:
            self._stats.last_problem = f"the game {'stopped' if state.stopped else 'ended'}"
            self._table.give_up(replies_follow=True)
        elif not state.legal:
            self._to_act.discard(seat)
            if state.to_act is None and self._is_dealt:
                self.head_start = 0
        elif state.turn != self._turns[seat]:
            self._turns[seat] = state.turn
            self._to_act.add(seat)
            self._offered(seat)

    def _offered(self, seat: int) -> None:
        if self.head_start:
            if not self._is_dealt:
                self._is_dealt = True
                self.head_start += random.randrange(max(self._checkers[seat].cards_in_hands, len(self._checkers)))
            self.head_start -= 1
            if self.head_start:
                return self._move(seat, self._turns[seat])
        if self.is_started:
            return self._think(seat, thinking_s(self._stats.plan))
        return self.on_ready(perf_counter())

    def _think(self, seat: int, seconds: float) -> None:
        if seconds:
            asyncio.get_running_loop().call_later(seconds, self._move, seat, self._turns[seat])
        else:
            self._move(seat, self._turns[seat])

    def _move(self, seat: int, turn: int) -> None:
        if seat in self._to_act and self._turns[seat] == turn and self._table.may_send(now := perf_counter()):
            self._to_act.remove(seat)
            self._act(seat, turn, now)

    def _is_offered(self, seat: int, turn: int) -> bool:
        state = self._checkers[seat].state
        return self._table.playing and bool(state.legal) and state.turn == turn

    def _act(self, seat: int, turn: int, due: float, *, by_default: bool = False) -> None:
        checker = self._checkers[seat]
        action = (checker.state.default if by_default else None) or _rng.choice(checker.state.legal).at_random(_rng)
        fields: Fields = {"type": "act", "turn": turn, **msgspec.to_builtins(action)}
        checker.sent = action.action
        self._audit.acted(turn, due)
        self._table.players[seat].send(fields, due, "state_changed", partial(self._answered, seat, turn, by_default))

    def _answered(self, seat: int, turn: int, by_default: bool, reply: Message, now: float) -> None:
        if not self._is_offered(seat, turn):
            return
        if reply.code in RETRY_CODES:
            asyncio.get_running_loop().call_later(reply.retry_after_ms / 1000 or RETRY_S, self._retry, seat, turn)
        elif reply.code == "illegal_action" and not by_default:
            self._act(seat, turn, now, by_default=True)
        else:
            if reply.type == "ok":
                fault = "lost", f"its action in turn {turn} was acknowledged, and it is still offered that turn"
            else:
                fault = "turn", f"an action that it was offered in turn {turn} was refused: {reply.message}"
            self._checkers[seat].fault(*fault)
            self._table.give_up()

    def _retry(self, seat: int, turn: int) -> None:
        if self._is_offered(seat, turn):
            self._to_act.add(seat)
            if self.is_started or self.head_start:
                self._move(seat, turn)
            else:
                self.on_ready(perf_counter())
