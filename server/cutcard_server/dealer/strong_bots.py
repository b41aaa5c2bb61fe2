"""Has the house bots of a table with `strong_bots` think in other processes, while the dealer serves everyone else.

They think during the usual wait before a bot acts, and that wait never changes, or its length would tell how hard the
choice was. If no answer has come by then, the quick bot plays. Nothing here is stored: a table that is loaded in
mid-hand has quick bots until its next hand.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

import msgspec

from cutcard.errors import IllegalAction
from cutcard.history import MOST_EVENTS
from cutcard.turns import Action, History, checked, only_action
from cutcard.view import turn_of
from cutcard_server.dealer.counters import Counters
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.play.acting import seats_of_bots
from cutcard_server.engine.plugin import hangs
from cutcard_server.engine.plugin.faults import log_once
from cutcard_server.engine.state import Table
from cutcard_server.quota.accounts import AddressAccount
from cutcard_server.search.bot import SECONDS
from cutcard_server.search.pool import LATE, Pool, Thought

TURNS_PER_PROCESS = 3
"""So many may be under way or waiting, which fills the usual wait."""

TURNS_PER_ADDRESS = 3
"""The pool has room for at least twice this, so one address never fills it."""


@dataclass(slots=True)
class Thinking:
    """One table's hand in play, and what its bots are working out in this turn."""

    table: Table
    hand: int
    facts: list[Fact] = field(default_factory=list)
    turn: int | None = None
    until: float = 0
    """When the bots act."""
    thoughts: dict[int, Thought] = field(default_factory=dict)


def followed(thinking: Thinking | None, table: Table, decided: list[Fact]) -> Thinking | None:
    """Call this after the facts are applied, at a table that has strong bots."""
    if table.play is None or table.play.to_act is None:
        return None
    kinds = set(map(type, decided))
    if thinking is None or thinking.hand != table.play.hand:
        begins = facts.Shuffled in kinds and facts.Acted not in kinds
        thinking = Thinking(table, table.play.hand) if begins else None
    if thinking and (facts.Acted in kinds or facts.Shuffled in kinds):
        thinking.facts += [fact for fact in decided if type(fact) in facts.OF_A_HAND]
    elif facts.Moved in kinds or facts.Dealt in kinds:  # As in `HistoryKeeper`, this hand has no history.
        return None
    return thinking if thinking and len(thinking.facts) <= MOST_EVENTS else None


class StrongBots:
    def __init__(self, context: Context, counters: Counters) -> None:
        self._context, self._counters = context, counters
        self._pool = Pool(processes := context.limits.bot_processes)
        self._room = max(TURNS_PER_PROCESS * processes, 2 * TURNS_PER_ADDRESS)
        self._under_way: dict[Thought, tuple[AddressAccount, str]] = {}

    def close(self) -> None:
        self._pool.close()

    def begin(self, thinking: Thinking, payer: AddressAccount) -> None:
        if thinking.table.play and thinking.turn != thinking.table.play.turn:
            thinking.turn, thinking.thoughts = thinking.table.play.turn, self._thoughts(thinking, payer)

    def actions(self, table: Table, thinking: Thinking | None) -> dict[int, Action]:
        """By seat, what the strong bots have chosen in this turn."""
        if not (thinking and table.play and thinking.turn == table.play.turn):
            return {}
        chosen = {}
        for seat, thought in thinking.thoughts.items():
            offered = table.play.turn_of(seat)
            if not thought.cancel() and offered and isinstance(answer := _answer(thought), Action):
                with suppress(IllegalAction):  # An action out of turn may have changed what is legal.
                    chosen[seat] = checked(answer, offered.legal)
        self._counters.strong_turns["searched"] += len(chosen)
        self._counters.strong_turns["failed"] += len(thinking.thoughts) - len(chosen)
        thinking.thoughts = {}
        return chosen

    def _thoughts(self, thinking: Thinking, payer: AddressAccount) -> dict[int, Thought]:
        table, thoughts = thinking.table, {}
        play, before = table.play, table.before_the_hand
        assert play and before and table.game
        self._clear_away()
        for seat in seats_of_bots(table, play):
            if (offered := play.turn_of(seat)) is None or only_action(offered.legal):
                continue
            if not self._admits(table.game, payer):
                self._counters.strong_turns["busy"] += 1
                continue
            turn = turn_of(visibility.view(table, seat), seat, Random(self._context.random(16)))
            assert turn
            events = visibility.hand_events(thinking.facts, seat, table.codes)
            public = msgspec.json.decode(before.public)
            turn.history = History(public, before.button, play.started_with, play.playing, events)
            thoughts[seat] = thought = self._pool.think(turn, thinking.until - self._context.now, bundled=table.bundled)
            self._under_way[thought] = payer, table.game
        return thoughts

    def _admits(self, game: str, payer: AddressAccount) -> bool:
        now, own = self._context.now, sum(each is payer for each, _ in self._under_way.values())
        has_room = len(self._under_way) < self._room and own < TURNS_PER_ADDRESS
        if not has_room or hangs.too_often((game, "search"), now) or payer.thinking.refill(now) < SECONDS:
            return False
        payer.thinking.take(now, SECONDS)
        return True

    def _clear_away(self) -> None:
        for thought in [each for each in self._under_way if each.done()]:
            _, game = self._under_way.pop(thought)
            if not (thought.cancelled() or isinstance(answer := _answer(thought), Action) or answer == LATE):
                if answer is None:
                    hangs.record((game, "search"), self._context.now)
                cause = answer or "its process ended or could not start"
                log_once(f"a strong bot of {game} failed, so the quick one played", cause, "")


def _answer(thought: Thought) -> Action | str | None:
    return thought.result() if thought.done() and not thought.exception() else None
