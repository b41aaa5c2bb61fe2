"""A seat that answers each of its turns with a random legal action, or if the game refuses that, the default."""

import asyncio
import random
from time import perf_counter

import msgspec

from cutcard_tools.load.generator.game_audit import GameAudit
from cutcard_tools.load.generator.game_checks import GameChecker
from cutcard_tools.load.generator.messages import Message
from cutcard_tools.load.generator.pacing import RETRY_CODES, RETRY_S
from cutcard_tools.load.generator.player import Fields, LoadPlayer
from cutcard_tools.load.generator.table import LoadTable

_rng = random.Random()


class RandomSeat:
    def __init__(self, table: LoadTable, player: LoadPlayer) -> None:
        assert isinstance(player.checker, GameChecker) and isinstance(table.audit, GameAudit)
        self._table, self._player, self._checker, self._audit = table, player, player.checker, table.audit
        self._stats = table.stats
        self._turn = -1
        self._refused_in = -1
        """The latest turn in which the game refused an action."""
        self._checker.on_state = self._on_state
        self._on_state()

    def _on_state(self) -> None:
        state = self._checker.state
        if state.stopped or state.over:
            self._stats.last_problem = f"the game {'stopped' if state.stopped else 'ended'}"
            self._table.give_up(replies_follow=True)
        elif state.legal and state.turn != self._turn:
            self._turn = state.turn
            self._wait(self._stats.plan.think * random.uniform(0.5, 1.5))

    def _wait(self, seconds: float) -> None:
        if seconds:
            asyncio.get_running_loop().call_later(seconds, self._send, self._turn)
        else:
            self._send(self._turn)

    def _send(self, turn: int) -> None:
        now, state = perf_counter(), self._checker.state
        if now < self._stats.end and self._table.playing and state.legal and state.turn == turn:
            default = state.default if turn == self._refused_in else None
            action = default or _rng.choice(state.legal).at_random(_rng)
            fields: Fields = {"type": "act", "turn": turn, **msgspec.to_builtins(action)}
            self._checker.sent = action.action
            self._audit.acted(turn, now)
            self._player.send(fields, now, "state_changed", lambda reply, _: self._answered(reply, turn))

    def _answered(self, reply: Message, turn: int) -> None:
        checker, state = self._checker, self._checker.state
        if not (self._table.playing and state.legal and state.turn == turn):
            return None
        if reply.code in RETRY_CODES:
            return self._wait(reply.retry_after_ms / 1000 or RETRY_S)
        if reply.code == "illegal_action" and turn != self._refused_in:
            self._refused_in = turn
            return self._send(turn)
        if reply.type == "ok":
            checker.fault("lost", f"its action in turn {turn} was acknowledged, and it is still offered that turn")
        else:
            checker.fault("turn", f"an action that it was offered in turn {turn} was refused: {reply.message}")
        return self._table.give_up()
